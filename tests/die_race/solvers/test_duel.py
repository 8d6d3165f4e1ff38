from fractions import Fraction

import pytest
from hypothesis import given

from designlab import InputError
from designlab.die_race import Rules, solve_duel
from designlab.errors import TooLarge
from designlab.model import progress
from tests.die_race.solvers import plain
from tests.die_race.solvers.variants import VARIANTS, small_games

NAMES = ("fuel_left", "bombs_drawn", "pile", "rival_pile", "lead", "actions_left")


def assert_agrees_with_recursion(rules):
    duel, twin = solve_duel(rules), plain.Duel(rules)
    assert duel.first_player_wins == pytest.approx(twin.value(*twin.start), abs=1e-12)
    for position, value in twin.known.items():
        move = duel.best_move(**dict(zip(NAMES, position, strict=True)))
        assert 0 <= move <= min(position[2], rules.max_dice)
        assert abs(twin.chance(move, twin.value, twin.value, *position) - value) < 1e-11


@pytest.mark.parametrize("name", VARIANTS)
def test_every_move_is_as_good_as_plain_recursion_finds(name):
    assert_agrees_with_recursion(VARIANTS[name])


@given(small_games())
def test_any_small_game_agrees_with_plain_recursion(rules):
    assert_agrees_with_recursion(rules)


def test_known_values():
    twin = plain.Duel(Rules.basic(fuel=4), Fraction)
    assert twin.value(*twin.start) == Fraction(8363, 15120)
    assert solve_duel(Rules.basic(fuel=4)).first_player_wins == pytest.approx(8363 / 15120, abs=1e-14)
    assert solve_duel(Rules.basic(fuel=10)).first_player_wins == pytest.approx(0.611178663, abs=1e-9)
    next_bomb = Rules.basic(fuel=10, tie_break="next_bomb")
    assert solve_duel(next_bomb).first_player_wins == pytest.approx(0.613349035, abs=1e-9)


def test_rules_that_play_no_part_share_one_solve():
    assert solve_duel(Rules.basic(fuel=5)) is solve_duel(Rules.basic(fuel=5, dynamite_takes="two", last_space=49))


@pytest.mark.parametrize(
    "changes",
    [{"fuel": 70}, {"fuel": 4_000}, {"max_dice": 100}, {"die_faces": (1, 1_000)}, {"fuel": 500, "die_faces": (0,)}],
)
def test_too_large_is_refused_before_any_solving(changes):
    doing = []
    with progress.watching(lambda _, what: doing.append(what)), pytest.raises(TooLarge, match="limit"):
        solve_duel(Rules.basic(**changes))
    assert "Solving the duel" not in doing


def test_three_players_are_refused():
    with pytest.raises(InputError, match="2 players, not 3"):
        solve_duel(Rules.basic(fuel=4, players=3))


@pytest.mark.parametrize("change", [{"pile": -1}, {"pile": 9}, {"bombs_drawn": 3}, {"actions_left": 0}, {"pile": "1"}])
def test_a_position_outside_the_game_is_refused(change):
    position = dict(zip(NAMES, (2, 0, 1, 1, 0, 1), strict=True))
    with pytest.raises(InputError, match="No game under these rules"):
        solve_duel(Rules.basic(fuel=4)).best_move(**position | change)


def test_a_solve_can_be_cancelled_and_asked_for_again():
    rules, seen = Rules.basic(fuel=9, bombs=7), []

    def stop_halfway(done, _):
        seen.append(done)
        if done > 0.5:
            raise progress.Cancelled

    with progress.watching(stop_halfway), pytest.raises(progress.Cancelled):
        solve_duel(rules)
    assert len(seen) > 2 and seen == sorted(seen)
    assert 0 < solve_duel(rules).first_player_wins < 1
