from threading import Event

import ipywidgets
import pytest

from designlab import die_race, odds
from designlab.model import Answer, progress, question
from designlab.views.request import Request
from designlab.whatif import Target
from designlab.workbook import ask, compare_panel, current_rules, headline, panel, seek_panel, sweep_panel, use_rules


def opened(exhibit):
    exhibit.widget  # noqa: B018 - it is built on first use
    return settled(exhibit.view)


def settled(view):
    assert view.worker.idle.wait(60)
    return view


def move(view, **settings):
    for name, value in settings.items():
        view.controls.inputs[name][-1].value = value
    return settled(view)


def summary(view):
    return settled(view).surface.content["summary"]


def test_a_slider_changes_the_headline_table_and_marks_but_not_the_specification():
    view = opened(panel("sprint"))
    before = view.surface.content
    view.controls.inputs["dice"][0].value = 2
    after = settled(view).surface.content
    assert "2 dice goes 10.1" in after["summary"]
    assert 'data-exact="1/36"' in after["table"]
    assert [mark["x"] for mark in after["marks"]] == list(die_race.sprint_distance(die_race.Rules(), 2).outcomes)
    assert after["spec"] == before["spec"]


def test_a_typed_number_can_go_past_the_slider():
    assert "30 dice" in summary(move(opened(panel("sprint")), dice=30))


def test_no_widgets_are_made_by_updates():
    view = opened(panel("sprint"))
    before = len(ipywidgets.widgets.widget._instances)
    for step in range(200):
        view.controls.inputs["dice"][0].value = step % 6 + 1
    settled(view)
    assert len(ipywidgets.widgets.widget._instances) == before


def test_panels_share_the_rules_but_not_parameters_or_their_own_rules():
    first, second, apart = (opened(p) for p in (panel("game-draws"), panel("game-draws"), panel("game-draws", fuel=10)))
    move(first, fuel=50, draws=5)
    assert (second.controls.inputs["fuel"][0].value, second.controls.inputs["draws"][0].value) == (50, 20)
    assert "39 draws" in summary(second)
    assert "15 draws" in summary(apart)


def test_an_impossible_setting_keeps_the_last_answer_until_another_makes_it_possible():
    view = opened(panel("game-draws"))
    good = view.surface.content
    move(view, ending_bomb=5)
    assert "only 4 bombs" in view.surface.status["problem"]
    assert view.surface.content == good
    move(view, bombs=6)
    assert not view.surface.status["problem"]
    assert (current_rules("die_race").ending_bomb, current_rules("die_race").bombs) == (5, 6)


def test_a_broken_formula_is_shown_and_reset_clears_it():
    view = move(opened(panel("one-more-die")), up_to=3, score="9**9**9")
    assert "too large" in view.surface.status["problem"]
    view.reset.click()
    assert not settled(view).surface.status["problem"]
    assert [view.controls.inputs[name][0].value for name in ("up_to", "score")] == [6, die_race.Rules().score]


def test_presets_do_not_pile_up():
    view = opened(panel("sprint"))
    view.presets.value = "Reward big sets"
    view.presets.value = "Eight-sided dice"
    assert current_rules("die_race") == die_race.Rules(die_faces=range(1, 9))
    view.presets.value = "Basic game: fuel and bombs only"
    assert current_rules("die_race") == die_race.Rules.basic()


def test_a_pinned_baseline_is_laid_over_every_panel():
    first, second = opened(panel("game-draws")), opened(panel("bomb-timing"))
    first.pin.click()
    move(first, fuel=50)
    assert "Changing Fuel cards from 40 to 50" in summary(second)
    assert {mark["role"] for mark in second.surface.content["marks"]} == {"value", "baseline"}
    second.pin.click()
    assert "Changing" not in summary(first)


def test_a_pin_compares_settings_until_a_rule_changes():
    view = opened(panel("sprint"))
    view.pin.click()
    assert "Changing Dice from 4 to 6 takes" in summary(move(view, dice=6))
    view.presets.value = "Leave out the dice multiplier"
    assert "Changing Score from value * count * dice to value * count takes “Average” from 59.9" in summary(view)
    view.tabs.value = "Sweep"
    assert {mark["role"] for mark in settled(view).surface.content["marks"]} == {"value", "baseline"}


def test_the_tools_open_from_the_tabs_and_follow_their_forms():
    view = opened(panel("game-draws"))
    view.tabs.value = "Sweep"
    view.form.axes[1].name.value = "bombs"
    assert "Heat map of Average by Fuel cards and Bombs" in settled(view).surface.content["alt"]
    view.tabs.value = "Goal seek"
    view.form.goals[0].metric.value = "Lasts at least that long"
    view.form.goals[0].relation.value = "at least"
    view.form.goals[0].value.value = 90
    assert "at least 90.0%. The first is Fuel cards: 44" in summary(view)
    view.tabs.value = "Compare"
    assert "same as the baseline" in summary(view)


def test_a_found_setting_is_applied_with_a_click():
    view = opened(seek_panel("game-draws", {"fuel": range(20, 60)}, Target("Average", 30, 30)))
    assert view.form.tool() == view.panel.tool
    view.surface.act("apply", "0")
    assert current_rules("die_race").fuel == 35
    assert "30 draws on average" in summary(view)


def test_a_form_keeps_the_range_and_uneven_values_that_it_was_given():
    view = opened(seek_panel("game-draws", {"fuel": [10, 20, 60]}, Target("Average", 20, 30)))
    assert view.form.tool().over == {"fuel": (10, 20, 60)}
    assert view.form.tool().targets == (Target("Average", at_least=20), Target("Average", at_most=30))


def test_a_sweep_works_where_the_rules_on_screen_have_no_answer():
    use_rules(die_race.Rules(fuel=200))
    view = opened(sweep_panel("duel", {"fuel": [4, 6]}))
    assert view.form.metric.value == "First seat wins"


def test_a_refused_panel_does_not_save_its_old_answer_as_current():
    view = move(opened(panel("bomb-risk")), drawn=500)
    assert "at most 51 cards" in view.panel.still()


def test_a_headline_follows_the_rules_and_keeps_its_notice():
    line = headline("race-length")
    assert line.widget._repr_mimebundle_().keys() >= {"text/plain"}
    use_rules(die_race.Rules(fuel=20))
    assert line.worker.idle.wait(60)
    assert ask("race-length").headline in line.surface.html
    assert "Left out: the 10 supply cards" in line.surface.html


def test_saved_versions_are_compared_by_name():
    assert "from none to 10 cards" in summary(opened(compare_panel("game-draws", "Basic game: fuel and bombs only")))


def test_a_simulation_is_sharpened_in_steps():
    view = opened(panel("race-seats", games=400))
    assert [step.values()["games"] for step in view.panel.request.sharpening()] == [11, 66, 400]
    assert "400 games" in view.surface.content["basis"]
    assert "first estimate" not in summary(view)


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
    view.controls.inputs["n"][0].value = 2
    assert started.wait(30)
    assert "2 dice" in summary(move(opened(panel("sprint")), dice=2))
    view.surface.act("cancel")
    assert "Cancelled" in settled(view).surface.status["problem"]
    assert "Answer 1" in summary(view)


def test_a_new_move_replaces_slow_work_and_a_bug_is_shown(endless):
    view, started = endless
    view.controls.inputs["n"][0].value = 2
    assert started.wait(30)
    assert "ZeroDivisionError" in move(view, n=0).surface.status["problem"]


def test_a_baseline_with_no_answer_does_not_hide_the_variant():
    request = Request(panel("bomb-risk").question, die_race.Rules(), baseline=die_race.Rules.basic(fuel=4))
    assert "The baseline has no answer" in request.result().remark
