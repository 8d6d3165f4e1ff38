"""Answers to and from ordinary Altair charts."""

import json
import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import altair as alt
import pandas as pd

from designlab.errors import InputError
from designlab.model import Answer, Chart, Method
from designlab.views import charts

OURS = "designlab: "
"""Starts the description of each chart that we make."""
MOST_ROWS = 5_000
"""Altair refuses a pandas table with more."""


def chart_from_altair(chart: Any) -> Chart:
    """An Altair chart as plain data, which can be cached and sent between processes."""
    try:
        with alt.data_transformers.enable("default", max_rows=None):  # others leave the data in files or in a server
            return Chart("altair", "", (), spec=chart.to_dict())
    except (ValueError, TypeError) as error:
        raise InputError(f"The Altair chart cannot be drawn. {error}") from None


def answer_from_altair(chart: Any, method: Method) -> Answer:
    """The answer of a question that returns only a chart. Its title is the headline, and its data the table."""
    drawn = chart_from_altair(chart)
    spec = drawn.spec or {}
    rows: list[Any] = next(iter(spec.get("datasets", {}).values()), [])
    if isinstance(title := spec.get("title", ""), dict):
        title = title["text"]
    return Answer(title if isinstance(title, str) else " ".join(title), {}, rows, drawn, method)


def altair_chart(answer: Answer) -> alt.TopLevelMixin:
    """The answer's chart, encoded by the names of its columns, with no theme of ours.

    It is a plain `alt.Chart`, unless intervals, bands or a reference line make it a layered one. From now on, a
    notebook draws it with no internet, and so any chart that is made of it.
    """
    if alt.renderers.active == "default":
        alt.renderers.register("designlab", partial(_offline, alt.renderers.get()))
        alt.renderers.enable("designlab", **alt.renderers.options)
    return _encoded(answer).properties(description=OURS + answer.headline)


def _offline(usual: Any, spec: dict[str, Any], **options: Any) -> Any:
    """An Altair renderer that draws our charts as pictures. Others go to the `usual` one, which fetches a script."""
    if f'"description": "{OURS}' in json.dumps(spec, default=str):
        with suppress(InputError):
            return {"image/svg+xml": charts.draw_svg({"background": "white"} | spec)}
    return usual(spec, **options)


def _encoded(answer: Answer) -> alt.TopLevelMixin:
    """The answer's chart, as Altair's marks and encodings."""
    chart = answer.chart
    if chart.spec:
        return alt.Chart.from_dict(dict(chart.spec))
    table, measure, series = _long_table(answer)
    data = table if len(table) <= MOST_ROWS else alt.InlineData(table.to_dict("records"))
    base = alt.Chart(data).encode(tooltip=[_channel(alt.Tooltip, table, name) for name in table.columns])
    shown = (chart.series if chart.kind == "heat" else chart.y if isinstance(chart.y, str) else chart.y[0]) or ""
    percent = {"format": "~%"} if any(answer.is_chance(shown, row) for row in answer.drawn[:1]) else {}
    if chart.kind == "heat":
        x, y = (_channel(axis, table, name, type="ordinal") for axis, name in ((alt.X, chart.x), (alt.Y, measure)))
        return base.mark_rect().encode(x, y, _channel(alt.Color, table, shown, legend=percent))  # type: ignore[no-any-return]

    is_level = chart.kind != "lines" and not _is_numeric(table, chart.x)
    along, offset = (alt.Y, alt.YOffset) if is_level else (alt.X, alt.XOffset)
    value, value_end = (alt.X, alt.X2) if is_level else (alt.Y, alt.Y2)
    places = [_channel(along, table, chart.x)]
    if series and chart.kind == "bars" and table[chart.x].duplicated().any():
        places = [_channel(along, table, chart.x, type="ordinal"), _channel(offset, table, series, type="nominal")]
    colour = [_channel(alt.Color, table, series, type="nominal")] if series else []
    title = chart.y_title or measure
    marked = base.mark_line(point=True) if chart.kind == "lines" else base.mark_bar()
    layers = [marked.encode(*places, *colour, _channel(value, table, measure, title=title, axis=percent))]

    interval = (f"{measure} (95% low)", f"{measure} (95% high)")
    for low, high in [*chart.bands, *([interval] if interval[0] in table and chart.kind != "stacked" else [])]:
        span = base.mark_area(opacity=0.2).encode(*colour) if chart.kind == "lines" else base.mark_rule()
        layers.append(span.encode(*places, _channel(value, table, low, title=title), value_end(field=_field(high))))
    if chart.reference:
        line = pd.DataFrame({"Line": [chart.reference[0]], measure: [float(chart.reference[1])]})
        rule = alt.Chart(line).mark_rule(strokeDash=[5, 4])
        layers.append(rule.encode(_channel(value, line, measure, title=title), tooltip="Line:N"))
    return alt.layer(*layers) if layers[1:] else layers[0]


def _long_table(answer: Answer) -> tuple[pd.DataFrame, str, str | None]:
    """The drawn rows with a row for each mark, and the names of the columns of its value and of its series."""
    chart, rows = answer.chart, answer.drawn
    if isinstance(chart.y, str):
        return replace(answer, rows=rows).to_frame(), chart.y, chart.series
    kept = [chart.x, *(column for band in chart.bands for column in band)]
    rows = [
        {name: row.get(name) for name in kept}
        | {"Series": f"{row[chart.series]}, {column}" if chart.series else column, "Value": row.get(column)}
        for row in rows
        for column in chart.y
    ]
    return replace(answer, rows=rows).to_frame(), "Value", "Series"


def _channel(channel: Any, table: pd.DataFrame, column: str, **options: Any) -> Any:
    """An encoding of one column. Text keeps the order of the rows."""
    is_numeric = _is_numeric(table, column)
    order = {} if is_numeric or channel is alt.Tooltip else {"sort": None}
    usual = {"type": "quantitative" if is_numeric else "nominal", "title": column, **order}
    return channel(field=_field(column), **usual | options)


def _is_numeric(table: pd.DataFrame, column: str) -> bool:
    return not any(isinstance(cell, str) for cell in table[column])


def _field(column: str) -> str:
    """Vega-Lite reads dots, brackets and quotes in a name as a path into the data, unless they are escaped."""
    return re.sub(r"""[.\[\]'"\\]""", r"\\\g<0>", column)
