"""The functions that a formula can use on a roll or a hand. Each takes its values in ascending order."""

from collections import Counter
from collections.abc import Callable
from itertools import groupby
from typing import Any

Values = tuple[int, ...]


def total(values: Values) -> int:
    return sum(values)


def highest(values: Values, how_many: int = 1) -> int:
    """The sum of the highest few."""
    return sum(values[::-1][: _few(how_many)])


def lowest(values: Values, how_many: int = 1) -> int:
    return sum(values[: _few(how_many)])


def count_of(values: Values, value: int, *others: int) -> int:
    return sum(each in (value, *others) for each in values)


def at_least(values: Values, value: int) -> int:
    return sum(each >= value for each in values)


def at_most(values: Values, value: int) -> int:
    return sum(each <= value for each in values)


def different(values: Values) -> int:
    return len(set(values))


def largest_set(values: Values) -> int:
    """The most that match."""
    return max(Counter(values).values(), default=0)


def best_set(values: Values) -> int:
    """The highest sum of values that match."""
    return max((value * count for value, count in Counter(values).items()), default=0)


def sets(values: Values, size: int = 2) -> int:
    """How many values show at least `size` times."""
    return sum(count >= size for count in Counter(values).values())


def longest_run(values: Values) -> int:
    """Along a run, each value is the same distance from its place among the distinct values."""
    offsets = (value - place for place, value in enumerate(sorted(set(values))))
    return max((len(list(run)) for _, run in groupby(offsets)), default=0)


def _few(how_many: int) -> int:
    if how_many % 1 or how_many < 0:
        raise ValueError(f"it asks for the highest or lowest {how_many}, which must be a whole number, 0 or more")
    return int(how_many)


_OTHERS = (highest, lowest, count_of, at_least, at_most, different, largest_set, best_set, sets, longest_run)
HELPERS: dict[str, Callable[..., int]] = {"sum": total} | {helper.__name__: helper for helper in _OTHERS}
_EXAMPLE_NUMBERS = {"highest": 2, "lowest": 2, "count_of": 6, "at_least": 5, "at_most": 2, "sets": 2}


def example(helper: str, subject: str) -> str:
    return f"{helper}({subject}, {_EXAMPLE_NUMBERS[helper]})" if helper in _EXAMPLE_NUMBERS else f"{helper}({subject})"


def helpers_for(subject: str) -> dict[str, Callable[..., int]]:
    """The helpers for a formula in which the values are called `subject`. A misused one gives an example."""
    return {name: _checked(helper, example(name, subject)) for name, helper in HELPERS.items()}


def _checked(helper: Callable[..., int], usage: str) -> Callable[..., int]:
    def apply(*arguments: Any) -> int:
        try:
            return helper(*arguments)
        except TypeError:  # too many numbers, or too few
            raise ValueError(f"a helper in it is written like {usage}") from None

    return apply
