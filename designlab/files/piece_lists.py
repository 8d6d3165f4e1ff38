"""Any game's list of cards or tokens: rows with a name and a count."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple

from designlab.errors import InputError, whole
from designlab.files.incoming import located
from designlab.files.sheets import Ambiguous, Layout, Line, SheetTable, Source, is_average, is_total, read_table
from designlab.files.spelling import as_number, key
from designlab.files.workbooks import NO_VALUE
from designlab.odds.draws import MAX_PIECES

NAME_HEADINGS = ("card name", "title", "card title", "card")
COUNT_HEADINGS = ("qty", "quantity", "copies", "@count", "duplication", "card count")
CHOICES = ("totals",)
"""With `#totals=skip` or `#totals=cards`, a source says what its rows called Total or Average are."""
_KINDS = ("type", "kind", "item", "token", "tile", "piece", "component", "resource", "colour", "color")
_LIKE_COUNTS = re.compile(
    r".*(count|qty|quantit|copies).*|(number|num|no\.?|nr\.?|#|amount|total|cards|freq(uency)?|howmany|indeck|n|x"
    r"|anzahl|menge|cantidad|aantal|antal|количество|колво)(of\w+|indeck)?"
)
_LIKE_A_TOTAL = re.compile(r"(?i)\b(total\w?|all|altogether|overall|deck size|gesamt|summe|totaal|итого|всего)\b")
_ERROR = re.compile(rf"#[^\W\d_][\w/¡]*[!?]|#¡\w+!|#N[/.]?[ADV]|Err:\d+|#{{3,}}|{NO_VALUE}")


class Piece(NamedTuple):
    """One row of the list: so many copies of a card or token."""

    name: str
    copies: int
    columns: Mapping[str, str]
    """The row's other cells by heading, without the blank ones."""
    line: Line


def read_pieces(source: Source) -> tuple[list[Piece], SheetTable]:
    """A piece for each row of any game's sheet, with equal numbers spelt alike: 1.0 and 01 are both "1".

    The table's `notes` say what was assumed in reading it, and its `errors` which columns cannot be used.
    """
    columns = {"name": (*NAME_HEADINGS, *_KINDS), "count": COUNT_HEADINGS}
    wanted = "a column called name, card or type"
    table = read_table(source, Layout(columns, [["name"]], wanted, first_wins=["name"], choices=CHOICES))
    return [
        piece._replace(
            name=_tidy(table, piece.line, table.headings["name"], piece.name),
            columns={heading: _tidy(table, piece.line, heading, cell) for heading, cell in piece.columns.items()},
        )
        for piece in pieces_in(table)
    ], table


def pieces_in(table: SheetTable, *, any_name: bool = True) -> list[Piece]:
    """The rows that are pieces: no totals, no headings of sections, and none with a count of 0.

    `any_name` is false for a game in which a name alone, such as "Average", could not be a new card.
    """
    if "count" not in table.headings and table.chosen("count") is None:
        _check_that_rows_are_single(table)
    last_counted = {_singular(line): line.number for line in table.lines if "count" in line.cells}
    last_card = max((line.number for line in table.lines if not _summary_label(line)), default=0)
    pieces: list[Piece] = []
    noted: defaultdict[str, list[int]] = defaultdict(list)
    section_start = 0
    for line in table.lines:
        name, counted_in = line.cells.get("name", ""), last_counted.get(_singular(line), 0)
        with located(table.where(line)):
            if _is_summary(table, line, pieces, section_start, at_foot=line.number >= last_card, any_name=any_name):
                note, section_start = "Skipped as totals", len(pieces)
            elif [*line.cells, *line.others] == ["name"] and counted_in > (0 if name.isupper() else line.number):
                note = "Skipped as headings of sections"
            elif not (count := _count(line)):
                note = "Left out, with a count of 0"
            elif not name or _ERROR.fullmatch(name):
                raise InputError(f"The card has {name or 'no name'} under {table.headings['name']!r}.")
            else:
                note = "A blank count is 1" if "count" in table.headings.keys() - line.cells.keys() else ""
                pieces.append(Piece(name, count, line.others, line))
        noted[note].append(line.number)
    for note in filter(None, noted):
        table.note_rows(note, noted[note])
    if not pieces:
        raise InputError(f"{table.source} has no cards below its headings.")
    return pieces


def _tidy(table: SheetTable, line: Line, heading: str, cell: str) -> str:
    """The cell, with a number in its plainest spelling. One with no sure value goes among the table's errors."""
    try:
        if _ERROR.fullmatch(cell):
            raise InputError(f"It holds {cell} in place of a value. Mend it in your spreadsheet, and save it again.")
        return cell if (number := as_number(cell)) is None else str(number)
    except InputError as error:
        table.errors.setdefault(heading, f"{table.where(line, heading)}: {error}")
        return cell


def _singular(line: Line) -> str:
    """The key of the row's name, so that the heading "Bombs:" matches the card "Bomb"."""
    return key(line.cells.get("name", "")).strip(":").removesuffix("s")


def _number(text: str) -> int | float | None:
    """The number in a count such as 2, x2 or 2×; None if there is none."""
    return as_number(text.strip("xX×х "))


def _count(line: Line) -> int:
    """The row's number of copies, which is 1 if the cell is blank."""
    text = line.cells.get("count", "1")
    if "count" in line.merged:
        raise InputError(
            f"The count of {text} is merged with the row above, so it may be for each card or for all of them. "
            "Give each row a count of its own."
        )
    return whole("Count", text if (number := _number(text)) is None else number, 0, MAX_PIECES)


def _check_that_rows_are_single(table: SheetTable) -> None:
    """With no known count column, ask about any that looks like one: it would silently give one of each card.

    A column that counts up 1, 2, 3 is taken for row numbers only if a name repeats, as in a row for each copy.
    """
    rows = [line.others | {table.headings[f]: cell for f, cell in line.cells.items()} for line in table.lines]
    names_repeat = len(set(map(_singular, table.lines))) < len(table.lines)
    numeric = []
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        starts = (re.fullmatch(r"[xX×]?(\d{1,9})\S*", row.get(heading, "")) for row in rows)
        numbers = [int(found[1]) for found in starts if found]
        counts_up = 2 * sum(after == before + 1 for before, after in pairwise(numbers)) > len(numbers)
        is_in_use = heading in table.headings.values() and (2 * len(numbers) <= len(rows) or "effect" in table.headings)
        if numbers and not (counts_up and names_repeat) and not is_in_use:
            numeric.append(heading)
    if likely := [heading for heading in numeric if _might_be_counts(key(heading))]:
        problem = f"{table.source}: The column {likely[0]!r} may be the number of copies, or each row may be one card."
        raise Ambiguous.between(problem, table.given, "count", [*likely, "none"])
    spare = next((heading for heading in numeric if heading not in table.headings.values()), "")
    hint = f" If {spare!r} is the count, add #count={spare} to the file's name." if spare else ""
    table.notes.append(f"There is no count column, so each row is one card.{hint}")


def _might_be_counts(heading: str) -> bool:
    return bool(_LIKE_COUNTS.fullmatch(heading) or get_close_matches(heading, ["count", *COUNT_HEADINGS], cutoff=0.75))


def _summary_label(line: Line) -> str:
    """The row's label, if it reads like a total or an average. Beside a card's name, such a word is only a value."""
    name = line.cells.get("name", "")
    label = name if re.search(r"[^\W\d]", name) or (name and is_average(line.first_cell)) else line.first_cell
    return label if is_total(label) or is_average(label) else ""


def _is_summary(
    table: SheetTable, line: Line, above: Sequence[Piece], section_start: int, *, at_foot: bool, any_name: bool
) -> bool:
    """Whether the row is a total or an average, and so no card. Where it could be either, the designer is asked.

    A total must match all the pieces above it, or those of its section; with or without the blank counts.
    `at_foot` says that no ordinary card comes after the row.
    """
    name, label = line.cells.get("name", ""), _summary_label(line)
    if not (label or (at_foot and (not name or _LIKE_A_TOTAL.search(name)))):
        return False
    stated = _number(line.cells.get("count") or re.sub(r"\D", "", name))
    sums = [
        sum(piece.copies for piece in pieces if blanks or "count" in piece.line.cells)
        for pieces in (above, above[section_start:])
        for blanks in (True, False)
    ]
    problem = f"{label or name!r} may be a card, or a summary of the rows above."
    if not label:
        return stated in sums and (not name or table.choose("totals", ["skip", "cards"], problem) == "skip")
    has_words = any(re.match(r"[^\W\d]", cell) for cell in line.others.values() if cell != NO_VALUE)
    if is_average(label):
        if label != name or isinstance(stated, float) or (above and section_start == len(above) and at_foot):
            return True
        fits = bool(above) and (stated is None or abs(stated - sums[0] / len(above)) <= 0.5)
        if not fits or has_words or not at_foot:
            return False
        is_sure = not any_name
    elif stated is None or stated in sums:
        could_be_a_name = key(name) == "sum" or (key(name) == "total" and stated is None)
        is_sure = not (any_name and could_be_a_name) or (at_foot and not has_words)
    else:
        problem = f"The total says {stated:,}, but the rows above it add up to {sums[0]:,}. Correct either."
        is_sure = key(table.chosen("hidden") or "") == "skip"  # a spreadsheet's total counts hidden rows
    if is_sure and table.chosen("totals") is None:
        return True
    return table.choose("totals", ["skip", "cards"], problem) == "skip"
