import pytest

from designlab import doomsday
from designlab.catalogue import BOXES
from designlab.play import reports


@pytest.mark.parametrize("report", [reports.seat_balance, reports.game_length, reports.bot_ladder])
def test_a_report_becomes_a_question_with_the_bots_of_its_box(report):
    box = BOXES["doomsday"]
    question = reports.question_for(box, report, report.__name__, "Mine?", 10)
    assert question.field("bot").options() == list(box.bots)
    direct = report(box, doomsday.Rules(minutes=1), box.bots["random"], 10, 1)
    assert question(minutes=1, bot="random", games=10).metrics == direct.metrics
