import pytest

from designlab import doomsday
from designlab.catalogue import BOXES
from designlab.play import reports, simulation
from designlab.play.versions import FIRST_SEAT, MARGIN, TURNS, Versions

SHORTER = {"die_race": {"ending_bomb": 1}, "production": {"quarters": 1}, "doomsday": {"minutes": 1}}


def weigh(game, *changes, gauges=(TURNS, MARGIN, FIRST_SEAT)):
    box = BOXES[game]
    versions = Versions(dict(zip(("Base", "Other"), changes, strict=True)), gauges)
    return versions(box, box.rules_type(), next(iter(box.bots.values())), 20, 1)


@pytest.mark.parametrize("game", BOXES)
def test_the_shorter_version_of_any_game_is_chosen_and_both_values_are_given(game):
    box, answer = BOXES[game], weigh(game, {}, SHORTER[game])
    base = simulation.simulate(box, box.rules_type(), None, 20, 1, 1).turns
    assert answer.metrics["Turns, base"] == base > answer.metrics["Turns, other"]
    assert answer.headline.startswith("For a shorter game, choose “other”")
    assert all(TURNS.show(turns) in answer.headline for turns in answer.metrics.values())
    assert answer.settings == [{}, SHORTER[game]]


def test_a_worse_version_is_turned_down_and_noise_is_called_noise():
    assert weigh("doomsday", {"minutes": 1}, {}).headline.startswith("For a shorter game, keep “base”")
    same = weigh("doomsday", {}, {"turn_limit": 299}).headline
    assert same.startswith("Too close to call") and "(within noise)" in same


@pytest.mark.parametrize("report", [reports.seat_balance, reports.game_length, reports.bot_ladder])
def test_a_report_becomes_a_question_with_the_bots_of_its_box(report):
    box = BOXES["doomsday"]
    question = reports.question_for(box, report, report.__name__, "Mine?", 10)
    assert question.field("bot").options() == list(box.bots)
    direct = report(box, doomsday.Rules(minutes=1), box.bots["random"], 10, 1)
    assert question(minutes=1, bot="random").metrics == direct.metrics
