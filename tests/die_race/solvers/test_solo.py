from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from designlab import InputError
from designlab.die_race import Rules, solve_solo
from designlab.die_race.solvers.solo import solo_distance
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS, small_games


def test_known_values():
    assert solve_solo(Rules.basic(fuel=6)).distance == Fraction(358, 27)
    assert float(solve_solo(Rules.basic()).distance) == pytest.approx(174.085273, abs=1e-6)


@pytest.mark.parametrize("name", VARIANTS)
def test_the_moves_earn_the_best_distance(name):
    rules = VARIANTS[name].with_changes(max_dice=min(VARIANTS[name].max_dice, 4))
    solo = solve_solo(rules)
    followed = plain.solo(
        rules, lambda fuel, drawn, pile: [solo.best_move(fuel_left=fuel, bombs_drawn=drawn, pile=pile)]
    )
    assert solo.distance == followed == plain.solo(rules)


@given(small_games(), st.integers(1, 5))
def test_sprint_at_agrees_with_plain_recursion(rules, held):
    expected = plain.solo(rules, lambda fuel, drawn, pile: [min(pile, rules.max_dice) if pile >= held else 0])
    assert solo_distance(rules, held) == expected <= solve_solo(rules).distance == plain.solo(rules)


def test_refusals():
    with pytest.raises(InputError, match="solved up to"):
        solve_solo(Rules.basic(fuel=4_000))
    with pytest.raises(InputError, match="pile must be"):
        solve_solo(Rules.basic(fuel=6)).best_move(fuel_left=4, bombs_drawn=0, pile=3)
