"""The one reader of lists of cards or tokens, whether they are typed or kept in a sheet. It gives each row a role.

1. A row has the role that the source chooses for it, as with `#row4=skip`. A name in quotes is a piece.
2. A name with no count is a heading if it is marked as one. In a typed list it may be a title, so ask.
3. Rows under a heading such as Sideboard, or where an exported deck has its sideboard, may not belong to it, so ask.
4. A row called Total is skipped if it is the sum of its neighbours. If it is not, ask.
5. Any other row that is the sum of its neighbours, and looks unlike them, may be a total, so ask.
6. Every other row is a piece.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import accumulate, dropwhile, pairwise
from statistics import fmean
from typing import NamedTuple

from designlab.errors import InputError, whole
from designlab.files.finding import read_table, typed_table
from designlab.files.incoming import located
from designlab.files.sheets import Ambiguous, Layout, Line, SheetTable, Source
from designlab.files.spelling import as_number, is_average, is_total, key
from designlab.files.typed_lists import is_heading
from designlab.files.workbooks import NO_VALUE
from designlab.words import listing, plural

MAX_COPIES = 5_000
LEAST_MAIN_DECK, MOST_SIDEBOARD = 40, 15
_END = 10**9  # past any row
NAME_HEADINGS = ("card name", "title", "card title", "card")
COUNT_HEADINGS = ("qty", "quantity", "copies", "@count", "duplication", "card count")
CHOICES = ("totals", "aside")
_KINDS = ("type", "kind", "item", "token", "tile", "piece", "component", "resource", "colour", "color")
ANY_LIST = Layout(
    {"name": (*NAME_HEADINGS, *_KINDS), "count": COUNT_HEADINGS},
    [["name"]],
    "a column called name, card or type",
    first_wins=["name"],
    choices=CHOICES,
)
_LIKE_COUNTS = re.compile(
    r".*(count|qty|quantit|copies).*|(number|num|no\.?|nr\.?|#|amount|total|cards|freq(uency)?|howmany|indeck|n|x"
    r"|anzahl|menge|cantidad|aantal|antal|количество|колво)(of\w+|indeck)?"
)
_COLLECTIVE_WORD = re.compile(
    r"(?i)\b(\w*total\w*|sum|all|altogether|overall|every\w+|deck\w*|main\w*|bag|size|count|cards?|pieces|tokens|tiles"
    r"|cubes|creatures|spells|lands|\w*gesamt|summ[ae]|totaal|итого|всего)\b"
)
_TITLE = re.compile(r"(?i)\b(deck\w*|list|cards|version|v\d\S*|prototype|draft)\b")
_FILLER = re.compile(r"(?i)other|blank|rest|\W?\d")
_NO_PIECE = re.compile(r"(?i)cards?|card deck|(deck|bag|hand) size|players|minutes|version|year")
_ASIDE = re.compile(
    r"(?i)\b(side ?(board|deck)?|sb|maybe\w*|consider\w*|extras?|spares?|reserves?|cuts?|removed|retired|unused|old|out"
    r"|not|ideas?|optional|expansions?|promos?|variants?|tokens|wish ?list|to ?do|later|banned|excluded)\b"
)
_ERROR = re.compile(rf"#[^\W\d_][\w/¡]*[!?]|#¡\w+!|#N[/.]?[ADV]|Err:\d+|#{{3,}}|{NO_VALUE}")
Known = Callable[[str], object] | None
"""Tells one of a game's own cards by its name. None is for a list in which any name will do."""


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
    table = read_table(source, ANY_LIST)
    return [
        piece._replace(
            columns={head: _plain_number(table, piece.line, head, cell) for head, cell in piece.columns.items()}
        )
        for piece in pieces_in(table)
    ], table


def typed_pieces(text: str) -> tuple[list[Piece], SheetTable]:
    """The pieces in a list that is typed into a box, as in "red: 5, blue: 3". A count of 0 is kept."""
    return pieces_in(table := typed_table(text, ANY_LIST)), table


def pieces_as_read(source: Source) -> SheetTable:
    """The sheet with what each row was read as, as far as it can be read."""
    table = read_table(source, ANY_LIST)
    with suppress(InputError):
        pieces_in(table)
    return table


def pieces_in(table: SheetTable, known: Known = None) -> list[Piece]:
    """The rows that are pieces, by the rules at the top of this file."""
    if "count" not in table.headings and "count" not in table.choices:
        _ask_about_count_column(table)
    _skip_headings(table, known)
    totals = _totals(table, known)
    blank = [line.number for line in table.lines if not _count_cell(line) and line not in totals]
    table.note_rows("A blank count is 1", blank if "count" in table.headings else [])
    table.skip("Skipped as totals", totals)
    pieces = []
    for line in table.lines:
        with located(table.where(line, table.headings.get("count", "") if _ERROR.match(_count_cell(line)) else "")):
            pieces.append(Piece(name := _name(line).strip('"“”') or _name(line), _count(line), line.others, line))
            if pieces[-1].copies and (not name or _ERROR.fullmatch(name)):
                raise InputError(f"The card has {name or 'no name'} under {table.headings['name']!r}.")
        table.read_as[line.number] = f"{pieces[-1].copies:,} × {name}"
    if table.given:
        table.skip("Left out, with a count of 0", [piece.line for piece in pieces if not piece.copies])
        pieces = [piece for piece in pieces if piece.copies]
    if not pieces:
        raise InputError(f"{table.source} has no cards below its headings.")
    table.result = plural(sum(piece.copies for piece in pieces), "card")
    return pieces


def _name(line: Line) -> str:
    return line.cells.get("name", "")


def _count_cell(line: Line) -> str:
    return line.cells.get("count", "")


def _count(line: Line) -> int:
    """The row's number of copies, from a cell such as 2, x2 or 2×. It is 1 if the cell is blank."""
    text = _count_cell(line) or "1"
    if "count" in line.merged:
        raise InputError(
            f"The count of {text} is merged with the row above, so it may be for each card or for all of them. "
            "Give each row a count of its own."
        )
    return whole("Count", text if (number := as_number(text.strip("xX×х "))) is None else number, 0, MAX_COPIES)


def _plain_number(table: SheetTable, line: Line, heading: str, cell: str) -> str:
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
    return key(_name(line)).strip(":").removesuffix("s")


def _ask_about_count_column(table: SheetTable) -> None:
    """With no known count column, ask about any that looks like one: it would silently give one of each card.

    A column that counts up 1, 2, 3 is taken for row numbers only if a name repeats, as in a row for each copy.
    """
    rows = [line.others | {table.headings[f]: cell for f, cell in line.cells.items()} for line in table.lines]
    if len(table.all_headings) == 1 and all(re.match(r"\d+x? (?!of )\D", _name(line)) for line in table.lines):
        problem = f"{table.source}: Its names start with numbers. If those are counts, take out the heading."
        table.choose("count", ["none"], problem)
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


def _skip_headings(table: SheetTable, known: Known) -> None:
    """Rules 2 and 3: leave out titles and the headings of sections, and ask about the rows that are set aside."""
    last_counted = {_singular(line): line.number for line in table.lines if _count_cell(line)}

    def is_a_heading(line: Line, name: str) -> bool:
        if [*line.cells, *line.others] != ["name"] or not last_counted or _ERROR.fullmatch(name):
            return bool(re.fullmatch(r"(side|maybe)(board|deck)", key(name)))
        if is_heading(name) or last_counted.get(_singular(line), 0) > (0 if name.isupper() else line.number):
            return True
        if is_total(name) or (known and known(name)):
            return False
        if _ASIDE.fullmatch(name) or not table.grid.forms:
            return bool(_ASIDE.fullmatch(name))
        is_title = _TITLE.search(name) or (known and not get_close_matches(name.title(), table.layout.familiar))
        problem = f"{table.where(line)}: {name!r} has no count, so it may be one card, or a title or heading."
        return bool(is_title and line is table.lines[0]) or table.skips(line, problem)

    headings, aside, is_aside = list[Line](), list[Line](), False
    for place, line in enumerate(table.lines):
        if table.is_kept(line):
            continue
        if is_a_heading(line, name := _name(line)):
            is_first = name.endswith(":") and place > 0 and not headings and not known  # it parts these from the rest
            is_aside = is_first or bool(_ASIDE.search(name))
            headings.append(line)
        elif is_aside or {"side", "sideboard", "maybeboard"} & set(map(key, line.others.values())):
            aside.append(line)
    table.skip("Skipped as titles or headings", headings)
    if aside:
        above = [_name(line) for line in headings if line.number < aside[0].number] or [_name(aside[0])]
        problem = f"The cards from {above[-1]!r} on may or may not be in the deck."
    elif not known and (aside := _unmarked_sideboard(table, {line.number for line in headings})):
        problem = f"The cards from {_name(aside[0])!r} on follow an empty line, so they may be a sideboard."
    if aside and table.choose("aside", ["skip", "count"], f"{table.source}: {problem}") == "skip":
        table.skip("Left out, as set aside", aside)


def _unmarked_sideboard(table: SheetTable, headings: set[int]) -> list[Line]:
    """The last rows of a list that is shaped like an exported deck: a main deck, one empty line, and a few cards.

    An empty line above the first card or above one of the `headings` is only layout. So is any in a table.
    """
    cards = {x.number: 1 if (n := _stated_count(x)) is None else n for x in table.lines if not is_total(_name(x))}
    rows = list(dropwhile(lambda number: number not in cards, table.grid.forms))
    empty = [n for above, below in pairwise(rows) if below not in headings for n in range(above + 1, below)[:2]]
    few = sum(count for number, count in cards.items() if number > empty[0]) if len(empty) == 1 else 0
    if not 0 < few <= MOST_SIDEBOARD or sum(cards.values()) - few < LEAST_MAIN_DECK:
        return []
    return [line for line in table.lines if line.number > empty[0] and not table.is_kept(line)]


def _totals(table: SheetTable, known: Known) -> list[Line]:
    """Rules 4 and 5: the rows that are totals or averages. The designer is asked about any that only may be."""
    counts = {line.number: count for line in table.lines if (count := _stated_count(line)) is not None}
    free = {x.number: x for x in table.lines if not (table.is_kept(x) or (known and known(_name(x))))}
    labels = {number: label for number, line in free.items() if (label := _summary_label(line))}
    last_card = max((line.number for line in table.lines if line.number not in labels), default=0)
    totals = {n for n, label in labels.items() if is_total(label)}
    rows = [x for x in table.lines if x.number not in totals and not (x.number in labels and x.number not in counts)]
    doubts: dict[int, str] = {}  # the rows to ask about, each with any message of its own
    for _ in range(2):  # the totals of sections, and then the total of what is left
        doubts |= dict.fromkeys((free.keys() - labels.keys()) & _sums_of_neighbours(table, rows, counts), "")
        rows = [line for line in rows if line.number not in doubts]
    sure = {number for number in doubts if not _name(free[number]) and number == table.lines[-1].number}
    for number, label in labels.items():
        line, count, is_foot = free[number], counts.get(number), number > last_card
        before = max((n for n in totals if n < number), default=0)
        after = min((n for n in totals if n > number), default=_END)
        # It may sum all above it, its section above, its section below, or all. A blank count may be 1 or 0.
        spans = [(0, number), (before, number), (number, after), (0, _END)]
        runs = [[counts.get(x.number, blank) for x in rows if a < x.number < b] for a, b in spans for blank in (1, 0)]
        if is_average(label):
            is_near = runs[0] and (count is None or abs(count - fmean(runs[0])) <= 0.5)
            if label != _name(line) or isinstance(count, float) or (is_foot and before and not runs[2]):
                sure.add(number)
            elif is_foot and is_near and not _has_words(line):
                sure.add(number) if known else doubts.setdefault(number, "")
        elif count not in (None, *map(sum, runs)) and key(table.choices.get("hidden", "")) != "skip":
            real = sum(runs[0])
            doubts[number] = f"The total says {count:,}, but the rows above it add up to {real:,}. Correct either."
        elif not known and (key(label) == "sum" or count is None) and (_has_words(line) or not is_foot):
            doubts[number] = ""
        else:
            sure.add(number)
    if asked := sorted(number for number in doubts.keys() - sure if _name(free[number])):
        names = listing(repr(_name(free[number])) for number in asked[:6])
        problem = doubts[asked[0]] or f"{names} may be {'cards' if asked[1:] else 'a card'}, or may sum up other rows."
        if table.choose("totals", ["skip", "cards"], f"{table.where(free[asked[0]])}: {problem}") == "skip":
            sure.update(asked)
    elif key(table.choices.get("totals", "")) == "cards":
        sure.clear()
    return [free[number] for number in sure]


def _stated_count(line: Line) -> float | None:
    """The number in the row's count, or in a label such as "Total: 6"; None if there is none."""
    with suppress(InputError):
        return as_number((_count_cell(line) or re.sub(r"\D", "", _name(line)) * is_total(_name(line))).strip("xX×х "))
    return None


def _has_words(line: Line) -> bool:
    """Whether the row says something of its own, such as a type or an effect, as a total would not."""
    cells = [cell for name, cell in (line.others | line.cells).items() if name not in ("name", "count")]
    return any(re.match(r"[^\W\d]", cell) for cell in cells if cell != NO_VALUE)


def _summary_label(line: Line) -> str:
    """The row's label, if it reads like a total or an average. Beside a card's name, such a word is only a value."""
    name = _name(line)
    label = name if re.search(r"[^\W\d]", name) or (name and is_average(line.first_cell)) else line.first_cell
    return label if is_total(label) or is_average(label) else ""


def _sums_of_neighbours(table: SheetTable, rows: Sequence[Line], counts: Mapping[int, float]) -> set[int]:
    """The numbers of the rows that may be unlabelled totals: their count is the sum of the rows above or below them.

    Counts such as 5, 3 and 2 often add up by chance, so there must be a second sign. It is a word such as "cards"
    that the summed rows lack; a look, such as capitals, that only the heads of sections have; or being first or last.
    """
    marked, copies = defaultdict[str, list[int]](list), [counts.get(line.number, 1) for line in rows]
    for place, line in enumerate(rows):
        name, form = _name(line), table.grid.forms.get(line.number)
        looks = {"plural": re.search(r"[^su]s$", name), "capitals": name.isupper(), "bare": not line.others}
        words = _COLLECTIVE_WORD.findall(name.lower()) if name else ["none"]
        for mark in {*filter(looks.get, looks), f"as {form}", *(f"word {w}" for w in [*words, *["any"] * bool(words)])}:
            marked[mark].append(place)
    running, heads = list(accumulate(copies, initial=0)), [0]
    while heads[-1] < len(rows):  # the rows that would head sections of two or more, if the list were all such
        heads.append(max(heads[-1] + 3, bisect_left(running, running[heads[-1] + 1] + copies[heads[-1]])))
    marked["sections"] = heads[:-1] if heads[2:] and heads[-1] == len(rows) else []
    found = {place for place, line in enumerate(rows) if _NO_PIECE.fullmatch(_name(line))}
    for mark, places in marked.items():
        below = [a for a, b in pairwise([*places, len(rows)]) if 0 < copies[a] == running[b] - running[a + 1]]
        above = [b for a, b in pairwise([-1, *places]) if 0 < copies[b] == running[b] - running[a + 1]]
        heads_all = below == places and places[:1] == [0] and rows[2:]
        found.update(below + above if mark.startswith("word") else below if heads_all else ())
    found = {place for place in found if not _has_words(rows[place])}
    for place in (0, len(rows) - 1) if rows[2:] and not table.skipped else ():
        name, is_bare = _name(rows[place]), len(rows[place].cells) < 3 and not rows[place].others
        is_in_a_bag = not table.given and not place and table.grid.forms.get(rows[0].number) == "Guard: 4"
        is_likely = is_bare and copies[place] >= 5 and not is_in_a_bag and not _FILLER.match(name)
        found |= {place} if 2 * copies[place] == running[-1] and (is_likely or _COLLECTIVE_WORD.search(name)) else set()
    return {rows[place].number for place in found if not _name(rows[place]).startswith(('"', "“"))} & counts.keys()
