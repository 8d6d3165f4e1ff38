"""Finding the table in a designer's spreadsheet: its sheet, its headings and the rows that count."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice, zip_longest
from os import PathLike

from designlab.errors import InputError, as_path
from designlab.files.grids import MAX_BYTES, Grid, Unreadable, read_grids
from designlab.files.incoming import located, read_bytes
from designlab.files.spelling import key, look_up
from designlab.model.words import listing

MAX_TITLE_ROWS = 50
_TOTAL = re.compile(r"(sub|grand|deck)?(totals?|sum)((of)?cards|count|indeck)?[:=]?(\d+(cards)?)?")


@dataclass(frozen=True)
class Layout:
    """The table to look for."""

    columns: Mapping[str, Sequence[str]]
    """Each field, with the other headings that it may go by."""
    needs: Sequence[Collection[str]]
    """The headings must hold all the fields of one of these."""
    wanted: str
    """`needs` in words, to complete "No row of headings has ..."."""
    first_wins: Collection[str] = ()
    """Fields that take the earliest of their headings if several are there; for the others that is an error."""
    familiar: Collection[str] = ()
    """Cells that tell the right sheet of a workbook from the others."""


@dataclass(frozen=True)
class Line:
    """One row below the headings."""

    number: int
    cells: Mapping[str, str]
    """By field, without the blank ones."""
    others: Mapping[str, str]
    """The cells of the columns that are not used, by heading."""
    is_total: bool


@dataclass
class Table:
    source: str
    """The file's name, and the sheet's if it has several."""
    headings: dict[str, str]
    """By field, as the designer wrote them."""
    title: str
    """Whatever stands above the headings."""
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was read and what was not, in sentences."""

    def where(self, line: Line) -> str:
        return f"{self.source}, row {line.number}"

    def readable(self, line: Line) -> Mapping[str, str]:
        """The line's cells, if the value of each is known."""
        for name, cell in line.cells.items():
            if isinstance(cell, Unreadable):
                raise InputError(f"The cell under {self.headings[name]!r} {cell}")
        return line.cells

    def note_rows(self, what: str, numbers: Sequence[int]) -> None:
        if numbers:
            self.notes.append(f"{what}: {row_list(numbers)}.")


def row_list(numbers: Sequence[int]) -> str:
    """
    >>> row_list([4]), row_list(range(2, 12))
    ('row 4', 'rows 2, 3, 4, 5, 6 and 5 more')
    """
    shown = numbers if len(numbers) <= 6 else [*map(str, numbers[:5]), f"{len(numbers) - 5:,} more"]
    return f"row{'s' * (len(numbers) > 1)} {listing(shown)}"


def read_table(path: str | PathLike[str], layout: Layout) -> Table:
    """The one table with this layout in a CSV, TSV or XLSX file. Its content says which, not its name."""
    path = as_path(path)
    content = read_bytes(path, MAX_BYTES)
    with located(path.name):
        grids = read_grids(content)
        grid, header = _choose(grids, layout)
    other_tabs = [repr(other.tab) + " (hidden)" * other.hidden for other in grids if other.tab != grid.tab]
    source = f"{path.name}, sheet {grid.tab!r}" if other_tabs else path.name
    if grid.fault:
        raise InputError(f"{source}, {grid.fault}")
    headings = grid.rows[header]
    with located(f"{source}, row {header}"):
        places = _places(headings, layout)
    title = " ".join(cell for number, cells in grid.rows.items() if number < header for cell in cells if cell)
    table = Table(source, {name: headings[place] for name, place in places.items()}, title)
    table.notes.append(f"{source} was read as {grid.form}, with the headings in row {header}.")
    if other_tabs:
        table.notes.append(f"Sheets not read: {listing(other_tabs)}.")
    _note_columns(table, [h for place, h in enumerate(headings) if h and place not in places.values()], layout)
    _add_lines(table, grid, header, places)
    return table


def _fields_by_heading(layout: Layout) -> dict[str, str]:
    others = {key(heading): name for name, headings in layout.columns.items() for heading in headings}
    return others | {key(name): name for name in layout.columns}


def _field(heading: str, by_heading: Mapping[str, str]) -> str | None:
    """Decoration such as "Count:" or "*Name" is not part of a heading."""
    return by_heading.get(key(heading.strip("*:.# ")))


def _header(grid: Grid, layout: Layout) -> tuple[int, int] | None:
    """(how many fields it names, its number) for the row of headings.

    That is the first row that names two fields, since a title such as "Card" may name one.
    """
    by_heading, found = _fields_by_heading(layout), []
    for number, cells in islice(grid.rows.items(), MAX_TITLE_ROWS):
        named = {_field(cell, by_heading) for cell in cells} - {None}
        if named and any(named.issuperset(needed) for needed in layout.needs):
            found.append((len(named), number))
    return max(found, key=lambda row: min(row[0], 2), default=None)


def _choose(grids: Sequence[Grid], layout: Layout) -> tuple[Grid, int]:
    found = [(grid, header) for grid in grids if (header := _header(grid, layout))]
    visible = [(grid, header) for grid, header in found if not grid.hidden]
    if not visible:
        raise _nothing_found(grids, [grid.tab for grid, _ in found], layout)
    if len(visible) > 1 and visible[0][0].tab:
        visible = [pair for pair in visible if _is_familiar(pair[0], layout)] or visible
        if len(visible) > 1:
            tabs = listing(repr(grid.tab) for grid, _ in visible)
            raise InputError(f"The sheets {tabs} could each be the one to read. Hide or delete all but one.")
    grid, (_, number) = max(visible, key=lambda pair: pair[1][0])
    return grid, number


def _is_familiar(grid: Grid, layout: Layout) -> bool:
    familiar = {key(name): name for name in layout.familiar}
    return any(look_up(cell, familiar) for cells in grid.rows.values() for cell in cells)


def _nothing_found(grids: Sequence[Grid], hidden: Sequence[str], layout: Layout) -> InputError:
    if hidden:
        return InputError(f"The sheet to read, {hidden[0]!r}, is hidden. Unhide it.")
    firsts = [next(iter(grid.rows.values())) for grid in grids if grid.rows]
    if not firsts:
        return InputError(next((f"In {grid.fault}" for grid in grids if grid.fault), "It is empty."))
    first = [cell for cell in max(firsts, key=len) if cell]
    hints = "".join(_correction(cell, layout.columns, layout) for cell in first[:20])
    return InputError(f"No row of headings has {layout.wanted}. The first row is {', '.join(first)[:80]!r}.{hints}")


def _correction(heading: str, missing: Collection[str], layout: Layout) -> str:
    spellings = {key(each): each for name in missing for each in (name, *layout.columns[name])}
    close = get_close_matches(key(heading), spellings, n=1, cutoff=0.75)
    return f" For {heading!r}, did you mean {spellings[close[0]]!r}?" if close and close[0] != key(heading) else ""


def _places(headings: Sequence[str], layout: Layout) -> dict[str, int]:
    by_heading, places = _fields_by_heading(layout), {}
    for name, others in layout.columns.items():
        found = [place for place, heading in enumerate(headings) if _field(heading, by_heading) == name]
        if name in layout.first_wins:
            ranked = ([p for p in found if _field(headings[p], {key(each): name})] for each in (name, *others))
            found = next(filter(None, ranked), [])
        if len(found) > 1:
            rivals = listing(repr(headings[place]) for place in found)
            raise InputError(f"The columns {rivals} could each be the {name}. Rename or delete all but one.")
        if found:
            places[name] = found[0]
    return places


def _note_columns(table: Table, ignored: Sequence[str], layout: Layout) -> None:
    used = [repr(h) if key(h) == key(name) else f"{h!r} as the {name}" for name, h in table.headings.items()]
    table.notes.append(f"Columns used: {listing(used)}.")
    if ignored:
        missing = [name for name in layout.columns if name not in table.headings]
        hints = "".join(_correction(heading, missing, layout) for heading in ignored)
        table.notes.append(f"Columns ignored: {listing(map(repr, ignored))}.{hints}")


def _add_lines(table: Table, grid: Grid, header: int, places: Mapping[str, int]) -> None:
    headings, used = grid.rows[header], set(places.values())
    below = {number: cells for number, cells in grid.rows.items() if number > header}
    repeats = [number for number, cells in below.items() if cells == headings]
    remarks = []
    for number, row in below.items():
        cells = {name: row[place] for name, place in places.items() if place < len(row) and row[place]}
        others = {h: cell for p, (h, cell) in enumerate(zip_longest(headings, row)) if h and cell and p not in used}
        if not grid.tab and any(row[len(headings) :]) and len(headings) - 1 in used:
            raise InputError(
                f"{table.source}, row {number}: It has more cells than there are headings. "
                "Put quotation marks round any cell with the separator in it."
            )
        if not cells:
            remarks.append(number)
        elif row != headings:
            is_total = bool(_TOTAL.fullmatch(key(next(filter(None, row))))) or _is_named_total(cells)
            table.lines.append(Line(number, cells, others, is_total))
    table.note_rows("Skipped above the headings", [number for number in grid.rows if number < header])
    table.note_rows("Skipped as repeated headings", repeats)
    table.note_rows("Skipped, with nothing in the columns used", remarks)
    table.note_rows("Hidden, but read like any other", [n for n in below if n in grid.hidden_rows])


def _is_named_total(cells: Mapping[str, str]) -> bool:
    return bool(_TOTAL.fullmatch(key(next(iter(cells.values())))))
