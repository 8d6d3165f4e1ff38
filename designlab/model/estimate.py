"""A simulated number with its intervals, and the arithmetic that carries those along."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import permutations
from math import hypot
from typing import Any, Literal, Self, overload

from designlab.words import Number

Interval = tuple[float, float]
FELT = 0.02
"""The least difference in a chance that anyone could feel."""
Verdict = Literal["over", "under", "borderline", ""]


class Estimate(float):
    """A simulated number, which carries two intervals into tables, charts and comparisons.

    `low` and `high` are its 95% confidence interval, for reading. `bounds` is a confidence sequence, for deciding: it
    is wider, it only ever shrinks as games are added, and 95% of the time it holds the true value at every step.
    """

    low: float
    high: float
    bounds: Interval

    def __new__(cls, value: float, low: float, high: float, bounds: Interval | None = None) -> Self:
        estimate = super().__new__(cls, value)
        estimate.low, estimate.high = float(low), float(high)
        least, most = bounds or (low, high)
        estimate.bounds = float(least), float(most)
        return estimate

    def __getnewargs__(self) -> tuple[float, float, float]:  # type: ignore[override]
        return float(self), self.low, self.high

    @property
    def margin(self) -> float:
        """Half the width of the 95% interval."""
        return (self.high - self.low) / 2

    def rescaled(self, times: float = 1, plus: float = 0) -> Estimate:
        """This estimate times one number plus another, with its intervals moved to match."""

        def moved(ends: Sequence[Interval]) -> Interval:
            low, high = sorted(end * times + plus for end in ends[0])
            return low, high

        rescaled: Estimate = _carried(self * times + plus, [self], moved)
        return rescaled

    def side(self, of: Number = 0) -> int:
        """1 if the true value is surely above `of`, -1 if surely below, and 0 if it is too early to say.

        It goes by `bounds`, so more games can turn a 0 into a verdict, but never take a verdict back.
        """
        return 1 if self.bounds[0] > of else -1 if self.bounds[1] < of else 0


def side(value: Number, of: Number) -> int:
    """As `Estimate.side`, for any number. An exact one is never in doubt: right on the line, it counts as below."""
    return value.side(of) if isinstance(value, Estimate) else 1 if value > of else -1


def verdict(value: Number, line: Number, felt: float = FELT) -> Verdict:
    """Whether a figure is "over" or "under" a line, or "borderline": surely nearer to it than anyone could feel.

    `felt` is the least difference that a player would notice. The verdict is empty while it is too early to say.
    """
    low, high = bounds(value)
    if where := side(value, line):
        return "over" if where > 0 else "under"
    return "borderline" if line - felt <= low and high <= line + felt else ""


def interval(value: Number) -> Interval:
    """The 95% interval of an estimate. For an exact number, both ends are the number."""
    return (value.low, value.high) if isinstance(value, Estimate) else (float(value), float(value))


def bounds(value: Number) -> Interval:
    """The `bounds` of an estimate. For an exact number, both ends are the number."""
    return value.bounds if isinstance(value, Estimate) else interval(value)


@overload
def difference(after: Estimate, before: Number) -> Estimate: ...
@overload
def difference(after: Number, before: Estimate) -> Estimate: ...
@overload
def difference(after: Number, before: Number) -> Number: ...
def difference(after: Number, before: Number) -> Number:
    """`after - before`. The 95% interval takes two estimates as independent; with shared seeds it errs wide.

    The bounds hold however the two are related. They always take in that interval too: among many figures, one whose
    bounds went wrong at an early look would otherwise differ from its twin for ever.
    """
    change = _carried(after - before, [after, before], lambda ends: (ends[0][0] - ends[1][1], ends[0][1] - ends[1][0]))
    if isinstance(after, Estimate) and isinstance(before, Estimate):
        margin, (least, most) = hypot(after.margin, before.margin), change.bounds
        low, high = change - margin, change + margin
        return Estimate(change, low, high, (min(low, least), max(high, most)))
    return change  # type: ignore[no-any-return]


def total(values: Sequence[Number]) -> Any:
    """The sum of these numbers, as an `Estimate` if any of them is. The same goes for the functions below."""
    return _carried(sum(values), values, lambda ends: (sum(low for low, _ in ends), sum(high for _, high in ends)))


def average(values: Sequence[Number]) -> Any:
    """The mean of these numbers."""
    added = total(values)
    return added.rescaled(times=1 / len(values)) if isinstance(added, Estimate) else added / len(values)


def highest(values: Sequence[Number]) -> Any:
    """The highest of these numbers, allowing for another of them being the highest in truth."""
    return _carried(max(values), values, lambda ends: (max(low for low, _ in ends), max(high for _, high in ends)))


def lowest(values: Sequence[Number]) -> Any:
    """The lowest of these numbers, allowing for another of them being the lowest in truth."""
    return _carried(min(values), values, lambda ends: (min(low for low, _ in ends), min(high for _, high in ends)))


def gap(values: Sequence[Number]) -> Any:
    """The highest of these numbers less the lowest."""

    def widest(ends: Sequence[Interval]) -> Interval:
        pairs = list(permutations(ends, 2))
        return max(0, *(one[0] - other[1] for one, other in pairs)), max(one[1] - other[0] for one, other in pairs)

    return _carried(round(float(max(values) - min(values)), 12), values, widest)


def _carried(value: Number, parts: Sequence[Number], reach: Callable[[Sequence[Interval]], Interval]) -> Any:
    """`value`, which is worked out from `parts`, with the intervals that `reach` makes of theirs if any has one."""
    if not any(isinstance(part, Estimate) for part in parts):
        return value
    return Estimate(float(value), *reach([interval(part) for part in parts]), reach([bounds(part) for part in parts]))
