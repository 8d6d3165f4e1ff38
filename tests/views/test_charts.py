import altair as alt
import pytest

from designlab.model import Answer, Chart, Estimate
from designlab.views.charts import specification
from designlab.views.marks import Plot


@pytest.mark.parametrize("kind", ["bars", "stacked", "lines", "heat"])
@pytest.mark.parametrize("text_x", [False, True])
def test_each_kind_of_chart_is_valid_vega_lite(kind, text_x):
    def answer(wins):
        places = [(str(x) if text_x else x, seat) for x in (1, 2) for seat in "ab"]
        rows = [{"X": x, "Seat": seat, "Wins": Estimate(wins, 0, 1), "Low": 0, "High": 1} for x, seat in places]
        y, series = ("Seat", "Wins") if kind == "heat" and not text_x else ("Wins", "Seat")
        chart = Chart(kind, "X", y, series, bands=(("Low", "High"),) * text_x, reference=("Fair", 0.5))
        return Answer("", {}, rows, chart, chances=["Wins"])

    plot = Plot(answer(0.4), baseline=answer(0.6))
    assert kind == "heat" or plot.roles >= {"value", "baseline", "interval", "reference"}
    alt.LayerChart.validate(specification(plot))
