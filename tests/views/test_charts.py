import altair as alt
import pytest

from designlab.views.charts import specification
from designlab.views.marks import ChartLayout

EVERY_ROLE = frozenset({"value", "baseline", "interval", "reference"})


@pytest.mark.parametrize("kind", ["bars", "stacked", "lines", "heat"])
@pytest.mark.parametrize("text_x", [False, True])
def test_each_kind_of_chart_is_valid_vega_lite(kind, text_x):
    series = ("a", "b") if text_x else ()
    roles = EVERY_ROLE | {"band"} if text_x else EVERY_ROLE
    shape = ChartLayout(kind, "X", "Y", "Legend", text_x, True, True, True, series, roles=roles)
    alt.LayerChart.validate(specification(shape))
