"""An exact probability distribution over whole numbers."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import accumulate, starmap
from math import gcd, lcm, sqrt
from numbers import Rational, Real
from operator import mul
from typing import TYPE_CHECKING, Any, Protocol, cast, runtime_checkable

from designlab.errors import InputError, expect

if TYPE_CHECKING:
    import pandas as pd


@runtime_checkable
class Weighted(Protocol):
    """Anything that lists (outcome, weight) pairs: a dict, an icepool Die, a dyce H."""

    def items(self) -> Iterable[tuple[Any, Any]]: ...


@dataclass(frozen=True)
class Distribution:
    """Outcomes in ascending order, with positive weights in lowest terms. Build one with `from_weights`.

    >>> two_coins = Distribution.from_weights({0: 1, 1: 2, 2: 1})
    >>> two_coins.at_least(1), two_coins.more_than(1)
    (Fraction(3, 4), Fraction(1, 4))
    """

    outcomes: tuple[int, ...]
    weights: tuple[int, ...]

    @classmethod
    def from_weights(cls, mapping: Weighted) -> Distribution:
        """Outcomes with relative weights, which may be whole numbers or Fractions."""
        expect("The weights", mapping, dict | Weighted, "a dict of outcomes and weights")
        if not (pairs := sorted([pair for pair in starmap(_checked, mapping.items()) if pair[1]])):
            raise InputError("A distribution needs at least one outcome with a weight above 0.")
        outcomes, weights = zip(*pairs, strict=True)
        scale, common = lcm(*[w.denominator for w in weights]), gcd(*[w.numerator for w in weights])
        return cls(outcomes, tuple([weight * scale // common for weight in weights]))

    @cached_property
    def _running(self) -> tuple[int, ...]:
        return tuple(accumulate(self.weights, initial=0))

    @property
    def total(self) -> int:
        """The sum of the weights."""
        return self._running[-1]

    def items(self) -> list[tuple[int, Fraction]]:
        """(outcome, chance), ascending."""
        return [(outcome, Fraction(weight, self.total)) for outcome, weight in self._pairs()]

    def chance(self, outcome: float) -> Fraction:
        return self.at_least(outcome) - self.more_than(outcome)

    def at_most(self, outcome: float) -> Fraction:
        return Fraction(self._running[bisect_right(self.outcomes, _number(outcome))], self.total)

    def at_least(self, outcome: float) -> Fraction:
        return Fraction(self.total - self._running[bisect_left(self.outcomes, _number(outcome))], self.total)

    def more_than(self, outcome: float) -> Fraction:
        return 1 - self.at_most(outcome)

    def mean(self) -> Fraction:
        return Fraction(sum(map(mul, self.outcomes, self.weights)), self.total)

    def variance(self) -> Fraction:
        return Fraction(sum([x * x * weight for x, weight in self._pairs()]), self.total) - self.mean() ** 2

    def spread(self) -> float:
        """The standard deviation: a float, because it is a square root."""
        return sqrt(self.variance())

    def quantile(self, q: float | Fraction) -> int:
        """The least outcome x with `at_most(x) >= q`. A float is read as typed, so 0.1 is one tenth."""
        if not 0 <= _number(q) <= 1:
            raise InputError(f"A quantile must be from 0 to 1, not {q!r}.")
        top, bottom = _as_typed(q)
        return self.outcomes[bisect_left(self._running, -(-top * self.total // bottom), lo=1) - 1]

    def map(self, change: Callable[[int], int]) -> Distribution:
        """The distribution of `change(outcome)`."""
        weights: Counter[int] = Counter()
        for outcome, weight in self._pairs():
            weights[change(outcome)] += weight
        return Distribution.from_weights(weights)

    def plus(self, other: Distribution) -> Distribution:
        """The distribution of the sum of two independent results."""
        weights: Counter[int] = Counter()
        for mine, my_weight in self._pairs():
            for theirs, their_weight in other._pairs():
                weights[mine + theirs] += my_weight * their_weight
        return Distribution.from_weights(weights)

    def beats(self, other: Distribution) -> Fraction:
        """The chance that this result is strictly above an independent one."""
        return sum((chance * self.more_than(outcome) for outcome, chance in other.items()), Fraction(0))

    def to_frame(self) -> pd.DataFrame:
        """A row for each outcome, with its chance, at_least and at_most as Fractions."""
        import pandas as pd

        rows = [(x, chance, self.at_least(x), self.at_most(x)) for x, chance in self.items()]
        return pd.DataFrame(rows, columns=["outcome", "chance", "at_least", "at_most"])

    def to_scipy(self) -> Any:
        """The same distribution, in floats, as a `scipy.stats.rv_discrete`."""
        from scipy import stats

        return stats.rv_discrete(values=(self.outcomes, [weight / self.total for weight in self.weights]))

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return zip(self.outcomes, self.weights, strict=True)


@lru_cache(maxsize=64, typed=True)
def _as_typed(number: float | Fraction) -> tuple[int, int]:
    return Fraction(str(number)).as_integer_ratio()


def _number(value: Any) -> Any:
    expect("An outcome or quantile", value, (int, Real), "a number")
    return value


def _checked(outcome: Any, weight: Any) -> tuple[int, Any]:
    if not isinstance(outcome, (int, float, Rational)) or outcome % 1:
        raise InputError(f"An outcome must be a whole number, not {outcome!r}.")
    if not isinstance(weight, (int, Rational)) or weight < 0:
        raise InputError(f"The weight of {outcome!r} must be a whole number or a Fraction, 0 or more, not {weight!r}.")
    return int(cast(int, outcome)), weight if weight.denominator != 1 else int(weight.numerator)
