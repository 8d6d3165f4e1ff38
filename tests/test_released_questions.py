"""Each question of release 0.1 keeps its name, its settings and its metrics."""

import json
from pathlib import Path

import pytest

from designlab.catalogue import QUESTIONS

RELEASED = json.loads(Path(__file__).with_name("released_questions.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_question_keeps_its_settings_and_metrics(name):
    question, released = QUESTIONS[name], RELEASED[name]
    assert set(released["settings"].split()) <= question.fields.keys()
    quickly = {setting: value for setting, value in {"learn": False, "games": 10}.items() if setting in question.fields}
    assert set(released["metrics"]) <= question(**released["asked with"] | quickly).metrics.keys()
