"""Finding the table in a designer's spreadsheet: its sheet, its headings and the rows below them."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice, pairwise, zip_longest

from designlab.errors import InputError, unknown
from designlab.files.grids import MAX_BYTES, MAX_ROWS, Grid, split_text
from designlab.files.incoming import document_text, located, read_bytes
from designlab.files.sheets import Ambiguous, Layout, Line, NoTable, SheetTable, Source, row_list, split_source
from designlab.files.spelling import key, look_up
from designlab.files.typed_lists import list_grid
from designlab.files.workbooks import is_workbook, read_workbook
from designlab.words import listing

MAX_TITLE_ROWS = 50


class _NoNames(NoTable, Ambiguous):
    """No column has a heading that is known to mean the name, so the designer may choose one."""


def read_table(source: Source, layout: Layout) -> SheetTable:
    """The one table with this layout in a text file or a workbook. Its content says which, not its name."""
    path, choices = split_source(source)
    content, tab = read_bytes(path, MAX_BYTES), choices.get("sheet")
    chosen = {field: choices[name] for field in layout.columns if (name := field.replace(" ", "_")) in choices}
    fields = _fields_by_heading(layout, chosen)
    with located(path.name):
        allowed = ["sheet", "hidden", *layout.choices, *(field.replace(" ", "_") for field in layout.columns)]
        for name, choice in choices.items():
            if name not in allowed and not re.fullmatch(r"row\d+=(read|skip)", f"{name}={key(choice)}"):
                raise unknown("choice", f"{name}={choice}" if name.startswith("row") else name, [*allowed, "row2=skip"])
        text = "" if is_workbook(content) else document_text(content)
        grids = read_workbook(content) if is_workbook(content) else split_text(text)
        grid, number, headings = _find_headings(source, grids, text, fields, layout)
        places = _columns_of_fields(source, headings, fields, layout)
        for name, heading in chosen.items():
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
    about = about if number else [f"{name} is a list of cards."]
    table = SheetTable(name, written, headings, title, about, source, choices, layout, grid)
    if ignored := [heading for place, heading in enumerate(headings) if heading and place not in places.values()]:
        hints = _corrections(ignored, [spelt for spelt, f in fields.items() if f not in places])
        (table.notes if hints else about).append(f"Columns ignored: {listing(map(repr, ignored))}.{hints}")
    if unread and not tab:
        table.notes.append(f"Sheets not read: {listing(unread)}.")
    _add_lines(table, number, places)
    table.skip("Left out, as chosen", [x for x in table.lines if key(choices.get(f"row{x.number}", "")) == "skip"])
    if hidden := [line for line in table.lines if line.number in grid.hidden_rows and not table.is_kept(line)]:
        problem = f"{name} hides {row_list([line.number for line in hidden])}, which may or may not be meant to count."
        if table.choose("hidden", ["count", "skip"], problem) == "skip":
            table.skip("Left out, as hidden", hidden)
    return table


def typed_table(text: str, layout: Layout) -> SheetTable:
    """The table of names and counts in a list that was typed into a box."""
    fields = _fields_by_heading(layout, {})
    try:
        grid, number, headings = _find_headings("", split_text(text), text, fields, layout)
    except NoTable:
        advice = "Give a name and a number for each kind: red: 5, blue: 3."
        raise InputError(f"{text.strip()[:40]!r} cannot be read. {advice}") from None
    places = _columns_of_fields("", headings, fields, layout)
    table = SheetTable("The bag", {f: headings[n] for f, n in places.items()}, headings, "", [], "", {}, layout, grid)
    _add_lines(table, number, places)
    return table


def _heading_key(heading: str) -> str:
    """A heading's `key`, without decoration such as in "Count:" or "*Name"."""
    return key(heading.strip("*:.# ") or heading)


def _fields_by_heading(layout: Layout, chosen: Mapping[str, str]) -> dict[str, str]:
    """The field that each heading's key stands for. A heading that is chosen for one field is no other's."""
    taken = set(map(key, chosen.values()))
    return {
        _heading_key(heading): name
        for name, others in layout.columns.items()
        for heading in ([chosen[name]] if name in chosen else [name, *others])
        if name in chosen or key(heading) not in taken
    }


def _heading_rows(grid: Grid, fields: Mapping[str, str], layout: Layout) -> Iterator[tuple[int, int, list[str]]]:
    """(how many fields it names, its row number, its cells) for each row that could be the headings.

    Headings take two rows if the lower names further fields, and is blank under those of the upper. A row that names
    just one field, as "1, Ann, Win" does, is taken for data if it holds a number or an earlier row as wide names more.
    """
    widest = 0
    for (number, row), (_, below) in islice(pairwise([*grid.rows.items(), (0, [])]), MAX_TITLE_ROWS):
        pairs = list(zip_longest(row, below, fillvalue=""))
        under = [lower for upper, lower in pairs if _heading_key(upper) in fields]
        if under and not any(under) and any(_heading_key(cell) in fields for cell in below) and number + 1 in grid.rows:
            number, row = number + 1, [lower or upper for upper, lower in pairs]
        named = {fields[_heading_key(cell)] for cell in row if _heading_key(cell) in fields}
        cells = [cell for cell in row if cell]
        is_data = len(named) == 1 and (len(cells) <= widest or any(re.fullmatch(r"[\d.,:/-]+", c) for c in cells))
        if named and not is_data and any(named.issuperset(needed) for needed in layout.needs):
            yield len(named), number, row
        widest = max(widest, len(cells) * (len(named) > 1))


def _find_headings(
    source: Source, grids: Sequence[Grid], text: str, fields: Mapping[str, str], layout: Layout
) -> tuple[Grid, int, list[str]]:
    """The grid to read, the row of its headings, and those headings.

    They are the first row that names two fields, if any does, since a title such as "Card" may name one. A list of
    cards needs none.
    """
    tab = split_source(source)[1].get("sheet")
    if tab and key(tab) not in [key(grid.tab) for grid in grids]:
        raise unknown("sheet", tab, [grid.tab for grid in grids if grid.tab])
    grids = [grid for grid in grids if not tab or key(grid.tab) == key(tab)]
    found = [(g, max(rows, key=lambda r: min(r[0], 2))) for g in grids if (rows := [*_heading_rows(g, fields, layout)])]
    if not found and "count" in layout.columns:
        sheets = [[grid] for grid in grids] if grids and grids[0].tab else [grids]
        found = [(listed, (2, 0, ["name", "count"])) for each in sheets if (listed := list_grid(each, text))]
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
    """The error for a file without the headings wanted. It quotes the first row, and offers it to choose from."""
    firsts = [[*filter(None, next(iter(grid.rows.values())))] for grid in grids if grid.rows]
    if not (first := max(firsts, key=len, default=[])[:12]):
        return NoTable(next((f"In {grid.fault}" for grid in grids if grid.fault), "It is empty."))
    problem = f"No row of headings has {layout.wanted}. The first row is {', '.join(first)[:80]!r}."
    problem += _corrections(first, fields)
    names = [cell for cell in first if _heading_key(cell) not in fields and len(cell) < 40]
    can_choose = names and layout.needs == [["name"]]
    return _NoNames.between(problem, source, "name", names) if can_choose else NoTable(problem)


def _corrections(headings: Sequence[str], spellings: Collection[str]) -> str:
    """A "did you mean" for each heading that is nearly one of the spellings."""
    close = {heading: get_close_matches(key(heading), spellings, n=1, cutoff=0.75) for heading in headings}
    return "".join(f" For {h!r}, did you mean {near[0]!r}?" for h, near in close.items() if near and near[0] != key(h))


def _columns_of_fields(
    source: Source, headings: Sequence[str], fields: Mapping[str, str], layout: Layout
) -> dict[str, int]:
    """The column of each field that the headings name, counted from 0."""
    places, keys = {}, [_heading_key(heading) for heading in headings]
    for name in layout.columns:
        found = [place for place, spelt in enumerate(keys) if fields.get(spelt) == name]
        if found and name in layout.first_wins:
            best = min((keys[place] for place in found), key=list(fields).index)
            found = [place for place in found if keys[place] == best]
        rivals = [headings[place] for place in found]
        problem = f"The columns {listing(map(repr, rivals))} could each be the {name}."
        if len({keys[place] for place in found}) < len(found):
            raise InputError(f"{problem} Rename one.")
        if len(rivals) > 1:
            raise Ambiguous.between(problem, source, name, rivals)
        if found:
            places[name] = found[0]
    return places


def _add_lines(table: SheetTable, header: int, places: Mapping[str, int]) -> None:
    """Give the table a line for each row below `header` that has a cell of its own in the columns used."""
    grid, headings, used, remarks = table.grid, table.all_headings, set(places.values()), []
    from_above = _merged_down(grid, header)
    for number, own in grid.rows.items():
        if number <= header or own == headings:
            continue
        if not grid.tab and own[len(headings) :] and len(headings) - 1 in used:
            raise InputError(
                f"{table.source}, row {number}: It has more cells than there are headings. "
                "Put quotation marks round any cell with the separator in it."
            )
        row = {place: cell for place, cell in enumerate(own) if cell} | from_above[number]
        cells = {name: row[place] for name, place in places.items() if place in row}
        merged = [name for name, place in places.items() if place in from_above[number]]
        if len(cells) > len(merged) or (cells and len(places) == 1) or (table.layout.reads_others and own[1:]):
            others = {h: row[place] for place, h in enumerate(headings) if h and place in row and place not in used}
            table.lines.append(Line(number, cells, others, row[min(row)], merged))
        else:
            remarks.append(number)
    table.note_rows("Skipped, with nothing in the columns used", remarks)


def _merged_down(grid: Grid, header: int) -> dict[int, dict[int, str]]:
    """By row and column, the text that a merged cell below the headings gives to the rows under its first."""
    cells = defaultdict[int, dict[int, str]](dict)
    for rows, column in grid.merges:
        if rows[1:] and rows.start > header and (text := "".join(grid.rows.get(rows.start, ())[column : column + 1])):
            for number in filter(grid.rows.__contains__, rows[1:MAX_ROWS]):
                cells[number][column] = text
    return cells
