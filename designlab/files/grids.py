"""A spreadsheet file as grids of text, before anything is known of what its columns mean."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from designlab.errors import InputError
from designlab.files.incoming import decode, megabytes, tidy

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 20_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 500

_SEPARATORS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SAVE_AGAIN = "Save it as XLSX or CSV."


class Unreadable(str):
    """A cell whose value is not known. Its text says why, and it matters only in a column that is used."""


@dataclass
class Grid:
    """The rows that hold anything, by the number that a spreadsheet shows beside them."""

    form: str
    rows: dict[int, list[str]] = field(default_factory=dict)
    tab: str = ""
    """The name of the sheet, in a workbook."""
    hidden: bool = False
    hidden_rows: frozenset[int] = frozenset()
    fault: str = ""
    """Why the rows stop short, starting with the row."""

    def add(self, number: int, cells: list[str]) -> None:
        if not any(cells):
            return
        if len(self.rows) == MAX_ROWS:
            raise InputError(f"It has more than {MAX_ROWS:,} rows, which is the limit.")
        if any(cells[MAX_COLUMNS:]):
            raise InputError(f"Row {number} has more than {MAX_COLUMNS} columns, which is the limit.")
        self.rows[number] = cells[:MAX_COLUMNS]


def read_grids(content: bytes) -> list[Grid]:
    """Each sheet of a workbook, or the text as each likely separator would split it."""
    if content.startswith(_OLD_OFFICE):
        raise InputError(f"It is an old XLS workbook, or has a password. {_SAVE_AGAIN}")
    return _workbook(content) if content.startswith(_ZIP) else _text(content)


def _text(content: bytes) -> list[Grid]:
    text, encoding = decode(content)
    text = re.sub(r"(?m)^```\w*$", "", text)  # pasted with its code fence
    if text.count("\n") > 10 * MAX_ROWS:
        raise InputError(f"It has more than {MAX_ROWS:,} rows, which is the limit.")
    grids = []
    for separator in [each for each in _SEPARATORS if each in text] or [","]:
        form = f"{encoding} text, separated by {_SEPARATORS[separator]}"
        grid = _split(text, form, delimiter=separator)
        if grid.fault and separator == "\t":  # many programs write tab-separated text with no quoting at all
            grid = _split(text, form, delimiter=separator, quoting=csv.QUOTE_NONE)
        grids.append(grid)
    return grids


def _split(text: str, form: str, **dialect: Any) -> Grid:
    """Strictly, because a quotation mark left open would swallow the rows below it."""
    grid, number = Grid(form), 0
    try:
        for number, cells in enumerate(csv.reader(io.StringIO(text), skipinitialspace=True, strict=True, **dialect), 1):
            grid.add(number, [tidy(cell) for cell in cells])
    except csv.Error:
        grid.fault = (
            f"row {number + 1}: A cell starts with a quotation mark but does not end with one, or is far too long. "
            'A quotation mark inside a quoted cell is written twice: "".'
        )
    return grid


def _workbook(content: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive, warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles and extensions that it drops
            size = sum(part.file_size for part in archive.infolist() if "/media/" not in part.filename)
            if size > MAX_UNPACKED_BYTES:
                raise InputError(f"It unpacks to {megabytes(size)}, and the limit is {megabytes(MAX_UNPACKED_BYTES)}.")
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(f"It is not an XLSX workbook. {_SAVE_AGAIN}")
            never_calculated = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
            stored, typed = (
                load_workbook(io.BytesIO(content), read_only=True, data_only=values, keep_links=False).worksheets
                for values in (True, False)
            )
            return [
                _tab(values, formulas, archive.read(values._worksheet_path), never_calculated)
                for values, formulas in zip(stored, typed, strict=True)
            ]
    except InputError:
        raise
    except Exception:  # a damaged workbook fails in zipfile, zlib, the XML parser or openpyxl, each in its own way
        raise InputError(f"It is a damaged workbook. {_SAVE_AGAIN}") from None


def _tab(stored: Any, typed: Any, xml: bytes, never_calculated: bool) -> Grid:
    """openpyxl's streaming reader leaves out hidden rows and merged cells, so those come from the XML."""
    grid = Grid("an XLSX workbook", tab=stored.title, hidden=stored.sheet_state != "visible")
    stored.reset_dimensions()  # the size that a sheet claims is often wrong
    typed.reset_dimensions()
    for number, (values, formulas) in enumerate(zip(stored.rows, typed.rows, strict=True), 1):
        grid.add(number, [_cell(*pair, never_calculated) for pair in zip(values, formulas, strict=True)])
    hidden = re.findall(rb'<(?:\w+:)?row (?=[^>]*hidden="(?:1|true)")[^>]*?\br="(\d+)"', xml)
    grid.hidden_rows = frozenset(map(int, hidden))
    for number, column in _merged_downwards(xml, grid.rows):
        cells = grid.rows[number]
        cells += [""] * (column + 1 - len(cells))
        cells[column] = Unreadable("is merged with the cell above. Give each row its own value.")
    return grid


def _cell(stored: Any, typed: Any, never_calculated: bool) -> str:
    value = stored.value
    missing = (value is None and stored.data_type != "str") or (value == 0 and never_calculated)
    if typed.data_type == "f" and missing:
        return Unreadable("is a formula with no stored value. Open the file in a spreadsheet program and save it.")
    if isinstance(value, float):
        return f"{value:.15g}" if value % 1 else f"{value:.0f}"  # 15 digits, as a spreadsheet shows it
    return "" if value is None else tidy(str(value))


def _merged_downwards(xml: bytes, rows: Iterable[int]) -> Iterator[tuple[int, int]]:
    """(row, column) of each cell that looks filled only because it is merged with one above."""
    from openpyxl.utils import range_boundaries

    filled = set(rows)
    for reference in re.findall(rb'mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"', xml):
        left, top, _, bottom = range_boundaries(reference.decode())
        if left <= MAX_COLUMNS:
            yield from ((number, left - 1) for number in filled.intersection(range(top + 1, bottom + 1)))
