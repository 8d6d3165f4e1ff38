"""The game without its supply cards, and each of its options."""

import pytest

from designlab import InputError
from designlab.die_race import Sprint
from tests.die_race.scripted import BOMB, FUEL, NITRO, SOLAR, Scripted


def test_the_designers_example_goes_24_spaces():
    game = Scripted([FUEL] * 4, dice=[1, 3, 3, 5]).press("Sprint with 4 dice")
    assert (game.positions, game.holds(0), game.scrapped) == ((24, 0), [], [FUEL] * 4)
    assert game.log == [
        "Player 1 sprints on Fuel × 4.",
        "Player 1 rolls 1, 3, 3, 5.",
        "Player 1 drives 24 spaces, to space 24.",
    ]


@pytest.mark.parametrize(("actions", "seats"), [(1, [0, 1, 2, 0, 1, 2, 0]), (2, [0, 0, 1, 1, 2, 2, 0])])
def test_turns_go_round(actions, seats):
    game = Scripted(players=3, actions_per_turn=actions)
    assert [game.current_player] + [game.press("Scavenge").current_player for _ in range(6)] == seats


def test_there_is_no_passing_and_no_sprint_without_fuel():
    game = Scripted()
    assert game.buttons == ["Scavenge"]
    with pytest.raises(InputError, match="Choose from: Scavenge"):
        game.apply(Sprint(1))


def test_spare_fuel_stays_in_the_pile():
    game = Scripted([FUEL] * 5, dice=[6, 6], max_dice=2)
    assert game.buttons == ["Scavenge", "Sprint with 1 die", "Sprint with 2 dice"]
    assert game.press("Sprint with 2 dice").holds(0) == [FUEL] * 3


@pytest.mark.parametrize(("rule", "next_seat"), [("turn_goes_on", 0), ("turn_ends", 1)])
def test_a_bomb_scraps_every_pile(rule, next_seat):
    game = Scripted([FUEL], [FUEL, NITRO], deck=[BOMB] * 3, after_bomb=rule).press("Scavenge")
    assert (game.sizes, game.scrapped, game.fuel_lost) == ([0, 0], [BOMB, FUEL, FUEL, NITRO], 4)
    assert game.current_player == next_seat


@pytest.mark.parametrize(
    ("positions", "rule", "below", "winners"),
    [
        ((0, 9, 5), "final_bomb", [BOMB], (1,)),
        ((0, 9, 9), "final_bomb", [BOMB], (0,)),
        ((0, 9, 9), "shared", [BOMB], (1, 2)),
        ((0, 9, 9), "next_bomb", [BOMB], (1,)),
        ((0, 9, 9), "next_bomb", [FUEL, BOMB], (2,)),
        ((0, 9, 9), "next_bomb", [FUEL, FUEL, BOMB], (1,)),
        ((0, 0, 0), "next_bomb", [FUEL, FUEL, BOMB], (0,)),
    ],
)
def test_the_third_bomb_ends_the_race(positions, rule, below, winners):
    game = Scripted(deck=[BOMB, *below], players=3, positions=positions, bombs_drawn=2, tie_break=rule)
    game.press("Scavenge")
    assert (game.is_terminal(), game.winners()) == (True, winners)
    assert game.measures()["won from behind"] == (positions[winners[0]] < max(positions))
    with pytest.raises(InputError, match="The game is over"):
        game.apply(Sprint(1))


@pytest.mark.parametrize(
    ("rule", "space", "winners"), [("keep_counting", 214, ()), ("stop", 199, ()), ("first_wins", 199, (0,))]
)
def test_the_end_of_the_track(rule, space, winners):
    game = Scripted([FUEL] * 2, dice=[6, 6], positions=(190, 0), past_the_end=rule).press("Sprint with 2 dice")
    assert (game.positions[0], game.winners(), game.is_terminal()) == (space, winners, bool(winners))


def test_fuel_rolled_when_drawn_keeps_its_face_until_it_is_spent():
    game = Scripted(deck=[FUEL, NITRO, FUEL, BOMB], dice=[2, 5, 5, 1], roll_fuel="when_drawn", actions_per_turn=4)
    assert game.press(*["Scavenge"] * 3).holds(0) == ["Fuel (1)", "Fuel (2)", "Nitromethane (5, 5)"]
    assert game.press("Sprint with 3 dice").buttons == ["Spend Fuel (1)", "Spend Fuel (2)", "Spend Nitromethane (5, 5)"]
    game.press("Spend Fuel (1)")
    assert (game.positions, game.holds(0), game.scrapped) == ((30, 0), ["Fuel (2)"], [FUEL, NITRO])


def test_the_turn_limit_stops_two_solar_cars():
    game = Scripted([SOLAR], [SOLAR], dice=[1, 1, 2, 2, 1, 1, 1, 1], turn_limit=4).press(*["Sprint with 1 die"] * 8)
    assert (game.is_terminal(), game.stalled, game.turns, game.winners()) == (True, True, 4, (1,))
