"""The store, and the bar that works it."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated

import pytest

from designlab import InputError, die_race, model
from designlab.catalogue import RULES
from designlab.session.notebook import VIEW_LOCK, Session
from designlab.session.store import Documents
from designlab.session.working_rules import WorkingRules
from designlab.views.widgets.rules_bar import RulesBar
from designlab.workbook import ask, compare_panel, current_rules, panel, play_table, rules_panel, sweep_panel, use_rules
from tests.views.driving import begin, control, move, opened, restart, session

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


@pytest.mark.parametrize(
    ("game", "released"),
    [("die_race", "e156289308"), ("production", "37f1361ec6"), ("doomsday", "1203491dbf"), ("own_game", "66c056c1b0")],
)
def test_a_notebooks_own_rules_are_found_under_the_name_that_a_release_stored_them_by(game, released):
    rules, store = RULES[game](), Documents.scratch()
    store.update(f"page-{game}-{released}", {"done": [{"label": "Stored by a release", "changes": {}}]})
    working = WorkingRules(type(rules), store)
    working.start_from(rules, "page")
    assert working.history.latest.label == "Stored by a release"


def test_a_designers_own_rules_class_is_kept_when_it_is_defined_again():
    def define():
        class Mine(model.Rules):
            hearts: Annotated[int, model.written("Hearts", limits=(1, 9))] = 3

        return Mine

    opened(rules_panel(define())).act("set", "hearts", 5)
    assert "Hearts: 5" in opened(RulesBar(session(), define())).html


def test_a_tweak_keeps_the_house_rules_and_cards_that_were_added_since(bar):
    back, on = ({"when": "bomb", "do": "move", "amount": amount} for amount in (-5, 2))
    nitrous, _, *others = Rules().supplies
    bar.working.change({"house_rules": [back], "supplies": [nitrous.with_changes(count=2), *others], "bombs": 5})
    bar.act("name", "Mine")
    bar.act("save")
    bar.act("reset")
    can = die_race.Card(name="Can", fuel=3)
    bar.working.change({"house_rules": [on], "supplies": [nitrous.with_changes(fuel=1), *Rules().supplies[1:], can]})
    for _ in range(2):
        bar.act("tweak", "Mine")
        cards = [nitrous.with_changes(count=2, fuel=1), *others, can]
        assert current_rules(Rules) == Rules(house_rules=[on, back], supplies=cards, bombs=5)


def test_a_tweak_does_not_bring_back_the_designers_own_starting_rules(bar, home):
    Rules(fuel=30).save(home / "data/die_race/default.toml", overwrite=True)
    Rules(fuel=30, bombs=5).save(home / "data/die_race/five.toml", name="Five")
    bar.working.change({"fuel": 20})
    bar.act("tweak", "Five")
    assert current_rules(Rules) == Rules(fuel=20, bombs=5)


def test_undo_and_redo_go_through_rules_and_a_panels_settings_in_order(bar):
    view = move(opened(panel("game-draws")), fuel=30)
    for draws in (22, 24, 26):
        move(view, draws=draws)
    move(view, draws=2.5)
    seen = []
    for action in ("undo", "undo", "undo", "redo", "redo"):
        bar.act(action)
        seen.append((control(view, "fuel"), control(view, "draws")))
    assert seen == [("30", "26"), ("30", "20"), ("40", "20"), ("30", "20"), ("30", "26")]
    assert "Changed Draws to check in" in bar.html


def test_a_preset_of_rules_and_settings_is_one_step(bar):
    view = opened(panel("game-draws"))
    view.act("change", {"fuel": 30, "draws": 5}, "Both")
    bar.act("undo")
    assert (view.rules, view.request.settings) == (Rules(), {})


@pytest.mark.parametrize("failures", [1, 2, 5])
def test_a_failed_read_erases_nothing(bar, home, monkeypatch, failures):
    view = move(opened(panel("game-draws")), fuel=30, draws=7)
    read, left = Path.read_bytes, [PermissionError(13, "In use by another process")] * failures

    def read_or_fail(path):
        if path.suffix == ".json" and left:
            raise left.pop()
        return read(path)

    with VIEW_LOCK, monkeypatch.context() as patch:
        patch.setattr(Path, "read_bytes", read_or_fail)
        while left:
            bar.act("set", "bombs", "5")
            assert "Nothing is lost" in bar.status["problem"]
            assert view.working.rules == Rules(fuel=30)
    move(view, bombs=6)
    restart()
    assert (len(another_page().history.done), another_page().rules) == (3, Rules(fuel=30, bombs=6))
    assert panel("game-draws").request.settings == {"draws": 7}
    assert not list(home.glob(".designlab/*.unread"))


def test_each_store_that_cannot_be_understood_is_reported_and_set_aside(home):
    contents = ["{", '{"format": 2}', "[]", '{"format": 1, "done": [3]}', '{"format": 1, "rules": {"fuel": 9}}']
    (path := home / ".designlab/die_race.json").parent.mkdir()
    for content in contents:
        path.write_text(content)
        page = another_page()
        assert "damaged, or from a newer designlab" in page.problem
        page.change({"fuel": 30})
        assert (page.problem, another_page().rules) == ("", Rules(fuel=30))
    assert sorted(spare.read_text() for spare in path.parent.glob("*.unread")) == sorted(contents)


def with_one_part_replaced(document):
    """Copies of some JSON, each with one part of it, at any depth, replaced by a value of another shape."""
    yield from (junk for junk in ([3], "x", None) if junk != document)
    if isinstance(document, dict | list):
        for place in document if isinstance(document, dict) else range(len(document)):
            for part in with_one_part_replaced(document[place]):
                (copy := document.copy())[place] = part
                yield copy


def test_json_of_any_other_shape_opens_and_a_damaged_page_costs_no_rule(home):
    view = sweep_panel("game-draws", "fuel")
    move(opened(view), fuel=30, draws=7)
    session().keep(play_table("doomsday")._key, {"rules": {"players": 3}, "seed": 2, "moves": ["Fly"], "seats": ["x"]})
    session().store.update("die_race", {"baseline": {"fuel": 9}})
    for path in sorted(home.glob(".designlab/*.json")):
        good = path.read_text()
        for document in with_one_part_replaced(json.loads(good)):
            path.write_text(json.dumps(document))
            begin("script", session().notebook)
            view = sweep_panel("game-draws", "fuel")
            if path.name == "die_race.json":
                view.working.undo()
                view.working.change({"bombs": 5})
                assert view.working.rules.bombs == 5 or view.working.problem, document
            else:
                assert view.form.html(view.working.rules) and play_table("doomsday").table, document
                assert view.working.rules == Rules(fuel=30), document
        path.write_text(good)


def test_code_never_gets_the_standard_game_in_place_of_a_broken_file(home):
    (home / "data/die_race/default.toml").write_text("bombs = many")
    for call in (lambda: ask("game-draws"), lambda: current_rules(Rules)):
        with pytest.raises(InputError, match=r"default\.toml") as refusal:
            call()
        assert "stands in" not in str(refusal.value)
    assert "the standard game stands in" in panel("game-draws").answer.notice


def test_format_1_opens(home):
    (home / ".designlab").mkdir()
    (home / ".designlab/die_race.json").write_text(
        '{"format":1,"done":[{"label":"Changed Bombs","changes":{"bombs":5},"time":0}],'
        '"undone":[],"baseline":{"fuel":9}}'
    )
    assert (another_page().rules, another_page().baseline) == (Rules(bombs=5), Rules(fuel=9))


def test_the_panels_of_a_format_1_page_get_their_choices_back():
    tool = (
        "Tool(tab='Compare', over={}, metric=None, targets=(), ideas=None, baseline='A', variant='The rules on screen')"
    )
    form = {"tab": "Compare", "metric": None, "baseline": "One action a turn", "variant": "The rules on screen"}
    choices = {"own": {"draws": 7}, "live": ["bombs"], "pinned": None, "form": {}}
    page = {"('game-draws', {'fuel': 9}, None, None) 1": choices, f"('sprint', {{}}, {tool}, None) 1": {"form": form}}
    session().store.update(session().page, page)
    plain, comparing = panel("game-draws", fuel=9), compare_panel("sprint", "A")
    assert (plain.request.settings, plain.live) == ({"fuel": 9, "draws": 7}, ["bombs"])
    assert "Actions" in comparing.answer.headline


def test_a_handout_reads_the_store_and_never_writes_it():
    session().working_rules(Rules).change({"fuel": 30})
    session().working_rules(Rules).pin(Rules(bombs=5))
    begin("report")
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
