"""The store, and the bar that works it."""

import json
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

import pytest

from designlab import die_race, model
from designlab.session.notebook import Session
from designlab.session.store import Documents
from designlab.session.working_rules import WorkingRules
from designlab.views.widgets.rules_bar import RulesBar
from designlab.workbook import current_rules, panel, rules_panel, sweep_panel, use_rules
from tests.views.driving import begin, move, opened, restart, session

Rules = die_race.Rules


def another_page():
    return WorkingRules(Rules, Documents())


@pytest.fixture
def bar():
    return opened(RulesBar(session(), Rules))


def test_two_pages_that_change_rules_together_lose_neither_change():
    def drag(name):
        page = another_page()
        for value in range(10, 40):
            page.change({name: value})
            assert getattr(another_page().rules, name) == value

    with ThreadPoolExecutor() as pool:
        list(pool.map(drag, ["fuel", "bombs"]))
    assert current_rules(Rules) == Rules(fuel=39, bombs=39)


def test_rules_baseline_history_settings_and_forms_outlive_a_restart():
    view = opened(sweep_panel("game-draws", "fuel"))
    view.working.pin(Rules())
    move(view, bombs=5, draws=7).act("form", "to.0", "10")
    before = view.request
    restart()
    again = sweep_panel("game-draws", "fuel")
    assert again.request == before
    assert (before.rules.bombs, before.settings, before.tool.over) == (5, {"draws": 7}, {"fuel": (4, 6, 8, 10)})
    again.working.undo()
    again.working.undo()
    assert (again.rules, again.request.settings) == (Rules(), {})


def test_a_tweak_adds_and_a_version_replaces_and_each_is_undone(bar):
    for fuel in (38, 34, 30):
        session().working_rules(Rules).change({"fuel": fuel})
    bar.act("tweak", "One action a turn")
    assert current_rules(Rules) == Rules(fuel=30, actions_per_turn=1)
    assert "2 changes from the designer" in bar.html
    bar.act("load", "One action a turn")
    assert "replaced all the rules" in bar.html
    seen = []
    for action in ("reset", "undo", "undo", "undo", "undo", "redo"):
        bar.act(action)
        seen.append((current_rules(Rules).fuel, current_rules(Rules).actions_per_turn))
    assert seen == [(40, 2), (40, 1), (30, 1), (30, 2), (40, 2), (30, 2)]


def test_nothing_is_saved_or_pinned_while_a_value_is_refused(bar, home):
    move(opened(panel("game-draws")), fuel=30, ending_bomb=9)
    bar.act("name", "Mine")
    for action in ("save", "pin"):
        bar.act(action)
        assert "Mend or undo" in bar.status["problem"]
    assert not list(home.rglob("Mine*"))
    bar.act("undo")
    assert session().working_rules(Rules).accepted_rules() == Rules(fuel=30)


def test_a_version_is_replaced_only_by_another_button_and_reaches_other_pages(bar, home):
    path, other = home / "data/die_race/Short race.toml", opened(RulesBar(Session("lab", Documents(), None), Rules))
    bar.act("name", "Short race")
    bar.act("save")
    other.working.sync()
    assert "Short race" in other.html
    path.write_text(path.read_text(encoding="utf-8") + "# my note\n", encoding="utf-8")
    bar.act("set", "players", "3")
    bar.act("save")
    bar.act("save")
    assert "exists already" in bar.html
    assert Rules.load(path).players == 2
    bar.act("save", "overwrite")
    assert Rules.load(path).players == 3
    assert "# my note" in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden"])
def test_a_name_cannot_leave_the_folder(bar, home, name):
    before = set(home.rglob("*"))
    bar.act("name", name)
    bar.act("save")
    assert "needs a name" in bar.status["problem"]
    assert set(home.rglob("*")) == before


def test_running_use_rules_again_wipes_neither_the_workbooks_rules_nor_the_pages(bar):
    session().working_rules(Rules).change({"bombs": 6})
    use_rules(Rules(fuel=10))
    assert current_rules(Rules) == Rules(fuel=10)
    bar.act("set", "players", "3")
    restart()
    use_rules(Rules(fuel=20))
    assert current_rules(Rules) == Rules(fuel=20)
    use_rules(Rules(fuel=10))
    assert (current_rules(Rules), another_page().rules) == (Rules(fuel=10, players=3), Rules(bombs=6))
    opened(RulesBar(session(), Rules)).act("use_everywhere")
    assert another_page().rules == Rules(fuel=10, players=3)


def test_a_designers_own_rules_class_is_kept_when_it_is_defined_again():
    def define():
        class Mine(model.Rules):
            hearts: Annotated[int, model.written("Hearts", limits=(1, 9))] = 3

        return Mine

    opened(rules_panel(define())).act("set", "hearts", 5)
    assert "Hearts: 5" in opened(RulesBar(session(), define())).html


@pytest.mark.parametrize("content", ["{", '{"format": 2}'])
def test_a_store_that_cannot_be_read_is_reported_and_set_aside(home, content):
    path = home / ".designlab/die_race.json"
    path.parent.mkdir()
    path.write_text(content)
    page = another_page()
    assert "damaged, or from a newer designlab" in page.problem
    page.change({"fuel": 30})
    assert (path.with_suffix(".unread").read_text(), json.loads(path.read_text())["format"]) == (content, 1)


def test_format_1_opens(home):
    (home / ".designlab").mkdir()
    (home / ".designlab/die_race.json").write_text(
        '{"format":1,"done":[{"label":"Changed Bombs","changes":{"bombs":5},"time":0}],'
        '"undone":[],"baseline":{"fuel":9}}'
    )
    assert (another_page().rules, another_page().baseline) == (Rules(bombs=5), Rules(fuel=9))


def test_a_handout_reads_the_store_and_never_writes_it():
    session().working_rules(Rules).change({"fuel": 30})
    session().working_rules(Rules).pin(Rules(bombs=5))
    begin("handout")
    assert (current_rules(Rules), session().working_rules(Rules).baseline) == (Rules(fuel=30), Rules(bombs=5))
    session().working_rules(Rules).change({"fuel": 20})
    assert (another_page().rules, another_page().baseline) == (Rules(fuel=30), Rules(bombs=5))


def test_settings_kept_for_a_question_that_has_been_rewritten_are_dropped():
    def define(most):
        @model.question("Mine?")
        def mine(rules: Rules, dice: Annotated[int, model.Setting("Dice", limits=(1, most))] = 1) -> model.Answer:
            return model.Answer.of(die_race.sprint_distance(rules, dice), "Distance", "")

        return mine

    move(opened(panel(define(6))), dice=5)
    for most, settings in ((5, {"dice": 5}), (4, {})):
        restart()
        assert panel(define(most)).request.settings == settings
