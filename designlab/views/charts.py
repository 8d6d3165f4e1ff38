"""Vega-Lite specifications for the kinds of chart, and pictures of them."""

import json
from functools import lru_cache
from itertools import cycle
from typing import Any

import altair as alt
import vl_convert

from designlab.errors import InputError
from designlab.views.marks import Mark, Shape
from designlab.views.markup import xml_safe
from designlab.views.theme import CONFIG, HEAT_SCHEME, INK, PALETTE, SHAPES

DATASET = "marks"
HEIGHT = 250
WIDTH = 640
# `room` is the width on offer. The page sets it, and labels and legends fit themselves to it.
_LABEL_LIMIT = alt.ExprRef("max(110, room * 0.38)")


@lru_cache(maxsize=256)
def specification(shape: Shape) -> dict[str, Any]:
    """A validated specification that reads its data from the dataset `DATASET`. It is cached, so copy it to edit it."""
    if shape.own_spec:
        return dict(json.loads(shape.own_spec))
    height: Any = HEIGHT
    if shape.kind == "heat":
        layers = _heat(shape)
    elif shape.kind == "lines":
        layers = _lines(shape) + _reference(shape, vertical=False)
    elif shape.text_x:
        layers = _horizontal_bars(shape) + _reference(shape, vertical=True)
        height = alt.Step(15 if shape.grouped else 30)
    else:
        layers = _vertical_bars(shape) + _reference(shape, vertical=False)
    chart = alt.layer(*layers, data=alt.NamedData(DATASET)).properties(
        width=WIDTH, height=height, autosize=alt.AutoSizeParams(type="fit-x", contains="padding", resize=True)
    )
    spec: dict[str, Any] = chart.configure(**CONFIG).to_dict()
    return spec | {"params": [{"name": "room", "value": WIDTH}]}


def as_svg(shape: Shape, marks: list[Mark], width: int = WIDTH, **extras: Any) -> str:
    """A picture of the chart. `extras` are added to its specification, such as a title."""
    return draw_svg(_with_data(shape, marks, width) | extras)


def draw_svg(spec: dict[str, Any]) -> str:
    """A picture of any Vega-Lite specification. Nothing is fetched, so one whose data is at an address is refused."""
    try:
        return vl_convert.vegalite_to_svg(xml_safe(spec), allowed_base_urls=[])
    except ValueError as error:
        raise InputError(f"The chart cannot be drawn, so check that it holds its own data. {error}") from None


def as_png(shape: Shape, marks: list[Mark], **extras: Any) -> bytes:
    """The same picture as `as_svg`, as a PNG file at twice the size."""
    return vl_convert.svg_to_png(as_svg(shape, marks, **extras), scale=2)


def _with_data(shape: Shape, marks: list[Mark], width: int) -> dict[str, Any]:
    if shape.own_spec:
        return specification(shape)
    sized = {"width": width, "params": [{"name": "room", "value": width}]}
    return specification(shape) | sized | {"datasets": {DATASET: marks}}


def _layer(*roles: str) -> alt.Chart:
    layer: alt.Chart = alt.Chart().transform_filter(alt.FieldOneOfPredicate(field="role", oneOf=list(roles)))
    return layer


def _format(shape: Shape) -> Any:
    return "~%" if shape.chances else alt.Undefined


def _value_axis(shape: Shape, **more: Any) -> alt.Axis:
    return alt.Axis(title=shape.y_title or None, format=_format(shape), tickCount=5, **more)


def _number_axis(shape: Shape) -> alt.Axis:
    whole = {"format": ",d", "tickMinStep": 1} if shape.whole_x else {}
    return alt.Axis(title=shape.x_title, grid=False, labelOverlap=True, labelSeparation=8, **whole)  # type: ignore[arg-type]


def _colour(shape: Shape) -> alt.Color:
    own = dict(shape.colours)
    if own and len(shape.series) == 1 and shape.series[0] not in own and shape.text_x:
        return alt.Color("x:N", scale=alt.Scale(domain=list(own), range=list(own.values())), legend=None)
    colours = [own.get(name, usual) for name, usual in zip(shape.series, cycle(PALETTE))]
    return alt.Color("series:N", scale=alt.Scale(domain=list(shape.series), range=colours), legend=_legend(shape))


def _legend(shape: Shape) -> alt.Legend | None:
    if len(shape.series) < 2 and not shape.legend_title:
        return None
    entry = 40 + 6.5 * max(map(len, shape.series), default=0)
    columns = alt.ExprRef(f"max(1, floor((room - {130 if shape.text_x else 50}) / {entry}))")
    gap = 22 if "reference" in shape.roles else 8  # the line's label may stand above the plot
    return alt.Legend(title=shape.legend_title or None, columns=columns, symbolOpacity=1, offset=gap)


def _reference(shape: Shape, *, vertical: bool) -> list[alt.Chart]:
    """The layers of a dashed, labelled line at a value to compare with, such as a fair share of the wins."""
    if "reference" not in shape.roles:
        return []
    line, text = _layer("reference").mark_rule(color=INK, strokeDash=[5, 4], opacity=0.7), _layer("reference")
    if vertical:
        label = text.mark_text(color=INK, baseline="bottom", dy=-3).encode(x="y:Q", y=alt.value(0), text="label:N")
        return [line.encode(x="y:Q"), label]
    label = text.mark_text(color=INK, align="right", baseline="bottom", dx=-4, dy=-3)
    return [line.encode(y="y:Q"), label.encode(x=alt.value("width"), y="y:Q", text="label:N")]


def _vertical_bars(shape: Shape) -> list[alt.Chart]:
    x = alt.X("left:Q", axis=_number_axis(shape), scale=alt.Scale(zero=False, nice=False, padding=6))
    edges = {"x": x, "x2": "right:Q", "y": alt.Y("y:Q", axis=_value_axis(shape)), "y2": "start:Q", "tooltip": "tip:N"}
    colour = _colour(shape)
    # The outline keeps a bar visible when it is narrower than a pixel.
    outline = alt.Stroke("series:N", scale=colour["scale"], legend=None)
    layers = [_layer("value").mark_rect(strokeWidth=0.8).encode(color=colour, stroke=outline, **edges)]
    if "baseline" in shape.roles:
        layers.append(_layer("baseline").mark_rect(filled=False, color=INK, strokeWidth=1, opacity=0.6).encode(**edges))
    if "interval" in shape.roles and shape.kind == "bars":
        layers.append(_layer("value").mark_rule(color=INK, opacity=0.5).encode(x="x:Q", y="low:Q", y2="high:Q"))
    return layers


def _horizontal_bars(shape: Shape) -> list[alt.Chart]:
    names = alt.Axis(title=None, labelLimit=_LABEL_LIMIT, ticks=False, domain=False, labelPadding=8, labelOpacity=1)
    place: dict[str, Any] = {
        "y": alt.Y("x:N", sort=alt.EncodingSortField("order", op="min"), axis=names, scale=alt.Scale(paddingInner=0.25))
    }
    if shape.grouped:
        place["yOffset"] = alt.YOffset("series:N", scale=alt.Scale(domain=list(shape.series)))
    x = alt.X("y:Q", axis=_value_axis(shape, labelOverlap=True, labelSeparation=6), stack=None)
    span = {"x": x, "x2": "start:Q", "tooltip": "tip:N", **place}
    if shape.kind == "stacked":
        return [_layer("value", "baseline").mark_bar().encode(color=_colour(shape), **span)]
    layers = [_layer("value").mark_bar(cornerRadius=2).encode(color=_colour(shape), **span)]
    if "baseline" in shape.roles:
        layers.append(_layer("baseline").mark_bar(filled=False, color=INK, strokeWidth=1, opacity=0.7).encode(**span))
    if "interval" in shape.roles:
        layers.append(_layer("value").mark_rule(color=INK, strokeWidth=1.5).encode(x="low:Q", x2="high:Q", **place))
    return [
        *layers,
        _layer("value").mark_text(color=INK, align="left", dx=5).encode(x="end:Q", text="label:N", **place),
    ]


def _lines(shape: Shape) -> list[alt.Chart]:
    if shape.text_x:
        names = alt.Axis(title=shape.x_title, labelAngle=0, labelOverlap=True)
        x = alt.X("x:O", sort=alt.EncodingSortField("order", op="min"), axis=names)
    else:
        x = alt.X("x:Q", axis=_number_axis(shape), scale=alt.Scale(zero=False, nice=False, padding=8))
    y = alt.Y("y:Q", axis=_value_axis(shape), scale=alt.Scale(zero=False))
    common = {"x": x, "color": _colour(shape)}
    layers = []
    if "band" in shape.roles:
        layers.append(_layer("band").mark_area(opacity=0.2).encode(y="from:Q", y2="to:Q", detail="band:N", **common))
    elif "interval" in shape.roles:
        layers.append(_layer("value").mark_area(opacity=0.18).encode(y="low:Q", y2="high:Q", **common))
    if "baseline" in shape.roles:
        ghost = _layer("baseline").mark_line(strokeDash=[4, 3], strokeWidth=1.5, opacity=0.8)
        layers.append(ghost.encode(y=y, **common))
    # Shapes tell the series apart without colour. On a dense line most points only carry a tooltip.
    shapes = alt.Scale(domain=list(shape.series), range=list(SHAPES))
    points = _layer("value").mark_point(filled=True, size=60)
    opacity = alt.when("datum.hidden").then(alt.value(0)).otherwise(alt.value(1))
    marker = alt.Shape("series:N", scale=shapes, legend=_legend(shape))
    return [
        *layers,
        _layer("value").mark_line(strokeWidth=2.5).encode(y=y, **common),
        points.encode(y=y, tooltip="tip:N", shape=marker, opacity=opacity, **common),
    ]


def _heat(shape: Shape) -> list[alt.Chart]:
    horizontal: dict[str, Any] = {"labelAngle": 0, "labelOverlap": True, "labelSeparation": 12}
    slanted: dict[str, Any] = {"labelAngle": alt.ExprRef("room < 700 ? -35 : 0")}
    across = alt.Axis(title=shape.x_title, domain=False, **(slanted if shape.text_x else horizontal))
    down = alt.Axis(title=shape.y_title, labelOverlap=True, labelLimit=_LABEL_LIMIT, domain=False)
    place = {
        "x": alt.X("x:O", sort=alt.EncodingSortField("order", op="min"), axis=across, scale=alt.Scale(padding=0.04)),
        "y": alt.Y("y:O", sort=alt.EncodingSortField("row", op="min"), axis=down, scale=alt.Scale(padding=0.04)),
        "tooltip": "tip:N",
    }
    if shape.series:
        layers = [_layer("value").mark_rect().encode(color=_colour(shape), **place)]
    else:
        legend = alt.Legend(title=shape.legend_title, format=_format(shape), gradientLength=200)
        shade = alt.Color("shade:Q", scale=alt.Scale(scheme=HEAT_SCHEME), legend=legend)  # type: ignore[arg-type]
        ink = alt.when("datum.light").then(alt.value("black")).otherwise(alt.value("white"))
        layers = [
            _layer("value").mark_rect().encode(color=shade, **place),
            _layer("value").mark_text(fontSize=10).encode(text="label:N", color=ink, **place),
        ]
    if "baseline" in shape.roles:
        layers.append(_layer("baseline").mark_rect(filled=False, color=INK, strokeWidth=1.5).encode(**place))
    return layers
