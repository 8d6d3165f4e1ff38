"""An answer's chart as a list of marks: records with fixed field names, so that users' text is only ever data."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from designlab.errors import InputError, unknown
from designlab.model import Answer, Chart, Estimate
from designlab.model.answer import Cell, Row

Mark = dict[str, Any]
"""One bar, point, cell or line. Its "role" is "value", "baseline", "band" or "reference"."""
MOST_LABELS, MOST_POINTS, MOST_CELL_LABELS = 24, 25, 150
"""Past these, bars lose their labels, lines most of their points, and the cells of a heat map their labels."""


class Plot:
    """An answer's chart as `marks`, with any baseline's among them. A designer's own Altair chart has none.

    Its specification depends only on its other attributes. While they stay the same, only the marks are swapped.
    """

    grouped = False

    def __init__(self, answer: Answer, baseline: Answer | None = None) -> None:
        self.chart = chart = answer.chart
        self.marks: list[Mark] = []
        if chart.spec:
            return
        rows, columns = _rows(answer), _y_columns(chart)
        measured = (chart.series or "") if chart.kind == "heat" else columns[0]
        self.y_title = chart.y_title or (columns[0] if len(columns) == 1 else "")
        self.text_x = any(isinstance(row.get(chart.x), str) for row in rows)
        self.whole_x = all(isinstance(row.get(chart.x), int) for row in rows)
        self.chances = any(answer.is_chance(measured, row) for row in rows[:1])
        self.marks = _cells(answer, baseline) if chart.kind == "heat" else self._bars_or_lines(answer, baseline)
        self.series = list(dict.fromkeys(mark["series"] for mark in self.marks if "series" in mark))
        self.roles = {mark["role"] for mark in self.marks} | {"interval" for mark in self.marks if "low" in mark}

    def _bars_or_lines(self, answer: Answer, baseline: Answer | None) -> list[Mark]:
        chart, marks = self.chart, list(_points(answer, "value", self.text_x))
        if baseline and baseline.chart.kind == chart.kind:
            marks += _points(baseline, "baseline", self.text_x)
        if chart.kind == "lines":
            _hide_crowded_points(marks)
        self.grouped = chart.kind == "bars" and _needs_grouping(marks)
        _arrange(marks, chart.kind, self.text_x, self.grouped)
        marks += _bands(answer)
        if chart.reference:
            _move_labels_off_line(marks, float(chart.reference[1]))
            marks.append({"role": "reference", "y": float(chart.reference[1]), "label": chart.reference[0]})
        return marks


def _y_columns(chart: Chart) -> tuple[str, ...]:
    return (chart.y,) if isinstance(chart.y, str) else chart.y


def _rows(answer: Answer) -> Sequence[Row]:
    """The rows to draw. A chart that names a column which they lack is refused."""
    chart, rows = answer.chart, answer.drawn
    columns = dict.fromkeys(column for row in rows for column in row)
    for name in (chart.x, *_y_columns(chart), chart.series):
        if rows and name is not None and name not in columns:
            raise InputError(f"The chart cannot be drawn. {unknown('column', name, columns)}")
    return rows


def _json_value(value: Cell) -> str | float | None:
    return value if value is None or isinstance(value, str | int) else float(f"{float(value):.6g}")


def _tooltip(answer: Answer, row: Row, *columns: str | None) -> str:
    shown = dict.fromkeys(filter(None, columns))
    return "\n".join(f"{column}: {answer.in_full(column, row[column], row)}" for column in shown)


def _points(answer: Answer, role: str, text_x: bool) -> Iterator[Mark]:
    """A mark with this role for each number that the chart draws."""
    chart = answer.chart
    columns, heading = _y_columns(chart), "Baseline\n" if role == "baseline" else ""
    for row in _rows(answer):
        for column in columns:
            value = row.get(column)
            if value is None or isinstance(value, str):
                continue
            names = [str(row[chart.series])] if chart.series else []
            mark = {
                "role": role,
                "x": answer.text(chart.x, row[chart.x]) if text_x else _json_value(row[chart.x]),
                "y": _json_value(value),
                "series": ", ".join(names if names and len(columns) == 1 else [*names, column]),
                "tip": heading + _tooltip(answer, row, chart.x, chart.series, column),
            }
            if isinstance(value, Estimate) and role == "value":
                mark |= {"low": _json_value(value.low), "high": _json_value(value.high)}
            if text_x:
                mark["label"] = answer.text(column, value, row)
            yield mark


def _needs_grouping(marks: list[Mark]) -> bool:
    """Whether bars must stand side by side. Where each place has one series, colour alone tells them apart."""
    return len({(mark["x"], mark["series"]) for mark in marks}) > len({mark["x"] for mark in marks})


def _hide_crowded_points(marks: list[Mark]) -> None:
    places = {x: place for place, x in enumerate(dict.fromkeys(mark["x"] for mark in marks))}
    if len(places) > MOST_POINTS:
        for mark in marks:
            if places[mark["x"]] % (len(places) // 8):
                mark["hidden"] = 1


def _arrange(marks: list[Mark], kind: str, text_x: bool, grouped: bool) -> None:
    """Give each mark its place: its order among text, its edges as an upright bar, its start in a stack."""
    series = list(dict.fromkeys(mark["series"] for mark in marks))
    if text_x:
        for mark in marks:
            if kind == "stacked" and mark["role"] == "baseline":
                mark["x"] += " (baseline)"
        order = {x: place for place, x in enumerate(dict.fromkeys(mark["x"] for mark in marks))}
        for mark in marks:
            mark["order"] = order[mark["x"]]
            mark["end"] = max(0, mark["y"], mark.get("high", 0))
            if len(order) * (len(series) if grouped or kind == "stacked" else 1) > MOST_LABELS:
                mark["label"] = ""
    elif kind != "lines":
        room = 0.84 * min((b - a for a, b in pairwise(sorted({mark["x"] for mark in marks}))), default=1)
        width = room / (len(series) if grouped else 1)
        for mark in marks:
            left = mark["x"] - room / 2 + (width * series.index(mark["series"]) if grouped else 0)
            mark |= {"left": round(left, 4), "x": round(left + width / 2, 4), "right": round(left + width, 4)}
    heights: dict[tuple[object, str], float] = {}
    for mark in marks if kind != "lines" else ():
        stack = (mark["x"], mark["role"])
        mark["start"] = heights.get(stack, 0) if kind == "stacked" else 0
        mark["y"] = heights[stack] = round(mark["start"] + mark["y"], 12)


def _move_labels_off_line(marks: list[Mark], line: float) -> None:
    """A bar's label goes beyond the reference line, where it would otherwise be struck through."""
    longest = max([line, *(mark.get("end", 0) for mark in marks)])
    for mark in marks:
        if "end" in mark and line - 0.15 * longest < mark["end"] < line:
            mark["end"] = line


def _bands(answer: Answer) -> Iterator[Mark]:
    chart = answer.chart
    own = _y_columns(chart)[0]
    for band, (low, high) in enumerate(chart.bands):
        for row in _rows(answer):
            edges = {"from": _json_value(row.get(low)), "to": _json_value(row.get(high))}
            series = str(row[chart.series]) if chart.series else own
            yield {"role": "band", "band": band, "x": _json_value(row[chart.x]), "series": series, **edges}


def _cells(answer: Answer, baseline: Answer | None) -> list[Mark]:
    """A heat map. Cells that differ from the baseline are outlined."""
    chart = answer.chart
    x, y, shade = chart.x, str(chart.y), chart.series
    if shade is None:
        raise InputError("A heat map needs a `series` column to colour its cells by.")
    rows = [row for row in _rows(answer) if row.get(shade) is not None]
    before = {(row.get(x), row.get(y)): row.get(shade) for row in _rows(baseline)} if baseline else {}
    across, down = _places(rows, x, descending=False), _places(rows, y, descending=True)
    numbers = [float(value) for row in rows if not isinstance(value := row[shade], str | None)]
    middle = (min(numbers, default=0) + max(numbers, default=0)) / 2
    marks = []
    for row in rows:
        value, text = row[shade], answer.text(shade, row[shade])
        mark: Mark = {"role": "value", "tip": _tooltip(answer, row, x, y, shade)}
        mark |= {"x": answer.text(x, row[x]), "order": across[row[x]], "y": answer.text(y, row[y]), "row": down[row[y]]}
        if isinstance(value, str | None):
            mark["series"] = value
        else:
            fits = len(rows) <= MOST_CELL_LABELS and len(across) <= 11
            mark |= {"shade": _json_value(value), "light": float(value) > middle, "label": text if fits else ""}
        marks.append(mark)
        if (old := answer.text(shade, before.get((row[x], row[y]), value))) != text:
            mark["tip"] += f"\nBaseline: {old}"
            marks.append({**mark, "role": "baseline"})
    return marks


def _places(rows: Sequence[Row], column: str, *, descending: bool) -> dict[Cell, int]:
    """Text keeps the order of the rows; numbers are sorted."""
    values: list[Any] = list(dict.fromkeys(row[column] for row in rows))
    if not any(isinstance(value, str) for value in values):
        values.sort(reverse=descending)
    return {value: place for place, value in enumerate(values)}
