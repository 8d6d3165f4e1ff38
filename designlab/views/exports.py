"""An answer as a file: its table as CSV, XLSX or JSON, and its chart as PNG or SVG."""

import csv
import io
import json
import re
from collections.abc import Sequence
from fractions import Fraction
from textwrap import wrap
from typing import Any

import vl_convert

from designlab.model import Answer, Estimate
from designlab.model.answer import Cell
from designlab.session.request import Result
from designlab.views import charts, display
from designlab.views.markup import xml_safe

KINDS = ("csv", "xlsx", "json", "png", "svg")


def export(title: str, result: Result, kind: str) -> bytes:
    """The result as the bytes of a file, whose `kind` is one of `KINDS`. It states its question and assumptions."""
    if kind == "csv":
        notes = [f"{heading}: {text}" for heading, text in _about(title, result)]
        # Excel reads a CSV file as UTF-8 only if it starts with a byte order mark.
        return as_csv(result.answer, notes).encode("utf-8-sig", "replace")
    if kind == "json":
        return as_json(title, result).encode()
    return _as_xlsx(title, result) if kind == "xlsx" else _picture(title, result, kind)


def as_csv(answer: Answer, notes: Sequence[str] = ()) -> str:
    """The answer's table as CSV, with any notes in a last column called About.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    out, lines = io.StringIO(), _grid(answer) or [[]]
    for line, note in zip(lines, ["About", " · ".join(notes), *[""] * len(lines)] if notes else (), strict=False):
        line.append(note)
    csv.writer(out, lineterminator="\n").writerows(
        ["'" + cell if isinstance(cell, str) and re.match(r"[\t\r]|\s*[=+\-@]", cell) else cell for cell in line]
        for line in lines
    )
    return out.getvalue()


def as_json(title: str, result: Result) -> str:
    """The whole answer as JSON. An estimate has its interval, and an exact number its fraction."""

    def cell(value: Cell) -> Any:
        if isinstance(value, Estimate):
            return {"value": float(value), "low": value.low, "high": value.high}
        return {"value": float(value), "exact": str(value)} if isinstance(value, Fraction) else value

    answer = result.answer
    document = {
        "question": title,
        "headline": answer.headline,
        "notice": answer.notice,
        "method": vars(answer.method),
        "metrics": {name: cell(value) for name, value in answer.metrics.items()},
        "settings": result.position,
        "changed_rules": [{"rule": rule, "usually": usual, "now": now} for rule, usual, now in result.changed],
        "assumptions": answer.assumptions,
        "strategies": answer.strategies,
        "table": [{name: cell(value) for name, value in row.items()} for row in answer.rows],
    }
    return json.dumps(document, indent=2)


def _grid(answer: Answer) -> list[list[Any]]:
    """The table in plain numbers, then columns for intervals and exact fractions.

    A fraction is written "1 ÷ 6", because a spreadsheet would take 1/6 for a date.
    """
    plain, extra = [], []
    for name in answer.columns:
        values = [row.get(name) for row in answer.rows]
        plain.append([name, *(float(v) if isinstance(v, Fraction | Estimate) else v for v in values)])
        if any(isinstance(value, Estimate) for value in values):
            extra += [[f"{name} (95% {end})", *(getattr(v, end, None) for v in values)] for end in ("low", "high")]
        if any(isinstance(value, Fraction) for value in values):
            exact = (str(v).replace("/", " ÷ ").replace("-", "−") if isinstance(v, Fraction) else None for v in values)
            extra.append([f"{name} (exact)", *exact])
    return [list(line) for line in zip(*plain, *extra, strict=True)]


def _about(title: str, result: Result) -> list[tuple[str, str]]:
    """What a table needs beside it to be understood alone, as (heading, text)."""
    answer = result.answer
    notice = [("Note", answer.notice)] if answer.notice else []
    return [("Question", title), ("Answer", answer.headline), ("Method", str(answer.method)), *notice, *result.basis]


def _as_xlsx(title: str, result: Result) -> bytes:
    """A workbook with the sheets Table and About."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    answer = result.answer
    book = Workbook()
    book.remove(book.worksheets[0])
    for name, lines in (("Table", _grid(answer)), ("About", _about(title, result))):
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(xml_safe(line))
        for column in sheet.columns:
            column[0].font = Font(bold=True)
            longest = max(len(cell.value) if isinstance(cell.value, str) else 8 for cell in column)
            sheet.column_dimensions[column[0].column_letter].width = min(longest + 3, 90)
            for cell in column:
                if isinstance(cell.value, str):
                    cell.data_type = "s"  # text, even if it starts with "="
    for row, cells in zip(answer.rows, book["Table"].iter_rows(min_row=2), strict=False):
        for name, cell in zip(answer.columns, cells, strict=False):
            if answer.is_chance(name, row):
                cell.number_format = "0.00%"
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _picture(title: str, result: Result, kind: str) -> bytes:
    """The chart as "png" or "svg", under its headline, method and assumptions."""
    answer = result.answer
    basis = [str(answer.method), *(f"{heading}: {text}" for heading, text in result.basis)]
    paragraphs = (answer.headline, answer.notice, result.comparison.sentence if result.comparison else "")
    lines = [line for text in (*paragraphs, " · ".join(basis)) for line in wrap(text, 100)]
    heading = {"text": title, "subtitle": lines, "anchor": "start", "fontSize": 16, "offset": 14}
    svg = charts.as_svg(display.plot_of(result), title=heading, background="white", padding=16)
    return vl_convert.svg_to_png(svg, scale=2) if kind == "png" else svg.encode()
