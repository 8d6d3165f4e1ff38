"""Bags and decks as designers type them: "red: 5, blue: 3", or a line such as "4 Guard" for each kind."""

import re
from collections.abc import Mapping, Sequence

from designlab.errors import InputError, TwoReadings, whole
from designlab.odds.draws import MAX_KINDS, MAX_PIECES
from designlab.odds.formulas.names import GRAMMAR, Value, read_value, spoken
from designlab.odds.formulas.notation import Face, Group, Handful

TOTALS = ("total", "totals", "sum", "in_all", "in_total", "grand_total", "total_cards", "total_pieces")
MOST_LISTED = 8
_COUNT, _WORDS = r"(?P<count>\d{1,9})", r"[^\W\d][^\d:=]*?"
_COUNT_FIRST = rf"{_COUNT}(?: ?[x×])? (?P<name>[^:=]*[^\W\d][^:=]*)"
_ENTRIES = (rf"(?P<name>.+?) ?[:=] ?{_COUNT}", _COUNT_FIRST, rf"(?P<name>{_WORDS}) (?:[x×] ?)?{_COUNT}")


def read_bag(text: str) -> dict[Value, int]:
    """The number of pieces of each kind. An entry that gives the total is checked, and is no kind of its own.

    >>> read_bag("5 Red, dark blue: 3, green x2, +1: 4, total: 14")
    {'red': 5, 'dark_blue': 3, 'green': 2, 1: 4}
    """
    bag: dict[Value, int] = {}
    for entry in _entries(text.lower()):
        if not (match := next(filter(None, (re.fullmatch(form, entry) for form in _ENTRIES)), None)):
            raise InputError(f"{entry[:40]!r} cannot be read. Give a name and a number for each kind: red: 5, blue: 3.")
        if match.re.pattern == _COUNT_FIRST and (last := re.fullmatch(r"(.+) [x×]?(\d+)", entry)):
            raise TwoReadings(
                f"In {entry[:40]!r}, either number could be the count. "
                f"Write {match['name']}: {match['count']}, or else {last[1]}: {last[2]}."
            )
        if (name := read_value(match["name"])) in bag:
            raise InputError(f"{spoken(name)!r} is listed twice.")
        if name in {"hand", *GRAMMAR}:
            raise InputError(f"{name!r} means something else in a formula. Give those pieces another name.")
        bag[name] = int(match["count"])
    kinds = {name: whole(f"The number of {name!r}", n, 0, MAX_PIECES) for name, n in bag.items() if name not in TOTALS}
    for name in bag.keys() - kinds.keys():
        if bag[name] != sum(kinds.values()):
            raise TwoReadings(
                f"The total says {bag[name]:,}, but the kinds add up to {sum(kinds.values()):,}. Correct it, or list "
                f"the rest as a kind such as other. If {spoken(name)!r} is a kind of piece, give it another name."
            )
    whole("The number of kinds", len(kinds), 1, MAX_KINDS)
    return kinds


def _entries(text: str) -> list[str]:
    """The text of each kind's entry, with single spaces."""
    text = re.sub(r"(?m)^\s*[-*•] +(?=\d+\S* \S|[^\W\d])|(?<=\d),(?=\d{3}\b(?! *[:=\w]))", "", text)  # bullets; 1,000
    lines = [" ".join(line.split()) for line in re.split(r"[;\n]", text) if line.strip()]
    if len(lines) == 1 and not re.search("[,:=]", lines[0]):  # a list loses its line breaks in a one-line box
        for entry in (rf"\d+(?: ?[x×])? {_WORDS}(?= \d|$)", rf"{_WORDS} (?:[x×] ?)?\d+(?= |$)"):
            if " ".join(found := re.findall(entry, lines[0])) == lines[0]:
                return found
    has_comma_in_name = r"\d+(?: ?[x×])? [^\d:=]*[^\d:=,]"  # as in 4 Ann, the Bold
    parts = [[line] if lines[1:] and re.fullmatch(has_comma_in_name, line) else line.split(",") for line in lines]
    return [entry.strip() for entries in parts for entry in entries if entry.strip()]


def draw_from_typed(text: str, drawn: int, blanks: int = 0) -> Handful:
    """A draw of so many pieces from a bag as it is typed, with some `blanks` added that count for nothing."""
    bag = read_bag(text)
    kinds = [f"{count:,} {_as_a_kind(name)}" for name, count in bag.items()]
    kinds[MOST_LISTED:] = (
        [f"{len(kinds) - MOST_LISTED} more kinds"] if kinds[MOST_LISTED + 1 :] else kinds[MOST_LISTED:]
    )
    return draw_from_pieces({(name,): count for name, count in bag.items()}, drawn, blanks, ", ".join(kinds))


def _as_a_kind(name: Value) -> str:
    """A kind's name as it reads after its count."""
    return spoken(name) if spoken(name)[:1].isalpha() else f"of “{spoken(name)}”"


def draw_from_pieces(
    bag: Mapping[Face, int], drawn: int, blanks: int, contents: str, columns: Sequence[str] = ()
) -> Handful:
    """A draw from so many copies of each piece, where a piece is its name and then its value in each of the `columns`.

    `contents` says in words what the bag holds. Each face gains a last, hidden, column: its name's place in the list.
    """
    size = whole("The size of the bag", sum(bag.values()) + blanks, 0, 2 * MAX_PIECES)
    if whole("The number drawn", drawn, 0, MAX_PIECES) > size:
        raise InputError(f"The bag holds {size:,}, so {drawn:,} cannot be drawn.")
    names = {name: place for place, name in enumerate(dict.fromkeys(piece[0] for piece in bag), 1)}
    faces: dict[Face, int] = {(*piece, names[piece[0]]): copies for piece, copies in bag.items()}
    faces[(None,) * (len(columns) + 2)] = blanks
    words = f"{size:,} pieces ({contents}{f', {blanks:,} others' if blanks else ''})"
    return Handful([Group(drawn, faces, range(drawn))], words, ("hand", *columns, ""), is_drawn=True)
