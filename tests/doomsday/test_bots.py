from random import Random

import pytest

from designlab.doomsday import FlatOut, Planner, Rules
from designlab.doomsday.box import BOX
from designlab.play import RandomBot
from designlab.play.simulation import run
from tests.doomsday.scripts import deal, do, stow


def drive(race, bot):
    """The bot's moves, until someone else must decide or the turn ends."""
    seat, turn, moves = race.current_player, race.turns, []
    while (race.current_player, race.turns) == (seat, turn):
        moves.append(bot(race.view(seat), race.legal_actions(), Random(1)))
        race.apply(moves[-1])
    return moves


def test_the_planner_shifts_up_through_the_gears():
    race = deal("Shift to 4, Accelerate, Shift to 3, Cruise", "")
    played = [move.card for move in drive(race, Planner()) if move.kind != "stow"]
    assert played == ["Shift to 3", "Shift to 4", "Accelerate"]


@pytest.mark.parametrize(("patient", "place"), [(False, "dashboard"), (True, "hand")])
def test_where_shift_to_4_waits(patient, place):
    race = deal("Shift to 4, Cruise, Cruise, Cruise", "", then="Shift to 3")
    drive(race, Planner(patient=patient))
    assert "Shift to 4" in getattr(race.view(0), place)
    assert race.view(0).actions[0] == (not patient)


def test_the_planner_saves_its_negation_for_a_strong_card():
    race = deal("Jammer", "Idle, Floor It")
    drive(race, Planner())
    stow(race, "Idle", "Idle")
    do(race, "Play Idle")
    assert [str(move) for move in drive(race, Planner())] == ["Let it happen"]
    do(race, "Play Floor It")
    assert [str(move) for move in drive(race, Planner())] == ["Turn up Jammer"]


@pytest.mark.parametrize("bot", [Planner(), FlatOut()])
def test_an_attack_goes_to_the_leader(bot):
    race = deal("Accelerate", "Floor It", "Sabotage", dashboard_cards=0)
    do(race, "Play Accelerate", "End my turn", "Play Floor It", "End my turn")
    assert str(drive(race, bot)[0]) == "Play Sabotage on Player 2"


@pytest.mark.parametrize(("bot", "rival"), [(Planner(), FlatOut()), (FlatOut(), RandomBot())])
def test_the_better_bot_wins(bot, rival):
    assert run(BOX.challenge(Rules(), bot, rival), 40, 1, workers=1).mean("win").low > 0.5
