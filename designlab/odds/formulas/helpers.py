"""The functions that a formula can use on a roll or a hand. Each takes the values shown, numbers ascending."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import groupby
from typing import Any, NamedTuple

from designlab.odds.formulas.notation import Face, Value

Values = tuple[Any, ...]


def highest(values: Values, how_many: int = 1) -> int:
    """The sum of the highest few."""
    return lowest(values[::-1], how_many)


def lowest(values: Values, how_many: int = 1) -> int:
    if how_many % 1 or how_many < 0:
        raise ValueError(f"it asks for the highest or lowest {how_many}, which must be a whole number, 0 or more")
    return sum(values[: int(how_many)])


def longest_run(values: Values) -> int:
    """Along a run, each value is the same distance from its place among the distinct values."""
    offsets = (value - place for place, value in enumerate(sorted(set(values))))
    return max((len(list(run)) for _, run in groupby(offsets)), default=0)


def _pairs(mine: Values, theirs: Values) -> Iterable[tuple[int, int]]:
    """Highest against highest, and so on down. Spare dice have no part."""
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
MATCHING = ("count_of", "size", "different", "largest_set", "sets")
"""These see words as well as numbers."""
ADDING = ("sum", "count_of", "at_least", "at_most", "size")
"""To these, each die adds its own part, whatever the others show."""
EXAMPLES = {"highest": 2, "lowest": 2, "count_of": 6, "at_least": 5, "at_most": 2, "sets": 2} | dict.fromkeys(
    ("pairs_won", "pairs_tied"), "2d6"
)


def example_call(helper: str, subject: str) -> str:
    """How a helper is written, as in highest(dice, 2), where the `subject` is dice."""
    return f"{helper}({subject}, {EXAMPLES[helper]})" if helper in EXAMPLES else f"{helper}({subject})"


def in_order(value: Value | None) -> tuple[bool, bool, Value]:
    """Blanks, then words, then numbers."""
    return value is not None, isinstance(value, int), 0 if value is None else value


class Look(NamedTuple):
    """A helper used on one column of a handful, such as highest(dice, 3). Without `arguments`, the values whole."""

    helper: str
    handful: str
    column: int
    arguments: Values | None

    def __str__(self) -> str:
        return self.helper

    @property
    def adds(self) -> bool:
        return self.helper in ADDING and self.arguments is not None

    def sees(self, face: Face) -> Any:
        """All that matters of a face: its value, or the part that it adds."""
        value = face[self.column] if self.helper in MATCHING or isinstance(face[self.column], int) else None
        return HELPERS[self.helper](() if value is None else (value,), *self.arguments or ()) if self.adds else value

    def of(self, seen: Iterable[Any]) -> Any:
        if self.adds:
            return sum(seen)
        values = tuple(sorted((value for value in seen if value is not None), key=in_order))
        return values if self.arguments is None else HELPERS[self.helper](values, *self.arguments)
