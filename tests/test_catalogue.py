"""Every question, with every control at both of its ends."""

import pytest

from designlab import InputError, catalogue
from designlab.views import display, exports
from designlab.views.request import Request
from designlab.views.widgets.controls import adjustable

# Small games and few of them, to keep this quick.
SMALL = {"fuel": 8, "max_dice": 2, "games": 10, "quarters": 1, "turn_limit": 150}
POSITION = {"fuel_left": 4, "pile": 1, "rival_pile": 0, "lead": 0, "bombs_drawn": 1}


def ends(field):
    options = field.options()
    if field.kind in ("text", "numbers", "file"):
        return ["", "?"]
    return options if field.kind == "choice" else options[:1] + options[-1:]


@pytest.mark.parametrize("question", catalogue.QUESTIONS.values(), ids=catalogue.QUESTIONS)
def test_each_end_gives_an_answer_or_a_message(question):
    small = {name: value for name, value in (SMALL | POSITION).items() if name in question.fields}
    start = Request(question, question.rules_type()).with_changes(**small)
    usual = start.result()
    assert usual.answer.headline and usual.answer.rows
    assert all(exports.export(question.title, usual, kind) for kind in ("csv", "json"))

    now = start.values()
    moves = [{name: end} for name, f in question.fields.items() if adjustable(f) for end in ends(f) if end != now[name]]
    for move in [*moves, *question.presets.values()]:
        try:
            result = start.with_changes(**move).result()
        except InputError as refusal:
            assert len(str(refusal).split()) > 3, move
        else:
            content = display.content(result)
            assert " nan" not in content["summary"], move


def test_no_two_questions_share_a_name():
    topics = [__import__(f"designlab.{topic}", fromlist=["QUESTIONS"]) for topic in catalogue._TOPICS]
    assert sum(len(topic.QUESTIONS) for topic in topics) == len(catalogue.QUESTIONS)
