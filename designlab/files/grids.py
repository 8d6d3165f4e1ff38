"""A sheet as a grid of text, before anything is known of what its columns mean, and the grids in a text file."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_BYTES = 10_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 500

_LIST_LINES = (
    re.compile(r"(?:[-*•] )?(?P<count>\d+)(?: ?[xX×] | ?×| )(?!of )(?P<name>\S.*)"),
    re.compile(r"(?:[-*•] )?(?P<name>.+?)(?: [xX×] ?| ?[:=] ?)(?P<count>\d+)"),
)


class Merge(NamedTuple):
    """A cell that is merged down over several rows."""

    rows: range
    """By the numbers that a spreadsheet shows beside them."""
    column: int
    """Counted from 0."""


@dataclass
class Grid:
    """One sheet of a workbook, or one way to split a text file into cells."""

    tab: str = ""
    """The name of the sheet, in a workbook."""
    hidden: bool = False
    hidden_rows: Collection[int] = ()
    merges: Sequence[Merge] = ()
    fault: str = ""
    """Why the rows stop short. It is an error only if this grid turns out to be the one to read."""
    rows: dict[int, list[str]] = field(default_factory=dict)
    """The rows that hold anything, by the number that a spreadsheet shows beside them."""

    def fill(self, rows: Iterable[Sequence[object]]) -> "Grid":
        """Take these rows, numbered from 1, as far as the limits allow. Returns the grid itself."""
        number = 0
        try:
            for number, row in enumerate(rows, 1):
                if any(cells := [cell_text(cell) if cell != "" else "" for cell in row]):
                    self.rows[number] = cells[:MAX_COLUMNS]
                if len(self.rows) > MAX_ROWS or any(cells[MAX_COLUMNS:]):
                    self.fault = f"row {number}: It cannot have more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns."
                    break
        except csv.Error:
            self.fault = f"row {number + 1}: A cell starts with a quotation mark but does not end with one."
        return self


def split_text(text: str) -> list[Grid]:
    """The text as each separator in it would split it. The headings will show which grid is right."""
    grids = [  # strictly, because a quotation mark left open would swallow the rows below it
        Grid().fill(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
        for separator in [each for each in ",;\t|" if each in text] or ","
    ]
    unquoted = (line.split("\t") for line in text.split("\n"))  # as many programs write tab-separated text
    return [*grids, Grid().fill(unquoted)] if "\t" in text else grids


def deck_list(text: str) -> Grid | None:
    """Lines such as "4 Guard", "4x Guard" or "Guard x4" as a name and a count each; None if most are not like that.

    Passed over are comments, headings that end in a colon, and a title in the first line.

    >>> deck_list("Court\\n4 Guard\\n\\n# new\\nPriest x2").rows
    {2: ['Guard', '4'], 5: ['Priest', '2']}
    """
    typed = Grid().fill([line] for line in text.split("\n"))
    lines = {number: line for number, (line,) in typed.rows.items() if not re.match("#|//|.*:$", line)}
    grid, strange = Grid(fault=typed.fault), []
    for place, (number, line) in enumerate(lines.items()):
        found = next(filter(None, (form.fullmatch(line) for form in _LIST_LINES)), None)
        if found and not re.search(r"[,;] ?\d|\d ?[,;]", found["name"]):
            grid.rows[number] = [found["name"], found["count"]]
        elif place or found:
            strange.append(f"row {number}: {line[:40]!r} cannot be read. Give each card a line such as 4 Guard.")
    grid.fault = grid.fault or next(iter(strange), "")
    return grid if grid.rows and len(grid.rows) >= len(strange) else None


def cell_text(cell: object) -> str:
    """A cell's value as a spreadsheet shows it, without invisible marks and with single plain spaces."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return " ".join(re.sub("[\0\xad\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split())


def column_letters(column: int) -> str:
    """The letters that a spreadsheet shows above a column, which is counted from 0.

    >>> column_letters(2), column_letters(27)
    ('C', 'AB')
    """
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)
