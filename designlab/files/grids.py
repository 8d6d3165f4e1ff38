"""A sheet as a grid of text, before anything is known of what its columns mean, and the grids in a text file."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

MAX_BYTES = 10_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 500

_MARKDOWN_RULE = r"(?m)^(?=.*\|)(?=.*-)[ |:+-]+$"
"""The line under the headings of a Markdown table."""


@dataclass
class Grid:
    """One sheet of a workbook, or one way to split a text file into cells."""

    tab: str = ""
    """The name of the sheet, in a workbook."""
    hidden: bool = False
    hidden_rows: set[int] = field(default_factory=set)
    merges: list[tuple[range, int]] = field(default_factory=list)
    """Each merged cell's rows, by the numbers that a spreadsheet shows, and its first column, counted from 0."""
    fault: str = ""
    """Why the rows stop short. It is an error only if this grid turns out to be the one to read."""
    rows: dict[int, list[str]] = field(default_factory=dict)
    """The rows that hold anything, by the number that a spreadsheet shows beside them."""
    forms: dict[int, str] = field(default_factory=dict)
    """In a list with no headings, the form of each row, named by an example such as "4x Guard". See `typed_lists`."""

    def add(self, number: int, cells: Mapping[int, object], *, hidden: bool = False, width: int = 0) -> None:
        """Take a row's cells, by their columns from 0, unless they are all blank or a limit has been passed."""
        texts = {column: text for column, cell in cells.items() if cell != "" and (text := cell_text(cell))}
        if self.fault or not texts:
            return
        if len(self.rows) >= MAX_ROWS or max(texts) >= MAX_COLUMNS:
            self.fault = f"row {number}: It cannot have more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns."
        self.rows[number] = [texts.get(column, "") for column in range(min(MAX_COLUMNS, width or max(texts) + 1))]
        if hidden:
            self.hidden_rows.add(number)

    def fill(self, rows: Iterable[Sequence[object]]) -> "Grid":
        """Take these rows, numbered from 1, as far as the limits allow. Returns the grid itself."""
        number = 0
        try:
            for number, row in enumerate(rows, 1):
                self.add(number, dict(enumerate(row)))
                if self.fault:
                    break
        except csv.Error:
            self.fault = f"row {number + 1}: A cell starts with a quotation mark but does not end with one."
        return self


def split_text(text: str) -> list[Grid]:
    """The text as each separator in it would split it. The headings will show which grid is right."""
    if re.search(_MARKDOWN_RULE, text):
        text = re.sub(rf"{_MARKDOWN_RULE}|\*\*|`", "", text)
    grids = [  # strictly, because a quotation mark left open would swallow the rows below it
        Grid().fill(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
        for separator in [each for each in ",;\t|" if each in text] or ","
    ]
    unquoted = (line.split("\t") for line in text.split("\n"))  # as many programs write tab-separated text
    return [*grids, Grid().fill(unquoted)] if "\t" in text else grids


def cell_text(cell: object) -> str:
    """A cell's value as a spreadsheet shows it, without invisible marks and with single plain spaces."""
    if isinstance(cell, timedelta):
        seconds = round(cell.total_seconds())
        return f"{seconds // 3600}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return " ".join(re.sub("[\0\xad\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split())
