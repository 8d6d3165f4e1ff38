"""The functions that a formula can use on a roll or a hand. Each takes the values shown, numbers ascending."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import Any

from designlab.odds.formulas.names import Value

Values = tuple[Any, ...]
Face = tuple[Any, ...]
"""A side of a die or a piece in a bag: its value in each column, or None where it is blank."""


def highest(values: Values, how_many: int = 1) -> int:
    """The total of the highest few values."""
    return lowest(values[::-1], how_many)


def lowest(values: Values, how_many: int = 1) -> int:
    """The total of the lowest few values."""
    if how_many % 1 or how_many < 0:
        raise ValueError(f"it asks for the highest or lowest {how_many}, which must be a whole number, 0 or more")
    return sum(values[: int(how_many)])


def longest_run(values: Values) -> int:
    """The most values in a row. Along a run, each is the same distance from its place among the different values."""
    offsets = (value - place for place, value in enumerate(sorted(set(values))))
    return max((len(list(run)) for _, run in groupby(offsets)), default=0)


def _pairs(mine: Values, theirs: Values) -> Iterable[tuple[int, int]]:
    """Two rolls paired off, highest against highest and so on down. Spare dice are left out."""
    return zip(mine[::-1], theirs[::-1], strict=False)


HELPERS: dict[str, Callable[..., Any]] = {
    "sum": lambda values: sum(values),
    "highest": highest,
    "lowest": lowest,
    "count_of": lambda values, value, *others: sum(each in (value, *others) for each in values),
    "at_least": lambda values, value: sum(each >= value for each in values),
    "at_most": lambda values, value: sum(each <= value for each in values),
    "size": len,
    "different": lambda values: len(set(values)),
    "largest_set": lambda values: max(Counter(values).values(), default=0),
    "best_set": lambda values: max((value * values.count(value) for value in values), default=0),
    "sets": lambda values, size=2: sum(count >= size for count in Counter(values).values()),
    "longest_run": longest_run,
    "pairs_won": lambda mine, theirs: sum(a > b for a, b in _pairs(mine, theirs)),
    "pairs_tied": lambda mine, theirs: sum(a == b for a, b in _pairs(mine, theirs)),
}
WORD_HELPERS = ("count_of", "size", "different", "largest_set", "sets")
"""The helpers that work on faces with words, as well as on numbers."""
ADDITIVE_HELPERS = ("sum", "count_of", "at_least", "at_most", "size")
"""The helpers to which each die adds its own part, whatever the others show."""
FORMULA_HELPERS = ("count_where", "rolls_until")
"""The helpers whose argument is itself a formula. `Scorer` compiles them, so they are not in `HELPERS`."""
EXAMPLES: dict[str, object] = {"highest": 2, "lowest": 2, "count_of": 6, "at_least": 5, "at_most": 2, "sets": 2}
EXAMPLES |= {"pairs_won": "2d6", "pairs_tied": "2d6", "count_where": "face >= 5", "rolls_until": 100}


def example_call(helper: str, subject: str) -> str:
    """How a helper is written, as in highest(dice, 2), where the `subject` is dice."""
    return f"{helper}({subject}, {EXAMPLES[helper]})" if helper in EXAMPLES else f"{helper}({subject})"


def in_order(value: Value | None) -> tuple[bool, bool, Value]:
    """A key that sorts any values: blanks, then words, then numbers."""
    return value is not None, isinstance(value, int), 0 if value is None else value


@dataclass(frozen=True)
class Statistic:
    """One number that a formula needs from a handful: a helper used on one of its columns, such as highest(dice, 3)."""

    helper: str
    source: Any
    """Which handful it is about, as a key of `Scorer.handfuls`."""
    column: int
    arguments: Values | None
    """The helper's other arguments. None if they depend on a roll: the statistic is then all the values, sorted."""
    sees: Callable[[Face], Any] = field(compare=False)
    """Reduces a face to what this statistic needs of it: its value or, if the statistic `adds`, the amount added."""
    sees_each_roll: bool = False
    """Whether each roll of an exploding die counts as a die of its own, and not only the die's total."""

    def __hash__(self) -> int:
        return hash(self.arguments) ^ id(self.source)  # quick, since formulas look statistics up for every roll

    def __str__(self) -> str:
        return " + ".join(map(str, self.arguments or ())) if self.helper == "count_of" else self.helper

    @cached_property
    def adds(self) -> bool:
        """Whether each die or piece adds a part of its own to the result, whatever the others show."""
        return self.helper in ADDITIVE_HELPERS and self.arguments is not None

    def of(self, seen: Iterable[Any]) -> Any:
        """The statistic's value for a roll or a hand, given what it `sees` of each face."""
        if self.adds:
            return sum(seen)
        values = tuple(sorted((value for value in seen if value is not None), key=in_order))
        return values if self.arguments is None else HELPERS[self.helper](values, *self.arguments)
