"""Vega-Lite specifications for the kinds of chart, and pictures of them.

They are plain dicts, because Altair takes a second to load. The tests check them against Vega-Lite's schema.
"""

import json
from functools import lru_cache
from itertools import cycle
from typing import Any

import vl_convert

from designlab.errors import InputError
from designlab.views.marks import ChartLayout, Mark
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


@lru_cache(maxsize=256)
def specification(layout: ChartLayout) -> Spec:
    """A specification that reads its data from the dataset `DATASET`. It is cached, so copy it to edit it."""
    if layout.own_spec:
        return dict(json.loads(layout.own_spec))
    height: Any = HEIGHT
    if layout.kind == "heat":
        layers = _heat(layout)
    elif layout.kind == "lines":
        layers = _lines(layout) + _reference(layout, vertical=False)
    elif layout.text_x:
        layers = _horizontal_bars(layout) + _reference(layout, vertical=True)
        height = {"step": 15 if layout.grouped else 30}
    else:
        layers = _vertical_bars(layout) + _reference(layout, vertical=False)
    autosize = {"type": "fit-x", "contains": "padding", "resize": True}
    return {"data": {"name": DATASET}, "layer": layers, "config": CONFIG, "height": height, "autosize": autosize}


def as_svg(layout: ChartLayout, marks: list[Mark], width: int = WIDTH, **extras: Any) -> str:
    """A picture of the chart. `extras` are added to its specification, such as a title."""
    sized = {"width": width, "params": [{"name": "room", "value": width}], "datasets": {DATASET: marks}}
    return draw_svg(specification(layout) | ({} if layout.own_spec else sized) | extras)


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


def _format(layout: ChartLayout) -> Spec:
    return {"format": "~%"} if layout.chances else {}


def _value_axis(layout: ChartLayout, **more: Any) -> Spec:
    return {"title": layout.y_title or None, "tickCount": 5, **_format(layout), **more}


def _number_axis(layout: ChartLayout) -> Spec:
    whole = {"format": ",d", "tickMinStep": 1} if layout.whole_x else {}
    return {"title": layout.x_title, "grid": False, "labelOverlap": True, "labelSeparation": 8, **whole}


def _colour(layout: ChartLayout) -> Spec:
    own = dict(layout.colours)
    if own and len(layout.series) == 1 and layout.series[0] not in own and layout.text_x:
        return _field("x", type="nominal", scale={"domain": list(own), "range": list(own.values())}, legend=None)
    colours = [own.get(name, usual) for name, usual in zip(layout.series, cycle(PALETTE))]
    return _field("series", scale={"domain": list(layout.series), "range": colours}, legend=_legend(layout))


def _legend(layout: ChartLayout) -> Spec | None:
    if len(layout.series) < 2 and not layout.legend_title:
        return None
    entry = 40 + 6.5 * max(map(len, layout.series), default=0)
    columns = {"expr": f"max(1, floor((room - {130 if layout.text_x else 50}) / {entry}))"}
    gap = 22 if "reference" in layout.roles else 8  # the line's label may stand above the plot
    return {"title": layout.legend_title or None, "columns": columns, "symbolOpacity": 1, "offset": gap}


def _reference(layout: ChartLayout, *, vertical: bool) -> list[Spec]:
    """The layers of a dashed, labelled line at a value to compare with, such as a fair share of the wins."""
    if "reference" not in layout.roles:
        return []
    place: Spec = {"x": "y"} if vertical else {"y": "y"}
    end: Spec = {"y": {"value": 0}} if vertical else {"x": {"value": "width"}}
    style = {} if vertical else {"align": "right", "dx": -4}
    return [
        _layer("reference", "rule", place, color=INK, strokeDash=[5, 4], opacity=0.7),
        _layer("reference", "text", place | end | {"text": "label"}, color=INK, baseline="bottom", dy=-3, **style),
    ]


def _vertical_bars(layout: ChartLayout) -> list[Spec]:
    x = _field("left", axis=_number_axis(layout), scale={"zero": False, "nice": False, "padding": 6})
    edges = {"x": x, "x2": "right", "y": _field("y", axis=_value_axis(layout)), "y2": "start", "tooltip": "tip"}
    colour = _colour(layout)
    # The outline keeps a bar visible when it is narrower than a pixel.
    layers = [_layer("value", "rect", edges | {"color": colour, "stroke": colour | {"legend": None}}, strokeWidth=0.8)]
    if "baseline" in layout.roles:
        layers.append(_layer("baseline", "rect", edges, filled=False, color=INK, strokeWidth=1, opacity=0.6))
    if "interval" in layout.roles and layout.kind == "bars":
        layers.append(_layer("value", "rule", {"x": "x", "y": "low", "y2": "high"}, color=INK, opacity=0.5))
    return layers


def _horizontal_bars(layout: ChartLayout) -> list[Spec]:
    names = dict(title=None, labelLimit=_LABEL_LIMIT, ticks=False, domain=False, labelPadding=8, labelOpacity=1)  # noqa: C408
    place: Spec = {"y": _field("x", type="nominal", sort=_IN_ORDER, axis=names, scale={"paddingInner": 0.25})}
    if layout.grouped:
        place["yOffset"] = _field("series", scale={"domain": list(layout.series)})
    x = _field("y", axis=_value_axis(layout, labelOverlap=True, labelSeparation=6), stack=None)
    span = {"x": x, "x2": "start", "tooltip": "tip", **place}
    if layout.kind == "stacked":
        return [_layer("value baseline", "bar", span | {"color": _colour(layout)})]
    layers = [_layer("value", "bar", span | {"color": _colour(layout)}, cornerRadius=2)]
    if "baseline" in layout.roles:
        layers.append(_layer("baseline", "bar", span, filled=False, color=INK, strokeWidth=1, opacity=0.7))
    if "interval" in layout.roles:
        layers.append(_layer("value", "rule", place | {"x": "low", "x2": "high"}, color=INK, strokeWidth=1.5))
    return [*layers, _layer("value", "text", place | {"x": "end", "text": "label"}, color=INK, align="left", dx=5)]


def _lines(layout: ChartLayout) -> list[Spec]:
    if layout.text_x:
        names = {"title": layout.x_title, "labelAngle": 0, "labelOverlap": True}
        x = _field("x", type="ordinal", sort=_IN_ORDER, axis=names)
    else:
        x = _field("x", axis=_number_axis(layout), scale={"zero": False, "nice": False, "padding": 8})
    line = {"x": x, "y": _field("y", axis=_value_axis(layout), scale={"zero": False}), "color": _colour(layout)}
    layers = []
    if "band" in layout.roles:
        layers.append(_layer("band", "area", line | {"y": "from", "y2": "to", "detail": "band"}, opacity=0.2))
    elif "interval" in layout.roles:
        layers.append(_layer("value", "area", line | {"y": "low", "y2": "high"}, opacity=0.18))
    if "baseline" in layout.roles:
        layers.append(_layer("baseline", "line", line, strokeDash=[4, 3], strokeWidth=1.5, opacity=0.8))
    # Shapes tell the series apart without colour. On a dense line most points only carry a tooltip.
    marker = _field("series", scale={"domain": list(layout.series), "range": list(SHAPES)}, legend=_legend(layout))
    points = line | {"tooltip": "tip", "shape": marker, "opacity": _either("datum.hidden", 0, 1)}
    layers.append(_layer("value", "line", line, strokeWidth=2.5))
    return [*layers, _layer("value", "point", points, filled=True, size=60)]


def _heat(layout: ChartLayout) -> list[Spec]:
    level: Spec = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 12}
    slanted: Spec = {
        "labelAngle": {"expr": "room < 700 ? -35 : 0"},
        "labelAlign": {"expr": "room < 700 ? 'right' : 'center'"},
    }
    across = {"title": layout.x_title, "domain": False, **(slanted if layout.text_x else level)}
    down = {"title": layout.y_title, "labelOverlap": True, "labelLimit": _LABEL_LIMIT, "domain": False}
    place = {
        "x": _field("x", type="ordinal", sort=_IN_ORDER, axis=across, scale={"padding": 0.04}),
        "y": _field("y", type="ordinal", sort={"field": "row", "op": "min"}, axis=down, scale={"padding": 0.04}),
        "tooltip": "tip",
    }
    if layout.series:
        layers = [_layer("value", "rect", place | {"color": _colour(layout)})]
    else:
        legend = {"title": layout.legend_title, "gradientLength": 200, **_format(layout)}
        shade = {"color": _field("shade", scale={"scheme": HEAT_SCHEME}, legend=legend)}
        label = {"text": "label", "color": _either("datum.light", "black", "white")}
        layers = [_layer("value", "rect", place | shade), _layer("value", "text", place | label, fontSize=10)]
    if "baseline" in layout.roles:
        layers.append(_layer("baseline", "rect", place, filled=False, color=INK, strokeWidth=1.5))
    return layers
