"""What dice are, once the grammar has read them, and the `Handful` that dice and draws are both made into."""

import ast
import operator
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil, log
from typing import Any, NamedTuple

from designlab.errors import InputError, TwoReadings, whole
from designlab.odds.dice import MAX_DICE, MAX_FACES
from designlab.odds.draws import MAX_PIECES
from designlab.odds.formulas.helpers import Face, Statistic, Values
from designlab.odds.formulas.names import NUMBER_WORDS, Symbols, Value, read_value, spoken
from designlab.odds.formulas.parsing import Dice, Modifier, Parsed
from designlab.words import listing

RAREST = 10**8
"""Rolls that could go on for ever stop where going on is rarer than one in this many."""
STAND_IN_SIDES = 20
"""For dice whose sides come from another roll, while the formula is compiled and read back."""
MAX_EXPLOSION_STEPS = 5_000_000
_TESTS = {">=": (operator.ge, "{} or more"), "<=": (operator.le, "{} or less")}


class Explosion(NamedTuple):
    """A die that shows one of the faces `on` is rolled again and added, up to so many `more` times."""

    on: frozenset[int]
    faces: Mapping[Face, int]
    """The ways to get each face on those further rolls."""
    more: int
    compounds: bool
    """Whether it is written !!, so that helpers see only the die's total, and never count its rolls one by one."""


class Group(NamedTuple):
    """So many dice that are alike, or so many pieces drawn from one bag, with the ways that each face can come."""

    size: int
    faces: Mapping[Face, int]
    kept: range
    """Which of the dice count, by their places when sorted from the lowest up: range(1, 4) for 4d6kh3."""
    explosion: Explosion | None = None

    def seen_by(self, statistics: Sequence[Statistic]) -> Counter[Values]:
        """The ways for one die or piece to come up, by (what each statistic `sees` of it, ..., its own value)."""
        tallies = [each for each in statistics if each.sees_each_roll and self.explosion]
        seen = Counter[Values]()
        for face, ways in (self._exploded(self.explosion, tallies) if self.explosion else self.faces).items():
            looks = (face[1 + tallies.index(each)] if each in tallies else each.sees(face) for each in statistics)
            seen[*looks, face[0]] += ways
        return +seen

    def _exploded(self, explosion: Explosion, tallies: Sequence[Statistic]) -> Counter[Values]:
        """The ways for one exploding die to end, by (its total, each of the `tallies` summed over its rolls, ...)."""
        ended, going, faces = Counter[Values](), {(0,) * (1 + len(tallies)): 1}, self.faces
        for left in reversed(range(explosion.more + 1)):
            before, going, later = going, Counter(), sum(explosion.faces.values()) ** left
            for face, ways in faces.items():
                step = (face[0], *(each.sees(face) for each in tallies))
                into, weight = (going, ways) if left and face[0] in explosion.on else (ended, ways * later)
                for so_far, paths in before.items():
                    into[tuple(map(operator.add, so_far, step))] += paths * weight
            faces = explosion.faces
        return ended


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

    @property
    def adds_rolls(self) -> bool:
        """Whether an explosion adds a roll that can be counted as a die of its own."""
        return any(group.explosion and not group.explosion.compounds for group in self.groups)

    @cached_property
    def symbols(self) -> list[Symbols]:
        """The symbols in each column. A sheet's column of names holds kinds of piece, as its hand does."""
        columns = [self.values(column) for column in range(len(self.columns))]
        return [Symbols(values, self.is_drawn, self.is_drawn and values == columns[0]) for values in columns]

    def values(self, column: int = 0) -> list[Value]:
        """The different values in a column, in the order that they were given, before any explosion."""
        shown = (face[column] for group in self.groups for face in group.faces)
        return [value for value in dict.fromkeys(shown) if value is not None]


def read_dice(text: str, count: int = 0, sides: int = 6) -> Handful:
    """Dice such as "4d6kh3 + d[0, 0, skull] - 1", rolled beside `count` dice that are numbered from 1 to `sides`."""
    parsed = Parsed(text, "handful")
    dice = [Dice("", count, str(sides), []), *(each for pool in parsed.pools.values() for each in pool)]
    if any(isinstance(part, ast.expr) for each in dice for part in (each.size, each.sides)):
        raise InputError("A roll that sets the next roll's dice goes in the formula, as in sum((1d6)d6).")
    return handful_of([each for each in dice if each.size], bonus=parsed.tree)


def handful_of(dice: Sequence[Dice], words: Callable[[Any], str] = str, bonus: int = 0) -> Handful:
    """These dice, rolled together, with a `bonus` added.

    Where a formula gives their number or their sides, the result is only a stand-in that shows which faces there can
    be, and `words` puts that formula in words. `handful_with_sizes` gives the real dice.
    """
    groups, said, notes = list[Group](), list[str](), list[str]()
    for each in dice:
        is_fixed, has_sides = not isinstance(each.size, ast.expr), not isinstance(each.sides, ast.expr)
        faces = _faces(each.sides if has_sides else STAND_IN_SIDES, each.text)
        group, details = _with_modifiers(each.size if is_fixed else 1, faces, each)
        kind, noun = f"{len(faces)}-sided", "die" if each.size == 1 else "dice"
        if each.sides == "66" and each.text:
            kind, details = "d66", ["two 6-sided dice read as tens and units", *details]
        elif not has_sides:
            kind, noun = "", f"{noun} with as many sides as {words(each.sides)}"
        elif each.sides == "f" or isinstance(each.sides, list):
            listed = (spoken(face) + f" on {n} sides" * (n > 1) for face, n in faces.items())
            kind, noun = "", f"{noun} with the faces {' / '.join(listed)}"
        if not is_fixed:
            many = f"as many {kind} {noun} as {words(each.size)}"
        elif each.size < len(NUMBER_WORDS):
            many = f"{NUMBER_WORDS[each.size]} {kind} {noun}"
        else:
            many = f"{each.size} {noun}, {kind}"
        groups.append(group)
        said.append(" ".join(many.split()).rstrip(",") + (f" ({', '.join(details)})" if details else ""))
        if group.explosion and group.explosion.more > 1:
            cut = f"is cut off after {group.explosion.more + 1} rolls" if has_sides else "is cut off"
            notes.append(f"Each die of {each.text} {cut}, which changes less than one result in a million.")
    added = f" {'plus' if bonus > 0 else 'minus'} {abs(bonus)}" if bonus else ""
    return Handful(groups, listing(said) + added, bonus=bonus, notes=notes)


def handful_with_sizes(dice: Sequence[Dice], results: Mapping[Any, int]) -> Handful:
    """These dice, once the formulas that give their number or their sides have come to these `results`."""
    sides = (results[each.sides] if isinstance(each.sides, ast.expr) else each.sides for each in dice)
    sized = zip(dice, sides, strict=True)
    return Handful([_with_modifiers(results.get(d.size, d.size), _faces(sides, d.text), d)[0] for d, sides in sized])


def _faces(sides: Any, text: str) -> Counter[Value]:
    """How many sides show each value. Without `text`, they came from a box, so that 66 is just a 66-sided die."""
    if isinstance(sides, list):
        faces = Counter[Value]()
        for label, times in sides:
            if re.fullmatch(r"[+-]?\d+(\s+[+-]?\d+)+", label):
                several, one = (text.replace(label, new) for new in (", ".join(label.split()), "{}"))
                ways = {"For several": several, "For one": one.format(sum(map(int, label.split())))}
                raise TwoReadings.between(f"{label} could be one face or several.", ways)
            faces[read_value(label)] += whole(f"The number of sides that show {label}", times, 0, MAX_PIECES)
        whole("The number of faces", len(+faces), 1, MAX_FACES)
        return +faces
    if text and sides == "66":
        return Counter(10 * tens + units for tens in range(1, 7) for units in range(1, 7))
    if text and sides in ("33", "44", "55", "77", "88", "99", "36", "46", "68"):
        tens, units = divmod(int(sides), 10)
        ways = {"For one die": text.replace(f"d{sides}", f"d[1..{sides}]"), "For two": f"d{tens}x10 + d{units}"}
        raise TwoReadings.between(f"d{sides} could be one die, or two that are read as tens and units.", ways)
    top = whole("The number of sides", int({"%": 100, "f": 3}.get(str(sides), sides)), 1, MAX_FACES)
    return Counter((-1, 0, 1) if sides == "f" else range(1, top + 1))


def _with_modifiers(size: int, faces: Counter[Any], dice: Dice) -> tuple[Group, list[str]]:
    """The `Group` of so many dice, and its modifiers in words. Rerolls come first, then explosions, then the rest."""
    whole("The number of dice", size, 0, MAX_DICE)
    first, kept, times, explosion, details = faces, range(size), 1, None, []
    by_verb = {verb: [each for each in dice.modifiers if each.verb[0] in verb] for verb in ("r", "!", "kd", "x")}
    if len(by_verb["r"]) < len(dice.modifiers) and any(isinstance(face, str) for face in faces):
        raise InputError(f"In {dice.text!r}, only dice with numbers on every face can explode, be kept or multiply.")
    if rerolls := by_verb["r"]:
        on, which = _faces_affected(faces, rerolls, dice.text)
        again, is_once = sum(faces[face] for face in on), rerolls[0].verb != "rr"
        first = Counter({face: n * (again * is_once + faces.total() * (face not in on)) for face, n in faces.items()})
        details.append(f"rerolling a {which} {'once' if is_once else 'until it is gone'}")
        whole("The number of faces that are not rerolled for ever", len(+first), 1, MAX_FACES)
    for each in by_verb["x"]:
        times *= whole("A die's multiplier", each.number, 0, 9_999)
    if explosions := by_verb["!"]:
        on, which = _faces_affected(faces, explosions, dice.text)
        chance, verb = sum(faces[face] for face in on) / faces.total(), explosions[0].verb
        more = 1 if verb == "!o" else ceil(log(RAREST) / -log(min(chance, 0.999))) - 1
        if more**2 * len(faces) * min(max(on) - min(on) + 1, len(on) ** 3) > MAX_EXPLOSION_STEPS:
            raise InputError(f"{dice.text} explodes too often, which is past the limit. Let it explode on fewer faces.")
        later = {(face * times,): ways for face, ways in faces.items()}
        explosion = Explosion(frozenset(face * times for face in on), later, more, verb == "!!")
        details.append(f"rolling again on {'a' if more == 1 else 'each'} {which} and adding it{', once' * (more == 1)}")
    for verb, _, number in by_verb["kd"]:
        most = MAX_DICE if isinstance(dice.size, ast.expr) else len(kept) - (verb[0] == "d")
        number = whole(f"The number {'kept' if verb[0] == 'k' else 'dropped'} of {size} dice", number, 0, most)
        cut = number if verb[1] == "l" else max(0, len(kept) - number)
        kept = kept[:cut] if verb in ("kl", "dh") else kept[cut:]
        doing, end = "keeping" if verb[0] == "k" else "dropping", "lowest" if verb[1] == "l" else "highest"
        details.append(f"{doing} the {end} {number}")
    details += [f"multiplied by {times}"] * (times != 1)
    scaled = Counter[Face]()
    for face, ways in first.items():
        scaled[face * times,] += ways
    return Group(size, scaled, kept, explosion), details


def _faces_affected(faces: Counter[Any], modifiers: Sequence[Modifier], text: str) -> tuple[set[int], str]:
    """The faces that some rerolls or explosions apply to, and those in words."""
    numbers, passing, words = [face for face in faces if isinstance(face, int)], set[int](), []
    for verb, sign, number in modifiers:
        number = max(numbers) if number is None else number
        test, phrase = _TESTS.get(sign, (operator.eq, "{}"))
        if not (found := {face for face in numbers if test(face, number)}):
            hint = " To compare the die's total, put a space after the !." if verb[0] == "!" and sign else ""
            raise InputError(f"In {text}, the die has no {phrase.format(number)}.{hint}")
        if verb == "r" and not sign and min(numbers) < number < max(numbers) and not modifiers[1:]:
            tests = {f"For anything up to {number}": "<=", f"For only a {number}": "="}
            ways = {way: text.replace(f"r{number}", f"r{test}{number}") for way, test in tests.items()}
            raise TwoReadings.between(f"{text} could reroll only a {number}, or anything up to {number}.", ways)
        passing |= found
        words.append(phrase.format(number))
    return passing, " or ".join(words)
