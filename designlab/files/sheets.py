"""Finding the table in a designer's spreadsheet: its sheet, its headings and the rows that count.

A source is a path, with any choices after it: `cards.xlsx#sheet=Version 2#name=Title#count=Qty`.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import islice, pairwise, zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from designlab.errors import InputError, as_path, unknown
from designlab.files.grids import MAX_BYTES, Grid, read_grids
from designlab.files.incoming import located, read_bytes
from designlab.files.spelling import key, look_up
from designlab.words import listing

Source = str | PathLike[str]
MAX_TITLE_ROWS = 50
_SUMMARY = re.compile(r"(sub|grand|deck)?(totals?|sum|averages?|avg)((of)?cards|count|indeck)?[:=.]?(\d+(cards)?)?")


class NoTable(InputError):
    """The file has no table of the kind that was looked for."""


class Ambiguous(InputError):
    """The file can be read in several ways. `candidates` maps the label of each to the source that chooses it."""

    candidates: Mapping[str, str]

    @classmethod
    def between(cls, problem: str, source: Source, choice: str, options: Sequence[str]) -> "Ambiguous":
        endings = {f"{choice.capitalize()}: {option}": f"#{choice}={option}" for option in options}
        error = cls(f"{problem} To choose, add {listing(endings.values(), 'or')} to the file's name.")
        error.candidates = {label: f"{source}{ending}" for label, ending in endings.items()}
        return error


class _NoNames(NoTable, Ambiguous):
    """No heading is known as the name, so any might be."""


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
    """Fields that take the earliest of their headings if several are there; for the others that is ambiguous."""
    familiar: Collection[str] = ()
    """Cells that tell the right sheet of a workbook from the others."""


class Line(NamedTuple):
    """One row below the headings."""

    number: int
    cells: dict[str, str]
    """By field, without the blank ones."""
    others: dict[str, str]
    """The cells of the columns that are not used, by heading."""
    is_total: bool
    """It is labelled as a total or an average."""


@dataclass
class SheetTable:
    source: str
    """The file's name, and the sheet's if it has several."""
    headings: dict[str, str]
    """By field, as the designer wrote them."""
    title: str
    """Whatever stands above the headings."""
    about: list[str]
    """Where the table was found, in sentences."""
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was assumed in reading it."""

    def where(self, line: Line) -> str:
        return f"{self.source}, row {line.number}"

    def note_rows(self, what: str, numbers: Sequence[int]) -> None:
        if numbers and (note := f"{what}: {row_list(numbers)}.") not in self.notes:
            self.notes.append(note)


def row_list(numbers: Sequence[int]) -> str:
    """
    >>> row_list([4]), row_list(range(2, 12))
    ('row 4', 'rows 2, 3, 4, 5, 6 and 5 more')
    """
    shown = numbers if len(numbers) <= 6 else [*map(str, numbers[:5]), f"{len(numbers) - 5:,} more"]
    return f"{'rows' if numbers[1:] else 'row'} {listing(shown)}"


def split_source(source: Source) -> tuple[Path, dict[str, str]]:
    """The file, and the choices after its name."""
    path, *rest = [str(source)] if as_path(source).exists() else re.split(r"#(\w+)=", str(source))
    return Path(path), dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))


def read_table(source: Source, layout: Layout) -> SheetTable:
    """The one table with this layout in a text file or a workbook. Its content says which, not its name."""
    path, chosen = split_source(source)
    content = read_bytes(path, MAX_BYTES)
    with located(path.name):
        grids, tab = read_grids(content), chosen.pop("sheet", None)
        spellings = {name: [chosen[name]] if name in chosen else [name, *also] for name, also in layout.columns.items()}
        taken = set(map(key, chosen.values()))
        fields = {
            _plain(s): name for name, each in spellings.items() for s in each if name in chosen or key(s) not in taken
        }
        grid, number, headings = _find(source, grids, tab, fields, layout)
        places = _places(source, headings, fields, layout)
        for name, heading in chosen.items():
            if name not in layout.columns:
                raise unknown("choice", name, ["sheet", *layout.columns])
            if name not in places and key(heading) != "none":
                raise unknown("column", heading, filter(None, headings))
    unread = [f"{g.tab!r} (hidden)" if g.hidden else repr(g.tab) for g in grids if g.tab != grid.tab]
    name = f"{path.name}, sheet {grid.tab!r}" if unread else path.name
    if grid.fault:
        raise InputError(f"{name}, {grid.fault}")
    written = {field: headings[place] for field, place in places.items()}
    used = [repr(h) if key(h) == key(field) else f"{h!r} as the {field}" for field, h in written.items()]
    title = " ".join(cell for n, cells in grid.rows.items() if n < number for cell in cells if cell)
    about = [f"{name} has its headings in row {number}.", f"Columns used: {listing(used)}."]
    table = SheetTable(name, written, title, about)
    if ignored := [heading for place, heading in enumerate(headings) if heading and place not in places.values()]:
        hints = _corrections(ignored, [spelt for spelt, f in fields.items() if f not in places])
        (table.notes if hints else about).append(f"Columns ignored: {listing(map(repr, ignored))}.{hints}")
    if unread and not tab:
        table.notes.append(f"Sheets not read: {listing(unread)}.")
    _add_lines(table, grid, number, headings, places)
    return table


def _plain(heading: str) -> str:
    """Decoration such as "Count:" or "*Name" is not part of a heading."""
    return key(heading.strip("*:.# ") or heading)


def _headings(grid: Grid, fields: Mapping[str, str], layout: Layout) -> Iterator[tuple[int, int, list[str]]]:
    """(how many fields it names, its last row, its cells) for each row that could be the headings.

    Headings take two rows if the lower names further fields, and is blank under those of the upper.
    """
    for (number, row), (_, below) in islice(pairwise([*grid.rows.items(), (0, [])]), MAX_TITLE_ROWS):
        pairs = list(zip_longest(row, below, fillvalue=""))
        under = [lower for upper, lower in pairs if _plain(upper) in fields]
        if under and not any(under) and any(_plain(cell) in fields for cell in below) and number + 1 in grid.rows:
            number, row = number + 1, [lower or upper for upper, lower in pairs]
        named = {fields[_plain(cell)] for cell in row if _plain(cell) in fields}
        if named and any(named.issuperset(needed) for needed in layout.needs):
            yield len(named), number, row


def _find(
    source: Source, grids: Sequence[Grid], tab: str | None, fields: Mapping[str, str], layout: Layout
) -> tuple[Grid, int, list[str]]:
    """The headings are the first row that names two fields, since a title such as "Card" may name one."""
    if tab and key(tab) not in [key(grid.tab) for grid in grids]:
        raise unknown("sheet", tab, [grid.tab for grid in grids if grid.tab])
    grids = [grid for grid in grids if not tab or key(grid.tab) == key(tab)]
    found = [(g, max(rows, key=lambda r: min(r[0], 2))) for g in grids if (rows := [*_headings(g, fields, layout)])]
    if not found:
        raise _nothing_found(source, grids, fields, layout)
    if grids[0].tab and not tab:
        familiar = {key(name): name for name in layout.familiar}
        shown = [(grid, row) for grid, row in found if not grid.hidden]
        known = [(g, row) for g, row in shown if any(look_up(c, familiar) for r in g.rows.values() for c in r)]
        if len(likely := known or shown) != 1:
            problem = "Several sheets could be the one to read." if likely else "The sheet to read is hidden."
            raise Ambiguous.between(problem, source, "sheet", [grid.tab for grid, _ in likely or found])
        found = likely
    grid, (_, number, headings) = max(found, key=lambda pair: (pair[1][0], not pair[0].fault))
    return grid, number, headings


def _nothing_found(source: Source, grids: Sequence[Grid], fields: Mapping[str, str], layout: Layout) -> InputError:
    firsts = [[*filter(None, next(iter(grid.rows.values())))] for grid in grids if grid.rows]
    if not (first := max(firsts, key=len, default=[])[:12]):
        return NoTable(next((f"In {grid.fault}" for grid in grids if grid.fault), "It is empty."))
    problem = f"No row of headings has {layout.wanted}. The first row is {', '.join(first)[:80]!r}."
    problem += _corrections(first, fields)
    names = [cell for cell in first if _plain(cell) not in fields and len(cell) < 40]
    can_choose = names and layout.needs == [["name"]]
    return _NoNames.between(problem, source, "name", names) if can_choose else NoTable(problem)


def _corrections(headings: Sequence[str], spellings: Collection[str]) -> str:
    close = {heading: get_close_matches(key(heading), spellings, n=1, cutoff=0.75) for heading in headings}
    return "".join(f" For {h!r}, did you mean {near[0]!r}?" for h, near in close.items() if near and near[0] != key(h))


def _places(source: Source, headings: Sequence[str], fields: Mapping[str, str], layout: Layout) -> dict[str, int]:
    places = {}
    for name in layout.columns:
        found = [place for place, heading in enumerate(headings) if fields.get(_plain(heading)) == name]
        if found and name in layout.first_wins:
            best = min((_plain(headings[place]) for place in found), key=list(fields).index)
            found = [place for place in found if _plain(headings[place]) == best]
        rivals = [headings[place] for place in found]
        problem = f"The columns {listing(map(repr, rivals))} could each be the {name}."
        if len(set(map(_plain, rivals))) < len(rivals):
            raise InputError(f"{problem} Rename one.")
        if len(rivals) > 1:
            raise Ambiguous.between(problem, source, name, rivals)
        if found:
            places[name] = found[0]
    return places


def _add_lines(table: SheetTable, grid: Grid, header: int, headings: Sequence[str], places: Mapping[str, int]) -> None:
    used, remarks = set(places.values()), []
    for number, row in grid.rows.items():
        if number <= header or row == headings:
            continue
        if not grid.tab and any(row[len(headings) :]) and len(headings) - 1 in used:
            raise InputError(
                f"{table.source}, row {number}: It has more cells than there are headings. "
                "Put quotation marks round any cell with the separator in it."
            )
        cells = {name: row[place] for name, place in places.items() if place < len(row) and row[place]}
        others = {h: cell for p, (h, cell) in enumerate(zip_longest(headings, row)) if h and cell and p not in used}
        if cells:
            labels = next(filter(None, row)), next(iter(cells.values()))
            table.lines.append(Line(number, cells, others, any(_SUMMARY.fullmatch(key(each)) for each in labels)))
        else:
            remarks.append(number)
    table.note_rows("Skipped, with nothing in the columns used", remarks)
    gaps = [line.number for line in table.lines if grid.hides_errors and len(line.cells) < len(places)]
    table.note_rows("A cell is blank, or has an error such as #REF!, which an XLS file does not tell apart", gaps)
