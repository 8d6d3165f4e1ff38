"""Dice and bags as designers write them."""

import keyword
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from designlab.errors import InputError, whole
from designlab.odds.dice import MAX_DICE, MAX_FACES
from designlab.odds.draws import MAX_KINDS, MAX_PIECES

Value = int | str
Face = tuple[Value | None, ...]
"""A side of a die or a piece in a bag: its value in each column, or None where it is blank."""

RAREST_EXPLOSION = 10**8
"""A die explodes until going on is rarer than one in this many, so 100 dice lose under one in a million."""
DICE = r"(\d{0,4})d(\d{1,4}|%|f|\s*\[[^\[\]]+\])(?:r(\d{1,4}))?(!(?!=))?(?:k([hl]?)(\d{0,3}))?(?!\w)"

_GRAMMAR = {"if", "else", "and", "or", "not", "in"}
_NAME, _COUNT = r"(?P<name>[^\W\d]\w*(?: [^\W\d]\w*)*?)", r"(?P<count>\d{1,9})"
_ENTRIES = (
    rf"(?P<name>[^:=]+?) ?[:=] ?{_COUNT}",
    rf"{_COUNT}(?: ?[x×])? {_NAME}",
    rf"{_NAME} (?:[x×] ?)?{_COUNT}",
)


class Lot(NamedTuple):
    """So many like dice, or so many pieces from one bag."""

    size: int
    faces: Mapping[Face, int]
    kept: range
    """The places that count, from the lowest up."""


@dataclass(frozen=True)
class Handful:
    """What is rolled or drawn at once. In a formula, its `columns` name the values that it shows."""

    lots: Sequence[Lot]
    columns: Sequence[str] = ("dice",)
    is_drawn: bool = False
    bonus: int = 0
    notes: Sequence[str] = ()

    @property
    def keeps_all(self) -> bool:
        return all(len(lot.kept) == lot.size for lot in self.lots)

    def values(self, column: int) -> list[Value]:
        shown = (face[column] for lot in self.lots for face in lot.faces)
        return [value for value in dict.fromkeys(shown) if value is not None]


def read_value(text: str) -> Value:
    """
    >>> read_value("+1"), read_value("−2"), read_value(" Dark blue")
    (1, -2, 'dark_blue')
    """
    text = text.strip().lower().replace("−", "-")
    if not re.search(r"[^\W\d]", text):
        return int(text) if re.fullmatch(r"[+-]?\d{1,9}", text) else text
    return unreserved("_".join(re.findall(r"\w+", text)))


def merged_names(texts: Iterable[str]) -> list[str]:
    """A note for each set of names that differ only in signs, which a name in a formula cannot hold."""
    alike = defaultdict[Value, dict[tuple[str, ...], str]](dict)
    for text in texts:
        if isinstance(name := read_value(text), str):
            signs = re.findall(r"[+#*♯♭♠♣♥♦]|-(?= ?\d)|-$", text.strip().replace("−", "-"))
            alike[name].setdefault(tuple(signs), f"“{text.strip()}”")
    return [
        f"{' and '.join(spellings.values())} count as one: signs in a name are ignored. Rename them in words."
        for spellings in alike.values()
        if len(spellings) > 1
    ]


def unreserved(text: str) -> str:
    """With _ after words such as class and pass, which mean something to Python's parser but not in a formula."""
    return re.sub(rf"\b({'|'.join(set(keyword.kwlist) - _GRAMMAR)})\b", r"\1_", text)


def read_dice(text: str) -> Handful:
    """Dice such as "4d6kh3 + d[0, 0, skull] - 1"."""
    lots, bonus, notes = [], 0, []
    rest = re.sub(r"\b(?:(\d+) *)?d *(?=[\d\[])", r"\1d", text.lower().replace("−", "-"))  # as in 2 d 6
    while rest := rest.lstrip(" ,").rstrip(" ,+"):
        if match := re.match(rf"\+?\s*{DICE}", rest):
            count, sides, again, explodes, end, keep = match.groups()
            size, faces = whole("The number of dice", int(count or 1), 0, MAX_DICE), _faces(sides.strip())
            if (explodes or keep is not None) and any(isinstance(face, str) for face in faces):
                raise InputError(f"In {match[0]!r}, only dice with numbers on every face can explode or be kept.")
            notes += merged_names(sides.strip(" []").split(","))
            first = _rerolled(faces, int(again)) if again else faces
            if explodes:
                first, rolls = _exploded(first, faces)
                notes.append(
                    f"An exploding d{sides} adds up its rolls as one die, and is cut off after {rolls} of them, "
                    "which changes less than one result in a million."
                )
            kept = size if keep is None else whole(f"The number kept of {size} dice", int(keep or 1), 1, size)
            places = range(kept) if end == "l" else range(size - kept, size)
            lots += [Lot(size, {(face,): ways for face, ways in first.items()}, places)] if size else []
        elif match := re.match(r"([+-])\s*(\d{1,7})(?!\w| *d)", rest):
            bonus += int(match[1] + match[2])
        else:
            raise InputError(f"{rest[:40]!r} cannot be read as dice. Write them like 2d8 + d[0, 1, skull] + 3.")
        rest = rest[match.end() :]
    return Handful(lots, bonus=bonus, notes=notes)


def _faces(sides: str) -> Counter[Value]:
    if not sides.startswith("["):
        top = whole("The number of sides", int({"%": 100, "f": 3}.get(sides, sides)), 1, MAX_FACES)
        return Counter((-1, 0, 1) if sides == "f" else range(1, top + 1))
    if re.search(r"[\[,]\s*,", sides):
        raise InputError(f"d{sides[:40]} has an empty face. Write 0 or blank for it.")
    sides = re.sub(r"(?<=[\[,])\s*([+-])\s+(?=\d+\s*[,\]])", r"\1", sides)  # as in - 1
    has_words = re.search(r"[^\W\d]", sides) and "," in sides
    faces = [face for face in re.split("," if has_words else r"[,\s]", sides[1:-1]) if face.strip()]
    whole("The number of faces", len(faces), 1, MAX_FACES)
    return Counter(map(read_value, faces))


def _rerolled(faces: Counter[Value], again: int) -> Counter[Value]:
    if again not in faces:
        raise InputError(f"The die has no {again} to reroll.")
    return Counter({face: ways * (faces[again] + faces.total() * (face != again)) for face, ways in faces.items()})


def _exploded(first: Counter[Value], faces: Counter[Value]) -> tuple[Counter[Value], int]:
    """The totals of a die that is rolled again on its top face, and the most rolls that are followed."""
    top, totals, rolls = max(map(int, faces)), Counter[Value](), 1
    if 2 * faces[top] > faces.total():
        raise InputError("A die can explode on no more than half of its faces.")
    while first[top] * RAREST_EXPLOSION > (first + totals).total():
        totals.update({int(face) + top * (rolls - 1): ways for face, ways in first.items() if face != top})
        totals = Counter({total: ways * faces.total() for total, ways in totals.items()})
        first, rolls = Counter({face: ways * first[top] for face, ways in faces.items()}), rolls + 1
    return totals + Counter({int(face) + top * (rolls - 1): ways for face, ways in first.items()}), rolls


def read_bag(text: str) -> dict[Value, int]:
    """
    >>> read_bag("5 Red, dark blue: 3, green x2, +1: 4")
    {'red': 5, 'dark_blue': 3, 'green': 2, 1: 4}
    """
    bag: dict[Value, int] = {}
    for entry in filter(None, (" ".join(part.split()) for part in re.split(r"[,;\n]", text.lower()))):
        if not (match := next(filter(None, (re.fullmatch(form, entry) for form in _ENTRIES)), None)):
            raise InputError(f"{entry[:40]!r} cannot be read. Give a name and a number for each kind: red: 5, blue: 3.")
        if (name := read_value(match["name"])) in bag:
            raise InputError(f"{name!r} is listed twice.")
        if name in {"hand", *_GRAMMAR}:
            raise InputError(f"{name!r} means something else in a formula. Give those pieces another name.")
        bag[name] = whole(f"The number of {name!r}", int(match["count"]), 0, MAX_PIECES)
    whole("The number of kinds", len(bag), 1, MAX_KINDS)
    return bag


def drawing(drawn: int, bag: Mapping[Face, int], columns: Sequence[str] = (), blanks: int = 0) -> Handful:
    """A draw from pieces that each have a name, then a value in these columns. Last comes their place in the list."""
    size = whole("The size of the bag", sum(bag.values()) + blanks, 0, 2 * MAX_PIECES)
    if whole("The number drawn", drawn, 0, MAX_PIECES) > size:
        raise InputError(f"The bag holds {size:,}, so {drawn:,} cannot be drawn.")
    names = {name: place for place, name in enumerate(dict.fromkeys(piece[0] for piece in bag), 1)}
    faces: dict[Face, int] = {(*piece, names[piece[0]]): copies for piece, copies in bag.items()}
    faces[(None,) * (len(columns) + 2)] = blanks
    return Handful([Lot(drawn, faces, range(drawn))], ("hand", *columns, ""), is_drawn=True)
