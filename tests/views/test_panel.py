import re
from threading import Event
from typing import Annotated

import ipywidgets
import pytest
from markupsafe import escape

from designlab import InputError, die_race, odds, production
from designlab.catalogue import QUESTIONS
from designlab.model import Answer, Chart, Estimate, Method, Setting, progress, question
from designlab.session.notebook import VIEW_LOCK, ReportOptions
from designlab.session.request import COMPARE, PINNED, Request, Tool
from designlab.whatif import Target
from designlab.workbook import (
    ask,
    compare_panel,
    current_rules,
    fix_panel,
    headline,
    panel,
    rules_bar,
    scorecard_panel,
    seek_panel,
    sweep_panel,
    use_rules,
)
from tests.views.driving import begin, control, move, opened, restart, settled, summary, upload, workbook


def compared(view):
    return [(change.name, change.before, change.after) for change in settled(view).result.comparison.changes]


def test_a_slider_changes_the_headline_table_and_marks_but_not_the_specification():
    view = opened(panel("sprint"))
    before = view.content
    view.act("set", "dice", 2)
    after = settled(view).content
    assert "2 dice goes 10.1" in after["summary"]
    assert 'data-exact="1/36"' in after["table"]
    assert [mark["x"] for mark in after["marks"]] == list(die_race.sprint_distance(die_race.Rules(), 2).outcomes)
    assert after["spec"] == before["spec"]


def test_a_typed_number_can_go_past_the_slider():
    assert "30 dice" in summary(move(opened(panel("sprint")), dice=30))


def test_no_widgets_are_made_by_updates():
    view = opened(panel("sprint"))
    made = []
    ipywidgets.Widget.on_widget_constructed(made.append)
    for step in range(200):
        view.act("set", "dice", step % 6 + 1)
    settled(view)
    ipywidgets.Widget.on_widget_constructed(None)
    assert not made


def test_panels_share_the_rules_but_not_parameters_or_their_own_rules():
    first, second, apart = (opened(p) for p in (panel("game-draws"), panel("game-draws"), panel("game-draws", fuel=10)))
    move(first, fuel=50, draws=5)
    assert (control(second, "fuel"), control(second, "draws")) == ("50", "20")
    assert second.answer.metrics["Average"] == 39
    assert apart.answer.metrics["Average"] == 15


def test_an_impossible_setting_keeps_the_last_answer_until_another_makes_it_possible():
    view = opened(panel("game-draws"))
    good = view.content
    move(view, ending_bomb=5)
    assert "only 4 bombs" in view.status["problem"]
    assert view.content == good
    move(view, bombs=6)
    assert not view.status["problem"]
    assert (current_rules("die_race").ending_bomb, current_rules("die_race").bombs) == (5, 6)


def test_a_broken_formula_is_shown_and_undo_clears_it():
    view = move(opened(panel("one-more-die")), up_to=3, score="9**9**9")
    assert "too large" in view.status["problem"]
    view.act("retry")
    assert not settled(view).status["problem"]
    assert [control(view, name) for name in ("up_to", "score")] == ["3", die_race.Rules().score]


def test_presets_add_to_the_rules_but_do_not_pile_up():
    view = opened(panel("sprint"))
    view.act("change", {"fuel": 30})
    view.act("preset", "Reward big sets")
    view.act("preset", "Eight-sided dice")
    assert current_rules("die_race") == die_race.Rules(fuel=30, die_faces=range(1, 9))


def test_a_pinned_baseline_is_laid_over_every_panel():
    first, second = opened(panel("game-draws")), opened(panel("bomb-timing"))
    first.working.pin(first.working.rules)
    move(first, fuel=50)
    assert compared(second) == [("fuel", 40, 50)]
    assert {mark["role"] for mark in second.content["marks"]} == {"value", "baseline"}
    second.working.pin(None)
    assert "Changing" not in summary(first)


def test_a_pin_compares_settings_until_a_rule_changes():
    view = opened(panel("sprint"))
    view.working.pin(view.working.rules)
    assert compared(move(view, dice=6)) == [("dice", 4, 6)]
    view.act("preset", "Leave out the dice multiplier")
    assert compared(view) == [("score", "value * count * dice", "value * count")]
    assert view.result.comparison.before.metrics["Average"] == pytest.approx(59.9, abs=0.05)
    view.act("form", "tab.Sweep")
    assert {mark["role"] for mark in settled(view).content["marks"]} == {"value", "baseline"}


def test_the_tools_open_from_the_tabs_and_follow_their_forms():
    view = opened(panel("game-draws"))
    view.act("form", "tab.Sweep")
    view.act("form", "axis.1", "bombs")
    assert "Heat map of Average by Fuel cards and Bombs" in settled(view).content["alt"]
    view.act("form", "tab.Goal seek")
    view.act("form", "axis.1", "")
    view.act("form", "goal.0", "Lasts at least that long")
    view.act("form", "least.0", "90")
    assert min(each["fuel"] for each in view.answer.settings) == 44
    move(view, fuel=60).act("form", "tab.Compare")
    assert any({33, 45} <= set(row.values()) for row in view.answer.rows)


def test_a_found_setting_is_applied_with_a_click():
    view = opened(seek_panel("game-draws", {"fuel": range(20, 60)}, Target("Average", 30, 30)))
    view.act("apply", "0")
    assert current_rules("die_race").fuel == 35
    assert view.working.history.latest.label == "Applied a row of “Goal seek”"
    assert view.answer.metrics["Average"] == 30


def test_a_form_keeps_the_range_and_uneven_values_that_it_was_given():
    view = opened(seek_panel("game-draws", {"fuel": [10, 20, 60]}, Target("Average", 20, 30)))
    assert view.request.tool.over == {"fuel": (10, 20, 60)}
    assert view.request.tool.targets == (Target("Average", 20, 30),)


def test_a_sweep_works_where_the_rules_on_screen_have_no_answer():
    view = opened(sweep_panel("bomb-risk", {"fuel": [80, 90]}, drawn=60))
    assert f'<option value="{next(iter(ask("bomb-risk").metrics))}"' in view.html


def test_a_refused_panel_does_not_save_its_old_answer_as_current():
    view = move(opened(panel("bomb-risk")), drawn=500)
    assert "at most 51 cards" in view.still()


def test_a_headline_follows_the_rules_and_keeps_its_notice():
    line = opened(headline("sprint"))
    use_rules(die_race.Rules(max_dice=3, die_faces=(1, 2)))
    line.wait()
    answer = ask("sprint")
    assert answer.notice and escape(answer.headline) in line.html and escape(answer.notice) in line.html


def test_saved_versions_are_compared_by_name():
    assert "from none to 10 cards" in summary(opened(compare_panel("game-draws", "Basic game: fuel and bombs only")))


def test_a_scorecard_follows_its_ticks_and_the_saved_versions_and_is_exported_and_shared(home, monkeypatch):
    def scorecard():
        return scorecard_panel("game-draws", "Version 1.1", "Basic game: fuel and bombs only")

    def averages():
        return [(name, value) for name, value in view.answer.rows[0].items() if not isinstance(value, str | None)]

    view, files = opened(scorecard()), {}
    assert view.answer.notice == "“The rules on screen” is the same as “Version 1.1”."
    die_race.Rules(fuel=60).save(path := home / "data/die_race/long.toml", name="Long <b>")
    move(view, fuel=50).act("form", "version.Long <b>", True)
    view.act("form", "version.Basic game: fuel and bombs only", False)
    assert averages() == [("Version 1.1", 33), ("The rules on screen", 39), ("Long <b>", 45)]
    assert "Long &lt;b&gt;" in summary(view)
    die_race.Rules(fuel=70).save(path, name="Long <b>", overwrite=True)
    assert averages()[-1] == ("Long <b>", 51)

    monkeypatch.setattr(view, "download", files.__setitem__)
    view.act("export", "csv")
    assert "Average,33.0,39.0,51.0,Long <b>" in files["game-draws.csv"].decode()
    begin("report", home / "notebooks/mine.ipynb")
    assert "Long &lt;b&gt;</th>" in scorecard().section()


def test_a_scorecard_needs_two_versions_and_a_deleted_one_can_be_unticked():
    view = opened(scorecard_panel("game-draws", "Version 1.1", "Gone"))
    assert "no saved version called 'Gone'" in view.status["problem"] and 'value="version.Gone" checked' in view.html
    view.act("form", "version.Gone", False)
    assert "at least two versions that differ" in settled(view).status["problem"]


def test_quick_looks_come_first_and_try_no_other_readings():
    looks = panel("race-seats", games=4000).request.sharpening()
    assert [(look.settings["games"], look.question.doubts) for look in looks] == [(500, ())]


def test_a_bar_of_its_own_stands_in_for_the_first_panels():
    assert len(panel("sprint").parts()) == 2
    bar = opened(rules_bar("die_race"))
    assert len(panel("sprint").parts()) == 1
    bar.act("set", "fuel", "30")
    assert current_rules("die_race").fuel == 30


@pytest.fixture
def endless():
    """A question that only answers for 1, and otherwise works until it is cancelled."""
    started = Event()

    @question("Endless?")
    def endless(rules: die_race.Rules, n: int = 1) -> Answer:
        while n == 2:
            started.set()
            progress.report(0.5, "Thinking")
        return Answer.of(odds.roll(1, sum), "Roll", f"Answer {1 // n}")

    return opened(panel(endless)), started


def test_slow_work_freezes_no_other_panel_and_can_be_cancelled(endless):
    view, started = endless
    view.act("set", "n", 2)
    assert started.wait(30)
    assert "2 dice" in summary(move(opened(panel("sprint")), dice=2))
    view.act("cancel")
    assert "Cancelled" in settled(view).status["problem"]
    assert "Answer 1" in summary(view)


def test_a_new_move_replaces_slow_work_and_a_bug_is_shown(endless):
    view, started = endless
    view.act("set", "n", 2)
    assert started.wait(30)
    assert "ZeroDivisionError" in move(view, n=0).status["problem"]


def test_a_baseline_with_no_answer_does_not_hide_the_variant():
    request = Request(panel("bomb-risk").question, die_race.Rules(), {"drawn": 12}, die_race.Rules.basic(fuel=4))
    assert "The baseline has no answer" in request.result().remark


EVERY_LOOK = [125, 1000, 2000, 4000, 8000, 16_000]


@question("Sure?", uses=["players"], main=["third"])
def sure(
    rules: die_race.Rules,
    third: Annotated[int, Setting("Third seat", limits=(1, 6), seat=3)] = 1,
    needs: int = 0,
    games: int = 1000,
    seed: int = 1,
) -> Answer:
    """Stands for a simulation that reaches its verdict once it has the games that it `needs`."""
    answer = Answer.of(odds.roll(1, sum), "Roll", "So far.", method=Method.simulated(games, seed))
    return answer.deciding("Sure" if games >= needs else "")


@pytest.mark.parametrize(("needs", "looks"), [(0, [125, 1000]), (2000, [125, 1000, 2000]), (20_000, EVERY_LOOK)])
def test_a_simulation_plays_on_until_it_decides_or_spends_its_budget(needs, looks):
    *rough, last = panel(sure, needs=needs).request.results()
    assert [result.answer.method.games for result in (*rough, last)] == looks
    assert all(result.rough for result in rough) and not last.rough
    assert last.undecided == bool(last.remark) == (needs > 16_000)


@pytest.mark.parametrize("tool", [None, Tool(COMPARE, baseline=PINNED)])
def test_a_comparison_shows_each_look_on_the_way_to_its_budget(tool):
    @question("Alike?", uses=["players"])
    def alike(rules: die_race.Rules, games: int = 1000, seed: int = 1) -> Answer:
        wins = Estimate(0.5 + rules.players / 100, 0.4, 0.7)
        return Answer(
            "So far.",
            {"Wins": wins},
            [{"Seat": 1, "Wins": wins}],
            Chart("bars", "Seat", "Wins"),
            Method.simulated(games, seed),
        )

    *rough, last = Request(alike, die_race.Rules(players=3), baseline=die_race.Rules(), tool=tool).results()
    assert [result.answer.method.games for result in (*rough, last)] == EVERY_LOOK
    assert all("16,000" in result.rough for result in rough) and last.undecided


def test_more_games_goes_on_from_the_answer_on_show():
    view, shown = opened(panel(sure, needs=40_000)), []
    view.observe(lambda change: shown.append((change.new.method.games, change.new.decision)), "answer")
    for _ in range(2):
        assert 'data-action="more_games"' in summary(view)
        view.act("more_games")
    settled(view)
    assert shown == [(32_000, ""), (64_000, "Sure")]
    assert "more_games" not in summary(opened(panel("sprint")))


def test_a_quick_draft_of_a_report_plays_few_games():
    begin("report", options=ReportOptions(games=20))
    assert ask(sure, needs=9000).method.games == 20


def test_only_controls_that_matter_are_shown():
    view = opened(panel(sure))
    assert " hidden>\n<b>Third seat" in view.html
    view.act("change", {"players": 3})
    assert '">\n<b>Third seat' in view.html


def test_a_fraction_in_a_whole_number_box_stays_on_show_and_nothing_is_downloaded(monkeypatch):
    view, files = opened(panel("sprint")), {}
    monkeypatch.setattr(view, "download", files.__setitem__)
    assert "whole number" in move(view, dice=2.5).status["problem"]
    view.working.change({"fuel": 30})
    view.act("export", "csv")
    assert (control(view, "dice"), files) == ("2.5", {})
    view.act("retry")
    assert "4 dice" in summary(view)


def test_a_download_states_its_question_position_and_baseline(monkeypatch):
    view, files = opened(panel("game-draws")), {}
    monkeypatch.setattr(view, "download", files.__setitem__)
    view.working.pin(view.working.rules)
    move(view, fuel=50, draws=25)
    for kind in ("csv", "svg"):
        view.act("export", kind)
        text = " ".join(re.sub("<.*?>", " ", files[f"game-draws.{kind}"].decode()).split())
        assert all(part in text for part in (view.title, "Draws to check: 25", "Baseline: Fuel cards: 40 (here 50)"))


def test_the_amount_of_a_house_rule_is_swept():
    use_rules(die_race.Rules(house_rules=[{"when": "bomb", "do": "move", "amount": -5}]))
    view = opened(sweep_panel("race-seats", {"house_rules.1.amount": [-5, 0]}, games=10, other_counts=False))
    assert 'value="supplies.Dynamite.count"' in view.html
    assert [row["House rule 1, amount"] for row in view.result.answer.rows] == [-5, 0]


def test_a_fix_is_searched_for_only_when_asked_and_can_be_undone():
    goal = Target("Average", 28, 30)
    view = opened(fix_panel("game-draws", goal, ideas=["Bombs"]))
    assert view.html.count('data-value="goal.') == 2
    view.act("form", "idea.Fuel cards", True)
    assert not settled(view).result.answer.settings
    view.act("search")
    assert settled(view).result.answer.settings
    view.act("apply", "0")
    assert not goal.miss(ask("game-draws").metrics["Average"])
    view.working.undo()
    assert current_rules("die_race") == die_race.Rules()


def test_a_search_waits_until_the_goals_can_be_shown_in_their_units():
    view, waiting = fix_panel("game-draws", Target("Average", 28, 30)), r'data-action="search"[^>]* disabled'
    assert re.search(waiting, view.form.html(view.working.rules))
    assert not re.search(waiting, opened(view).html)


def test_a_playtest_sheet_that_is_corrected_gives_the_new_verdict(home):
    view = opened(panel("playtest"))
    for rows in (2, 3):
        upload(view, "mine.csv", "dice,distance\n" + "1,4\n" * rows, "file")
        assert settled(view).result.answer.metrics["Records checked"] == rows
    (home / "data/playtests" / view.own["file"]).write_text("dice,distance\n1,4\n")
    with VIEW_LOCK:
        view.tick()
    assert settled(view).result.answer.metrics["Records checked"] == 1


def test_the_sheet_of_a_playtest_workbook_is_picked():
    view = opened(panel("playtest"))
    sheets = {name: [["dice", "distance"], *[[1, 4]] * rows] for name, rows in (("May", 2), ("June", 3))}
    upload(view, "two.xlsx", workbook(sheets), "file")
    view.act("pick", settled(view).status["picks"]["Sheet: June"])
    assert settled(view).result.answer.metrics["Records checked"] == 3


def test_a_sheet_is_shown_as_read_and_a_menu_corrects_it():
    view = opened(panel("bag-draw"))
    view.act("change", {"drawn": 1, "bag_score": "guard"})
    upload(view, "court.csv", "name,count,print\nGuard,3,1\n<b>King,1,1\nTotal,4,2", "bag_sheet")
    assert "3 × Guard" in view.html and "Skipped as totals" in view.html and "<b>King" not in view.html
    chances = [settled(view).result.answer.metrics["Average"]]
    for step in (("=print", "count"), ("row3", "skip"), ("row4", "skip")):
        view.act("role", *step)
        chances.append(settled(view).result.answer.metrics["Average"])
    assert (chances[0], chances[1], chances[3]) == (0.75, 0.5, 1)


def test_a_first_estimate_is_no_change_from_the_pinned_baseline():
    rules = die_race.Rules()
    pinned = Request(QUESTIONS["race-turns"], rules, {"games": 160}, baseline=rules, pinned={})
    assert next(pinned.results()).comparison is None


def test_a_panel_is_a_widget_whose_answer_and_rules_are_traits():
    view, heard = panel("game-draws", ending_bomb=2), []
    box = ipywidgets.VBox([view])
    assert box.get_state()["children"] == [f"IPY_MODEL_{view.model_id}"]
    assert "Draws to check" in view.get_state()["html"]
    assert (view.answer.metrics["Average"], view.rules) == (22, die_race.Rules(ending_bomb=2))
    view.observe(lambda change: heard.append(change.new.metrics["Average"]), "answer")
    view.observe(lambda change: heard.append((change.new.fuel, view.answer.metrics["Average"])), "rules")
    move(opened(panel("bomb-timing")), fuel=50)
    view.rules = die_race.Rules.basic()
    assert heard == [26, (50, 26), 18, (40, 18)]
    assert current_rules("die_race") == die_race.Rules.basic()
    restart()
    assert current_rules("die_race").fuel == 50


def test_a_panel_has_no_answer_while_a_value_is_refused_and_takes_only_its_own_games_rules():
    view = move(opened(panel("sprint")), dice=2.5)
    assert view.answer is None
    with pytest.raises(InputError, match="rules of Die Race"):
        view.rules = production.Rules()


def test_a_panel_offers_other_questions_and_keeps_the_choices_for_each():
    def menu():
        return opened(panel("game-draws", "sprint", "bomb-gaps", dice=2, bombs=5))

    view = move(menu(), draws=7)
    assert 'data-action="question" data-value="sprint"' in view.html
    view.act("question", "sprint")
    assert move(view, nitrous=1).answer == QUESTIONS["sprint"](dice=2, nitrous=1)
    restart()
    view = menu()
    assert view.answer == QUESTIONS["sprint"](dice=2, nitrous=1)
    view.act("question", "game-draws")
    assert view.answer == QUESTIONS["game-draws"](draws=7, bombs=5)
    with pytest.raises(InputError, match="their games differ"):
        panel("sprint", "demand")
