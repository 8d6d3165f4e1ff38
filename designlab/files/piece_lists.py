"""Any game's list of cards or tokens: rows with a name and a count."""

import re
from collections import defaultdict
from collections.abc import Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from designlab.errors import InputError, whole
from designlab.files.incoming import located
from designlab.files.sheets import Ambiguous, Layout, Line, SheetTable, Source, read_table, split_source
from designlab.files.spelling import as_number, key
from designlab.odds.draws import MAX_PIECES

NAME_HEADINGS = ("card name", "title", "card title", "card")
COUNT_HEADINGS = ("qty", "quantity", "copies", "@count", "duplication", "card count")
_KINDS = ("type", "kind", "item", "token", "tile", "piece", "component", "resource", "colour", "color")
_LIKE_COUNTS = re.compile(
    r".*(count|qty|quantit|copies).*|(number|num|no\.?|nr\.?|#|amount|total|cards|freq(uency)?|howmany|indeck|n|x"
    r"|anzahl|menge|cantidad|aantal|antal|количество|колво)(of\w+|indeck)?"
)


class Entry(NamedTuple):
    name: str
    copies: int
    columns: Mapping[str, str]
    """The row's other cells by heading, without the blank ones."""
    line: Line


def read_pieces(source: Source) -> tuple[list[Entry], SheetTable]:
    """A piece for each row of any game's sheet. The table's `notes` say what was assumed in reading it."""
    columns = {"name": (*NAME_HEADINGS, *_KINDS), "count": COUNT_HEADINGS}
    table = read_table(source, Layout(columns, [["name"]], "a column called name, card or type", first_wins=["name"]))
    return pieces_in(table, source), table


def pieces_in(table: SheetTable, source: Source) -> list[Entry]:
    """The rows that are pieces: no totals, no headings of sections, and none with a count of 0."""
    if "count" not in table.headings and "count" not in split_source(source)[1]:
        _one_row_each(table, source)
    last_counted = {_singular(line): line.number for line in table.lines if "count" in line.cells}
    pieces: list[Entry] = []
    noted: defaultdict[str, list[int]] = defaultdict(list)
    since_total = 0
    for line in table.lines:
        name, counted_in = line.cells.get("name", ""), last_counted.get(_singular(line), 0)
        with located(table.where(line)):
            if (line.is_total or (not name and line is table.lines[-1])) and _is_total(line, pieces, since_total):
                note, since_total = "Skipped as totals", len(pieces)
            elif [*line.cells, *line.others] == ["name"] and counted_in > (0 if name.isupper() else line.number):
                note = "Skipped as headings of sections"
            elif not (count := _count(line.cells.get("count", "1"))):
                note = "Left out, with a count of 0"
            elif not name:
                raise InputError(f"The card has no name under {table.headings['name']!r}.")
            else:
                note = "A blank count is 1" if "count" in table.headings.keys() - line.cells.keys() else ""
                pieces.append(Entry(name, count, line.others, line))
        noted[note].append(line.number)
    for note in filter(None, noted):
        table.note_rows(note, noted[note])
    if not pieces:
        raise InputError(f"{table.source} has no cards below its headings.")
    return pieces


def _singular(line: Line) -> str:
    return key(line.cells.get("name", "")).strip(":").removesuffix("s")


def _number(text: str) -> int | float | None:
    """As in 2, x2 or 2×."""
    return as_number(text.strip("xX×х "))


def _count(text: str) -> int:
    return whole("Count", text if (number := _number(text)) is None else number, 0, MAX_PIECES)


def _one_row_each(table: SheetTable, source: Source) -> None:
    """Counts under a heading that is not known would silently give one of each card."""
    rows = [line.others | {table.headings[f]: cell for f, cell in line.cells.items()} for line in table.lines]
    numeric = []
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        starts = (re.fullmatch(r"[xX×]?(\d{1,9})\S*", row.get(heading, "")) for row in rows)
        numbers = [int(found[1]) for found in starts if found]
        is_numbering = 2 * sum(after == before + 1 for before, after in pairwise(numbers)) > len(numbers)
        is_in_use = heading in table.headings.values() and (2 * len(numbers) <= len(rows) or "effect" in table.headings)
        if numbers and not is_numbering and not is_in_use:
            numeric.append(heading)
    if likely := [heading for heading in numeric if _might_be_counts(key(heading))]:
        problem = f"{table.source}: The column {likely[0]!r} may be the number of copies, or each row may be one card."
        raise Ambiguous.between(problem, source, "count", [*likely, "none"])
    spare = next((heading for heading in numeric if heading not in table.headings.values()), "")
    hint = f" If {spare!r} is the count, add #count={spare} to the file's name." if spare else ""
    table.notes.append(f"There is no count column, so each row is one card.{hint}")


def _might_be_counts(heading: str) -> object:
    return _LIKE_COUNTS.fullmatch(heading) or get_close_matches(heading, ["count", *COUNT_HEADINGS], cutoff=0.75)


def _is_total(line: Line, above: list[Entry], since_total: int) -> bool:
    """A total must match all the rows above it, or those since the last total; with or without the blank counts."""
    name = line.cells.get("name", "")
    if re.match("av", name, re.IGNORECASE):
        return True
    stated = _number(line.cells.get("count") or re.sub(r"\D", "", name))
    sums = [
        sum(piece.copies for piece in pieces if blanks or "count" in piece.line.cells)
        for pieces in (above, above[since_total:])
        for blanks in (True, False)
    ]
    if line.is_total and stated is not None and stated not in sums:
        raise InputError(f"The total says {stated:,}, but the rows above it add up to {sums[0]:,}. Correct either.")
    return line.is_total or stated in sums
