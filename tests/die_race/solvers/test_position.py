from itertools import product

import pytest

from designlab import InputError
from designlab.die_race import Rules
from designlab.die_race.solvers.basic import DuelState
from designlab.die_race.solvers.position import options
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS


def solved(rules):
    twin = plain.Duel(rules)
    twin.value(*twin.start)
    return twin


@pytest.mark.parametrize("name", VARIANTS)
def test_every_move_has_the_chance_that_plain_recursion_gives(name):
    rules = VARIANTS[name]
    twin = solved(rules)
    positions = sorted(twin.known)
    for position in positions[:: len(positions) // 150 + 1]:
        fuel, drawn, pile, rival, lead, actions = position
        moves = range(min(pile, rules.max_dice) + 1)
        expected = {move: twin.chance(move, twin.value, twin.value, *position) for move in moves}
        assert options(rules, DuelState(fuel, drawn, pile, rival, actions), lead) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("after_bomb", ["turn_goes_on", "turn_ends"])
def test_exactly_the_piles_and_turns_that_games_reach_are_accepted(after_bomb):
    rules = Rules.basic(fuel=5, die_faces=(0,), after_bomb=after_bomb)
    accepted = set()
    for fuel, drawn, pile, rival, actions in product(range(7), range(4), range(5), range(5), range(1, 4)):
        try:
            options(rules, DuelState(fuel, drawn, pile, rival, actions), 0)
        except InputError:
            continue
        accepted.add((fuel, drawn, pile, rival, 0, actions))
    assert accepted == set(solved(rules).known)


@pytest.mark.parametrize(
    ("spot", "lead", "reason"),
    [
        (DuelState(4, 1, 1, 1, 1), -25, "can have scored 24 at most"),
        (DuelState(4, 1, 1, 1, 1), 23, "no sprints with the 2 fuel cards"),
        (DuelState(6, 0, 1, 0, 1), 0, "no sprints with the 1 fuel card"),
        (DuelState(3, 0, 5, 0, 1), 0, "no order of play"),
    ],
)
def test_impossible_positions_are_refused_with_the_reason(spot, lead, reason):
    with pytest.raises(InputError, match=reason):
        options(Rules.basic(fuel=8), spot, lead)
