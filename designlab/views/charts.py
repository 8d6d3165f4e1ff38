"""Vega-Lite specifications for the kinds of chart, and pictures of them.

They are plain dicts, because Altair takes a second to load. The tests check them against Vega-Lite's schema.
"""

from itertools import cycle
from typing import Any

import vl_convert

from designlab.errors import InputError
from designlab.views.marks import Plot
from designlab.views.markup import xml_safe
from designlab.views.theme import CONFIG, HEAT_SCHEME, INK, PALETTE, SHAPES

Spec = dict[str, Any]
DATASET = "marks"
HEIGHT = 250
WIDTH = 640
# `room` is the width on offer. The page sets it, and labels and legends fit themselves to it.
_LABEL_LIMIT = {"expr": "max(110, room * 0.38)"}
_IN_ORDER = {"field": "order", "op": "min"}
_NAMES = ("series", "label", "tip", "band")
"""The fields of a mark that always hold text."""


def specification(plot: Plot) -> Spec:
    """A specification that reads its data from the dataset `DATASET`."""
    if plot.chart.spec:
        return dict(plot.chart.spec)
    height: Any = HEIGHT
    if plot.chart.kind == "heat":
        layers = _heat(plot)
    elif plot.chart.kind == "lines":
        layers = _lines(plot) + _reference(plot, vertical=False)
    elif plot.text_x:
        layers = _horizontal_bars(plot) + _reference(plot, vertical=True)
        height = {"step": 15 if plot.grouped else 30}
    else:
        layers = _vertical_bars(plot) + _reference(plot, vertical=False)
    autosize = {"type": "fit-x", "contains": "padding", "resize": True}
    return {"data": {"name": DATASET}, "layer": layers, "config": CONFIG, "height": height, "autosize": autosize}


def as_svg(plot: Plot, width: int = WIDTH, **extras: Any) -> str:
    """A picture of the chart. `extras` are added to its specification, such as a title."""
    sized = {"width": width, "params": [{"name": "room", "value": width}], "datasets": {DATASET: plot.marks}}
    return draw_svg(specification(plot) | ({} if plot.chart.spec else sized) | extras)


def draw_svg(spec: Spec) -> str:
    """A picture of any Vega-Lite specification. Nothing is fetched, so one whose data is at an address is refused."""
    try:
        return vl_convert.vegalite_to_svg(xml_safe(spec), allowed_base_urls=[])
    except ValueError as error:
        raise InputError(f"The chart cannot be drawn, so check that it holds its own data. {error}") from None


def _field(name: str, **options: Any) -> Spec:
    """An encoding of one field of the marks, which is taken for a number unless `options` give its type."""
    return {"field": name, "type": "nominal" if name in _NAMES else "quantitative", **options}


def _layer(roles: str, mark: str, channels: Spec, **style: Any) -> Spec:
    """A layer that draws the marks with any of these roles. A channel is an encoding, or just a field's name."""
    encoding = {
        channel: each if isinstance(each, dict) else {"field": each} if channel.endswith("2") else _field(each)
        for channel, each in channels.items()
    }
    only = {"filter": {"field": "role", "oneOf": roles.split()}}
    return {"transform": [only], "mark": {"type": mark, **style}, "encoding": encoding}


def _either(test: str, then: object, otherwise: object) -> Spec:
    return {"condition": [{"test": test, "value": then}], "value": otherwise}


def _format(plot: Plot) -> Spec:
    return {"format": "~%"} if plot.chances else {}


def _value_axis(plot: Plot, **more: Any) -> Spec:
    return {"title": plot.y_title or None, "tickCount": 5, **_format(plot), **more}


def _number_axis(plot: Plot) -> Spec:
    whole = {"format": ",d", "tickMinStep": 1} if plot.whole_x else {}
    return {"title": plot.chart.x, "grid": False, "labelOverlap": True, "labelSeparation": 8, **whole}


def _colour(plot: Plot) -> Spec:
    own = plot.chart.colours
    if own and len(plot.series) == 1 and plot.series[0] not in own and plot.text_x:
        return _field("x", type="nominal", scale={"domain": list(own), "range": list(own.values())}, legend=None)
    colours = [own.get(name, usual) for name, usual in zip(plot.series, cycle(PALETTE))]
    return _field("series", scale={"domain": plot.series, "range": colours}, legend=_legend(plot))


def _legend(plot: Plot) -> Spec | None:
    if len(plot.series) < 2 and not plot.chart.series:
        return None
    entry = 40 + 6.5 * max(map(len, plot.series), default=0)
    columns = {"expr": f"max(1, floor((room - {130 if plot.text_x else 50}) / {entry}))"}
    gap = 22 if "reference" in plot.roles else 8  # the line's label may stand above the plot
    return {"title": plot.chart.series, "columns": columns, "symbolOpacity": 1, "offset": gap}


def _reference(plot: Plot, *, vertical: bool) -> list[Spec]:
    """The layers of a dashed, labelled line at a value to compare with, such as a fair share of the wins."""
    if "reference" not in plot.roles:
        return []
    place: Spec = {"x": "y"} if vertical else {"y": "y"}
    end: Spec = {"y": {"value": 0}} if vertical else {"x": {"value": "width"}}
    style = {} if vertical else {"align": "right", "dx": -4}
    return [
        _layer("reference", "rule", place, color=INK, strokeDash=[5, 4], opacity=0.7),
        _layer("reference", "text", place | end | {"text": "label"}, color=INK, baseline="bottom", dy=-3, **style),
    ]


def _vertical_bars(plot: Plot) -> list[Spec]:
    x = _field("left", axis=_number_axis(plot), scale={"zero": False, "nice": False, "padding": 6})
    edges = {"x": x, "x2": "right", "y": _field("y", axis=_value_axis(plot)), "y2": "start", "tooltip": "tip"}
    colour = _colour(plot)
    # The outline keeps a bar visible when it is narrower than a pixel.
    layers = [_layer("value", "rect", edges | {"color": colour, "stroke": colour | {"legend": None}}, strokeWidth=0.8)]
    if "baseline" in plot.roles:
        layers.append(_layer("baseline", "rect", edges, filled=False, color=INK, strokeWidth=1, opacity=0.6))
    if "interval" in plot.roles and plot.chart.kind == "bars":
        layers.append(_layer("value", "rule", {"x": "x", "y": "low", "y2": "high"}, color=INK, opacity=0.5))
    return layers


def _horizontal_bars(plot: Plot) -> list[Spec]:
    names = dict(title=None, labelLimit=_LABEL_LIMIT, ticks=False, domain=False, labelPadding=8, labelOpacity=1)  # noqa: C408
    place: Spec = {"y": _field("x", type="nominal", sort=_IN_ORDER, axis=names, scale={"paddingInner": 0.25})}
    if plot.grouped:
        place["yOffset"] = _field("series", scale={"domain": plot.series})
    x = _field("y", axis=_value_axis(plot, labelOverlap=True, labelSeparation=6), stack=None)
    span = {"x": x, "x2": "start", "tooltip": "tip", **place}
    if plot.chart.kind == "stacked":
        return [_layer("value baseline", "bar", span | {"color": _colour(plot)})]
    layers = [_layer("value", "bar", span | {"color": _colour(plot)}, cornerRadius=2)]
    if "baseline" in plot.roles:
        layers.append(_layer("baseline", "bar", span, filled=False, color=INK, strokeWidth=1, opacity=0.7))
    if "interval" in plot.roles:
        layers.append(_layer("value", "rule", place | {"x": "low", "x2": "high"}, color=INK, strokeWidth=1.5))
    return [*layers, _layer("value", "text", place | {"x": "end", "text": "label"}, color=INK, align="left", dx=5)]


def _lines(plot: Plot) -> list[Spec]:
    if plot.text_x:
        names = {"title": plot.chart.x, "labelAngle": 0, "labelOverlap": True}
        x = _field("x", type="ordinal", sort=_IN_ORDER, axis=names)
    else:
        x = _field("x", axis=_number_axis(plot), scale={"zero": False, "nice": False, "padding": 8})
    line = {"x": x, "y": _field("y", axis=_value_axis(plot), scale={"zero": False}), "color": _colour(plot)}
    layers = []
    if "band" in plot.roles:
        layers.append(_layer("band", "area", line | {"y": "from", "y2": "to", "detail": "band"}, opacity=0.2))
    elif "interval" in plot.roles:
        layers.append(_layer("value", "area", line | {"y": "low", "y2": "high"}, opacity=0.18))
    if "baseline" in plot.roles:
        layers.append(_layer("baseline", "line", line, strokeDash=[4, 3], strokeWidth=1.5, opacity=0.8))
    # Shapes tell the series apart without colour. On a dense line most points only carry a tooltip.
    marker = _field("series", scale={"domain": plot.series, "range": list(SHAPES)}, legend=_legend(plot))
    points = line | {"tooltip": "tip", "shape": marker, "opacity": _either("datum.hidden", 0, 1)}
    layers.append(_layer("value", "line", line, strokeWidth=2.5))
    return [*layers, _layer("value", "point", points, filled=True, size=60)]


def _heat(plot: Plot) -> list[Spec]:
    level: Spec = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 12}
    slanted: Spec = {
        "labelAngle": {"expr": "room < 700 ? -35 : 0"},
        "labelAlign": {"expr": "room < 700 ? 'right' : 'center'"},
    }
    across = {"title": plot.chart.x, "domain": False, **(slanted if plot.text_x else level)}
    down = {"title": plot.y_title, "labelOverlap": True, "labelLimit": _LABEL_LIMIT, "domain": False}
    place = {
        "x": _field("x", type="ordinal", sort=_IN_ORDER, axis=across, scale={"padding": 0.04}),
        "y": _field("y", type="ordinal", sort={"field": "row", "op": "min"}, axis=down, scale={"padding": 0.04}),
        "tooltip": "tip",
    }
    if plot.series:
        layers = [_layer("value", "rect", place | {"color": _colour(plot)})]
    else:
        legend = {"title": plot.chart.series, "gradientLength": 200, **_format(plot)}
        shade = {"color": _field("shade", scale={"scheme": HEAT_SCHEME}, legend=legend)}
        label = {"text": "label", "color": _either("datum.light", "black", "white")}
        layers = [_layer("value", "rect", place | shade), _layer("value", "text", place | label, fontSize=10)]
    if "baseline" in plot.roles:
        layers.append(_layer("baseline", "rect", place, filled=False, color=INK, strokeWidth=1.5))
    return layers
