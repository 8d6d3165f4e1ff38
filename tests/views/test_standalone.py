"""Answers, rules and questions in the hands of someone who knows pandas, Altair and ipywidgets."""

import pickle
import re
from fractions import Fraction

import altair as alt
import ipywidgets
import pandas as pd
import pytest
from IPython.lib.pretty import pretty

from designlab import InputError, die_race
from designlab.catalogue import QUESTIONS
from designlab.model import Answer, Chart, Estimate, question
from designlab.views.charts import draw_svg
from designlab.whatif import compare
from designlab.workbook import panel
from tests.views.driving import opened

ODD = "Wins. [a]: it's"
MIXED = Answer(
    "<b>Go first",
    {"Gap": Estimate(0.1, 0.05, 0.15)},
    [
        {"Seat": "First", ODD: Estimate(0.6, 0.5, 0.7), "Fair": Fraction(1, 3)},
        {"Seat": "Second", ODD: Fraction(2, 5), "Fair": Fraction(2, 3)},
    ],
    Chart("bars", "Seat", ODD, reference=("Even", 0.5)),
    chances=(ODD, "Gap"),
)


def test_a_table_holds_floats_with_intervals_beside_them_unless_it_is_exact():
    assert list(MIXED.table.columns) == ["Seat", ODD, f"{ODD} (95% low)", f"{ODD} (95% high)", "Fair"]
    assert MIXED.table.iloc[0].tolist() == ["First", 0.6, 0.5, 0.7, 1 / 3]
    assert list(MIXED.table.describe().columns) == list(MIXED.table.columns[1:])
    assert MIXED.to_frame(exact=True)["Fair"].tolist() == [Fraction(1, 3), Fraction(2, 3)]


def test_an_answer_prints_and_shows_itself():
    assert all(part in pretty(MIXED) for part in ("<b>Go first", "60.0% (50.0% to 70.0%)", "Gap: 10.0%", "Exact"))
    assert "The first 12 of" in str(QUESTIONS["game-draws"]())
    assert all(part in MIXED._repr_html_() for part in ("&lt;b&gt;Go first", "data:image/svg+xml", "<table>"))


def test_rules_show_what_differs():
    rules = die_race.Rules(bombs=5)
    assert str(rules) == pretty(rules) == "Die Race 2000, with changes:\n  Bombs: 5 (usually 4)"
    assert "Bombs: <b>5</b> (usually 4)" in rules._repr_html_()


def test_a_plain_chart_is_restyled_by_the_names_of_its_columns():
    chart = QUESTIONS["sprint"]().to_altair()
    assert (chart.data.set_index("Distance")["Chance"][24], chart.mark) == (41 / 108, "bar")
    assert "Mine" in draw_svg((chart.mark_line().encode(y="At least") | chart).properties(title="Mine").to_dict())


def test_a_column_is_drawn_whatever_its_name():
    assert f"{ODD}: 60%" in draw_svg(MIXED.to_altair().to_dict())


@question("Mine?", uses=["bombs"])
def bare(rules: die_race.Rules):
    return alt.Chart(pd.DataFrame({"Bomb": range(rules.bombs)}), title="My bombs").mark_tick().encode(x="Bomb")


@question("Mine too?", uses=["bombs"])
def whole(rules: die_race.Rules):
    return Answer("My bombs", {"Bombs": rules.bombs}, [{"Bomb": 0}], bare.function(rules))


@pytest.mark.parametrize("mine", [bare, whole])
def test_a_question_may_give_an_altair_chart(mine):
    answer = pickle.loads(pickle.dumps(mine()))
    assert (answer.headline, answer.table["Bomb"][0], answer.to_altair().to_dict()["mark"]["type"]) == (
        "My bombs",
        0,
        "tick",
    )
    assert opened(panel(mine)).content["spec"]["mark"] == {"type": "tick"}
    assert "My bombs</text>" in panel(mine).section()
    assert "Changing Bombs" in compare(mine, die_race.Rules(), die_race.Rules(bombs=5))._repr_html_()


def test_a_chart_that_altair_cannot_write_is_refused():
    with pytest.raises(InputError, match="cannot be drawn"):
        Answer("", {}, [], alt.Chart(pd.DataFrame({"x": [1]})).mark_tick().encode(x="y"))


def test_a_chart_of_many_rows_is_kept_whole():
    chart = alt.Chart(pd.DataFrame({"x": range(6000)})).mark_tick().encode(x="x")
    assert [len(rows) for rows in Answer("", {}, [], chart).chart.spec["datasets"].values()] == [6000]


def test_our_charts_draw_with_no_internet_and_a_users_own_are_left_alone():
    with alt.renderers.enable("default"):
        ours, theirs = QUESTIONS["sprint"]().to_altair(), bare.function(die_race.Rules())
        made_of_ours = [ours, ours.mark_line().properties(title="Mine"), ours | theirs, ours + ours, MIXED.to_altair()]
        assert [list(chart._repr_mimebundle_()) for chart in made_of_ours] == [["image/svg+xml"]] * 5
        assert list(theirs._repr_mimebundle_()) == ["text/html"]


def test_interact_drives_parameters_and_rules():
    ipywidgets.interact(QUESTIONS["keep"])
    rules = ipywidgets.fixed(die_race.Rules.basic())
    controls = ipywidgets.interactive(QUESTIONS["game-draws"], draws=(1, 60), ending_bomb=(1, 3), rules=rules)
    draws, ending_bomb, _ = controls.children
    ending_bomb.value = 1
    assert (draws.value, controls.result.metrics["Average"]) == (20, 9)


def test_four_figures_are_shown_and_text_does_not_repeat_its_table():
    metrics = {name: value + 0.5 for value, name in enumerate(["Alpha", "Beta", "Gamma", "Delta", "Omega"])}
    answer = Answer("", metrics, [{"Figure": "Alpha", "Value": 0.5}], Chart("bars", "Figure", "Value"))
    assert re.findall("<dt>(.*?)</dt>", answer._repr_html_()) == ["Alpha", "Beta", "Gamma", "Delta"]
    assert [str(answer).count(name) for name in metrics] == [1, 1, 1, 1, 0]
