"""Dice as designers write them, and the `Handful` that dice and draws are both read into."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from designlab.errors import InputError, TwoReadings, whole
from designlab.odds.dice import MAX_DICE, MAX_FACES
from designlab.odds.formulas.names import Symbols, Value, read_value, spoken

Face = tuple[Any, ...]
"""A side of a die or a piece in a bag: its value in each column, or None where it is blank."""

EACH_ROLL = 1
"""The hidden column of a die's face that lists the rolls behind its value: several, if the die exploded."""
RAREST_EXPLOSION = 10**8
"""A die explodes until going on is rarer than one in this many, so 100 dice lose under one in a million."""
DICE = (
    r"(\d{0,4})d(\d{1,4}|%|f|\s*\[[^\[\]]+\])(?:r(\d{1,4}))?(!(?!=))?(?:(k[hl]?|d[hl])(\d{0,3}))?"
    r"(?: *x *(\d{1,4}))?(?!\w)"
)
"""Its groups are the count, the sides, a face to reroll, !, a rule to keep or drop and its number, and a multiplier."""


class Group(NamedTuple):
    """So many dice that are alike, or so many pieces drawn from one bag, with the ways that each face can come."""

    size: int
    faces: Mapping[Face, int]
    kept: range
    """The places that count when the group is sorted, from the lowest up."""


@dataclass(frozen=True)
class Handful:
    """What is rolled or drawn at once. In a formula, its `columns` name the values that it shows."""

    groups: Sequence[Group]
    words: str = ""
    """What it is, in plain words: "two 6-sided dice", or for a draw the bag: "8 pieces (5 red, 3 blue)"."""
    columns: Sequence[str] = ("dice",)
    is_drawn: bool = False
    bonus: int = 0
    """The number that is added to the dice, as in 2d6 + 3."""
    notes: Sequence[str] = ()
    errors: Mapping[int, str] = field(default_factory=dict)
    """For each column that cannot be used, such as one with a #REF! in it, the message that says why."""

    @property
    def keeps_all(self) -> bool:
        """Whether every die counts, with none dropped."""
        return all(len(group.kept) == group.size for group in self.groups)

    @cached_property
    def explodes(self) -> bool:
        """Whether any die can roll again and add."""
        return not self.is_drawn and any(face[EACH_ROLL][1:] for group in self.groups for face in group.faces)

    @cached_property
    def symbols(self) -> list[Symbols]:
        """The symbols in each column. A sheet's column of names holds kinds of piece, as its hand does."""
        columns = [self.values(column) for column in range(len(self.columns))]
        return [Symbols(values, are_kinds=self.is_drawn and values == columns[0]) for values in columns]

    def values(self, column: int) -> list[Value]:
        """The different values in a column, in the order that they were given."""
        shown = (face[column] for group in self.groups for face in group.faces)
        return [value for value in dict.fromkeys(shown) if value is not None]

    def single_rolls(self) -> list[int]:
        """The numbers that one roll of one of these dice can show, before any explosion is added."""
        rolls = {roll for group in self.groups for face in group.faces for roll in face[EACH_ROLL]}
        return sorted(roll for roll in rolls if isinstance(roll, int))


def read_dice(text: str, count: int = 0, sides: int = 6) -> Handful:
    """Dice such as "4d6kh3 + d[0, 0, skull] - 1", rolled beside `count` dice that are numbered from 1 to `sides`."""
    groups, words, notes, bonus = list[Group](), list[str](), list[str](), 0
    if count:
        groups.append(Group(count, {(n, (n,)): 1 for n in range(1, sides + 1)}, range(count)))
        words.append(_so_many(count, f"{sides}-sided"))
    rest = re.sub(r"\b(?:(\d+) *)?d *(?=[\d\[])", r"\1d", text.lower().replace("−", "-"))  # as in 2 d 6
    rest = re.sub(r"[*×](?=[^\]]*(?:\[|$))", "x", rest)  # outside the faces
    while rest := rest.lstrip(" ,").rstrip(" ,+"):
        if match := re.match(rf"\+?\s*{DICE}", rest):
            group, said, note = _read_group(match)
            groups, words = ([*groups, group], [*words, said]) if group.size else (groups, words)
            notes += filter(None, [note])
        elif match := re.match(r"([+-])\s*(\d{1,7})(?!\w| *[dx])", rest):
            bonus += int(match[1] + match[2])
        else:
            hint = " A target goes in the score, as in at_least(dice, 8)." if rest[0] in "<>=≥≤" else ""
            raise InputError(f"{rest[:40]!r} cannot be read as dice. Write them like 2d8 + d[0, 1, skull] + 3.{hint}")
        rest = rest[match.end() :]
    added = f" {'plus' if bonus > 0 else 'minus'} {abs(bonus)}" if bonus else ""
    return Handful(
        groups, " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]])) + added, bonus=bonus, notes=notes
    )


def _read_group(match: re.Match[str]) -> tuple[Group, str, str]:
    """(the group, its plain words, a note or nothing) for one match of `DICE`."""
    count, sides, again, explodes, rule, number, times = match.groups()
    size, faces, note = whole("The number of dice", int(count or 1), 0, MAX_DICE), _faces(sides.strip()), ""
    if (explodes or rule or times) and any(isinstance(face, str) for face in faces):
        raise InputError(f"In {match[0]!r}, only dice with numbers on every face can explode, be kept or multiply.")
    first = _rerolled(faces, int(again), f"d{sides}", size) if again else faces
    outcomes = Counter({(face,): ways for face, ways in first.items()})
    details = [f"rerolling a {again} once"] if again else []
    if explodes:
        outcomes = _exploded(first, faces)
        details.append(f"rolling again on each {max(faces)} and adding it")
        note = (
            f"An exploding d{sides} is cut off after {max(map(len, outcomes))} rolls, "
            "which changes less than one result in a million."
        )
    kept = _kept_places(size, rule, int(number or 1))
    if len(kept) < size:
        details.append(f"keeping the {'highest' if kept.start else 'lowest'} {len(kept)}")
    details += [f"multiplied by {times}"] if times else []
    by_face = Counter[Face]()
    for rolls, ways in outcomes.items():
        scaled = tuple(int(roll) * int(times) for roll in rolls) if times else rolls
        by_face[sum(map(int, scaled)) if explodes else scaled[0], scaled] += ways
    return Group(size, by_face, kept), _in_words(size, sides, faces, details), note


def _faces(sides: str) -> Counter[Value]:
    """How many sides show each value, for what follows the d: a number, %, f or a list in brackets."""
    if sides == "66":
        return Counter(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
    if not sides.startswith("["):
        top = whole("The number of sides", int({"%": 100, "f": 3}.get(sides, sides)), 1, MAX_FACES)
        return Counter((-1, 0, 1) if sides == "f" else range(1, top + 1))
    if re.search(r"[\[,]\s*,", sides):
        raise InputError(f"d{sides[:40]} has an empty face. Write 0 or blank for it.")
    sides = re.sub(r"(?<=[\[,])\s*([+-])\s+(?=\d+\s*[,\]])", r"\1", sides)  # as in - 1
    faces = [face.strip() for face in sides[1:-1].split("," if "," in sides else None) if face.strip()]
    whole("The number of faces", len(faces), 1, MAX_FACES)
    for face in faces:
        if re.fullmatch(r"[+-]?\d+(\s+[+-]?\d+)+", face):
            raise TwoReadings(
                f"In d{sides[:40]}, {face} could be one face or several. For several, write {', '.join(face.split())}. "
                f"For one, write its total, {sum(map(int, face.split()))}."
            )
    return Counter(map(read_value, faces))


def _rerolled(faces: Counter[Value], again: int, die: str, size: int) -> Counter[Value]:
    """The ways to end on each face when the face `again` is rerolled once."""
    if again not in faces:
        raise InputError(f"The die has no {again} to reroll.")
    numbers = [face for face in faces if isinstance(face, int)]
    if min(numbers) < again < max(numbers):
        names = "abc"[:size]
        rolls, more = "".join(f"{name} = {die}; " for name in names), " + …" if size > len(names) else ""
        example = rolls + " + ".join(f"({die} if {name} <= {again} else {name})" for name in names) + more
        raise TwoReadings(
            f"{die}r{again} could reroll only a {again}, or anything up to {again}. For anything up to {again}, write "
            f"the formula {example}. For only a {again}, write == in place of <=."
        )
    return Counter({face: ways * (faces[again] + faces.total() * (face != again)) for face, ways in faces.items()})


def _exploded(first: Counter[Value], faces: Counter[Value]) -> Counter[Any]:
    """The ways to get each run of rolls from a die that rolls again on its top face. `first` is its first roll."""
    top, runs, tops = max(map(int, faces)), Counter[Any](), list[int]()
    if 2 * faces[top] > faces.total():
        raise InputError("A die can explode on no more than half of its faces.")
    while first[top] * RAREST_EXPLOSION > first.total() + runs.total():
        runs.update({(*tops, face): ways for face, ways in first.items() if face != top})
        runs = Counter({run: ways * faces.total() for run, ways in runs.items()})
        first, tops = Counter({face: ways * first[top] for face, ways in faces.items()}), [*tops, top]
    return runs + Counter({(*tops, face): ways for face, ways in first.items()})


def _kept_places(size: int, rule: str | None, number: int) -> range:
    """The places that count among so many sorted dice, under a rule to keep (k, kh, kl) or drop (dh, dl) a number."""
    if not rule:
        return range(size)
    if rule.startswith("k"):
        kept = whole(f"The number kept of {size} dice", number, 1, size)
    else:
        kept = size - whole(f"The number dropped of {size} dice", number, 0, size - 1)
    return range(kept) if rule in ("kl", "dh") else range(size - kept, size)


def _so_many(count: int, kind: str = "") -> str:
    """A number of dice in words, as in "two 6-sided dice"."""
    small = ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"]
    noun = "die" if count == 1 else "dice"
    return (
        f"{small[count]} {kind} {noun}".replace("  ", " ") if count < len(small) else f"{count} {noun}, {kind or 'all'}"
    )


def _in_words(size: int, sides: str, faces: Counter[Value], details: list[str]) -> str:
    """A group of dice in plain words, with the `details` of how it is rolled in brackets."""
    if sides == "66":
        dice, details = _so_many(size, "d66"), ["two 6-sided dice read as tens and units", *details]
    elif sides.isdigit() or sides == "%":
        dice = _so_many(size, f"{len(faces)}-sided")
    else:
        dice = f"{_so_many(size)} with the faces {' / '.join(map(spoken, faces.elements()))}"
    return f"{dice} ({', '.join(details)})" if details else dice
