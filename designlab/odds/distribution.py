"""An exact probability distribution over whole numbers."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import accumulate, starmap
from math import ceil, gcd, lcm, sqrt
from numbers import Integral, Rational, Real
from operator import add, floordiv, mul, neg, sub
from typing import TYPE_CHECKING, Any, cast

from designlab.errors import InputError, expect
from designlab.lazy import CONVERTERS
from designlab.odds import display

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Distribution:
    """The exact chance of each whole-number outcome. Build one with `from_weights`.

    `+`, `-`, `*` and `//` combine it with a whole number or with another, independent, result. So `d + d` is the total
    of two rolls, and `2 * d` is one roll doubled. `outcomes` ascend, and their `weights` are in lowest terms.

    >>> two_coins = Distribution.from_weights({0: 1, 1: 2, 2: 1})
    >>> two_coins.at_least(1), two_coins.more_than(1)
    (Fraction(3, 4), Fraction(1, 4))
    """

    outcomes: tuple[int, ...]
    weights: tuple[int, ...]

    @classmethod
    def from_weights(cls, mapping: Mapping[Any, Any]) -> Distribution:
        """Outcomes with relative weights, in whole numbers or Fractions: a dict, an icepool Die or a dyce H."""
        if not hasattr(mapping, "items"):
            expect("The weights", mapping, dict, "a dict of outcomes and weights")
        if not (pairs := sorted([pair for pair in starmap(_checked, mapping.items()) if pair[1]])):
            raise InputError("A distribution needs at least one outcome with a weight above 0.")
        outcomes, weights = zip(*pairs, strict=True)
        scale, common = lcm(*[w.denominator for w in weights]), gcd(*[w.numerator for w in weights])
        return cls(outcomes, tuple([weight * scale // common for weight in weights]))

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[int, int | Fraction]]) -> Distribution:
        """The distribution of (outcome, weight) pairs, in which the weights of a repeated outcome add up."""
        weights: dict[int, int | Fraction] = defaultdict(int)
        for outcome, weight in pairs:
            weights[outcome] += weight
        return cls.from_weights(weights)

    @cached_property
    def _running(self) -> tuple[int, ...]:
        """The running totals of the weights, starting from 0."""
        return tuple(accumulate(self.weights, initial=0))

    @property
    def total(self) -> int:
        """The sum of the weights."""
        return self._running[-1]

    def items(self) -> list[tuple[int, Fraction]]:
        """Each outcome with its chance, in ascending order."""
        return [(outcome, Fraction(weight, self.total)) for outcome, weight in self._pairs()]

    def chance(self, outcome: float) -> Fraction:
        """The chance of exactly this outcome."""
        return self.at_least(outcome) - self.more_than(outcome)

    def at_most(self, outcome: float) -> Fraction:
        """The chance of this outcome or a lower one."""
        return Fraction(self._running[bisect_right(self.outcomes, _number(outcome))], self.total)

    def at_least(self, outcome: float) -> Fraction:
        """The chance of this outcome or a higher one."""
        return Fraction(self.total - self._running[bisect_left(self.outcomes, _number(outcome))], self.total)

    def more_than(self, outcome: float) -> Fraction:
        """The chance of an outcome above this one."""
        return 1 - self.at_most(outcome)

    def mean(self) -> Fraction:
        """The average outcome."""
        return Fraction(sum(map(mul, self.outcomes, self.weights)), self.total)

    def variance(self) -> Fraction:
        """The average squared distance from the mean."""
        return Fraction(sum([x * x * weight for x, weight in self._pairs()]), self.total) - self.mean() ** 2

    def spread(self) -> float:
        """The standard deviation: a float, because it is a square root."""
        return sqrt(self.variance())

    def quantile(self, q: float | Fraction) -> int:
        """The least outcome x with `at_most(x) >= q`. A float is read as typed, so 0.1 is one tenth."""
        if not 0 <= _number(q) <= 1:
            raise InputError(f"A quantile must be from 0 to 1, not {q!r}.")
        return self.outcomes[bisect_left(self._running, ceil(Fraction(str(q)) * self.total), lo=1) - 1]

    def map(self, change: Callable[[int], int]) -> Distribution:
        """The distribution of `change(outcome)`."""
        return Distribution.from_pairs((change(outcome), weight) for outcome, weight in self._pairs())

    def plus(self, other: Distribution | int) -> Distribution:
        """The distribution of this result plus a number or an independent result, as `+` gives."""
        return self._combined(add, other)

    __add__ = __radd__ = plus

    def __sub__(self, other: Distribution | int) -> Distribution:
        return self._combined(sub, other)

    def __rsub__(self, other: int) -> Distribution:
        return -self + other

    def __neg__(self) -> Distribution:
        return self.map(neg)

    def __mul__(self, other: Distribution | int) -> Distribution:
        return self._combined(mul, other)

    __rmul__ = __mul__

    def __floordiv__(self, other: Distribution | int) -> Distribution:
        return self._combined(floordiv, other)

    def beats(self, other: Distribution) -> Fraction:
        """The chance that this result is strictly above an independent one."""
        return sum((chance * self.more_than(outcome) for outcome, chance in other.items()), Fraction(0))

    def to_frame(self, exact: bool = False) -> pd.DataFrame:
        """A pandas table of each outcome with its chance, at_least and at_most: floats, or Fractions if `exact`."""
        return CONVERTERS["distribution_frame"](self, exact)

    def to_scipy(self) -> Any:
        """This distribution, in floats, as a `scipy.stats.rv_discrete`."""
        return CONVERTERS["distribution_scipy"](self)

    def __repr__(self) -> str:
        few = ", ".join(f"{x}: {display.percent(p)}" for x, p in self.items()) if len(self.outcomes) <= 6 else ""
        span = f"{len(self.outcomes):,} outcomes from {self.outcomes[0]} to {self.outcomes[-1]}"
        return f"<Distribution {few or span}; mean {float(self.mean()):.6g}>"

    def __str__(self) -> str:
        return display.as_text(self._summary(), self.items())

    def _repr_html_(self) -> str:
        return display.as_html(self._summary(), self.items())

    def _summary(self) -> str:
        return f"Mean {float(self.mean()):,.2f}, median {self.quantile(0.5):,}, spread {self.spread():,.2f}"

    def _combined(self, operation: Callable[[int, int], int], other: Distribution | int) -> Distribution:
        """The distribution of `operation(this result, the other)`, over every pair of their outcomes."""
        if not isinstance(other, Distribution):
            expect("What a distribution is combined with", other, Integral, "a whole number or a distribution")
            other = Distribution((int(other),), (1,))
        weights: defaultdict[int, int] = defaultdict(int)
        for y, w in other._pairs():
            for x, v in self._pairs():
                weights[operation(x, y)] += v * w
        outcomes, common = tuple(sorted(weights)), gcd(*weights.values())
        return Distribution(outcomes, tuple([weights[outcome] // common for outcome in outcomes]))

    def _pairs(self) -> Iterable[tuple[int, int]]:
        return zip(self.outcomes, self.weights, strict=True)


def _number(value: Any) -> Any:
    expect("An outcome or quantile", value, (int, Real), "a number")
    return value


def _checked(outcome: Any, weight: Any) -> tuple[int, Any]:
    """An outcome as an int, and its weight as an int or a Fraction."""
    if not isinstance(outcome, (int, float, Rational)) or outcome % 1:
        raise InputError(f"An outcome must be a whole number, not {outcome!r}.")
    if not isinstance(weight, (int, Rational)) or weight < 0:
        raise InputError(f"The weight of {outcome!r} must be a whole number or a Fraction, 0 or more, not {weight!r}.")
    return int(cast(int, outcome)), weight if weight.denominator != 1 else int(weight.numerator)
