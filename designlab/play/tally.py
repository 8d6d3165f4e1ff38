"""The measures of many games, as counts of each value, and the estimates that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, cached_property
from itertools import chain
from math import fsum, sqrt
from typing import Any, NamedTuple

from designlab.errors import unknown
from designlab.model import Estimate, Method
from designlab.odds import Distribution


class OfGame(StrEnum):
    """What is measured of every game, beside each seat's win and score."""

    TIE = "tie"
    TURNS = "turns"
    STALLED = "stalled"
    MARGIN = "margin"
    LEAD_CHANGES = "lead changes"
    COMEBACK = "comeback"


class Part(NamedTuple):
    """A measure of one of several trials."""

    trial: Hashable
    measure: Hashable


class Change(NamedTuple):
    """A measure's difference from the first of several trials."""

    measure: Hashable


@cache
def win_of(seat: int) -> str:
    """The measure of a seat's share of the win."""
    return f"win {seat}"


@cache
def score_of(seat: int) -> str:
    return f"score {seat}"


@dataclass
class Tally:
    """Counts add up the same in any order, and take no more room for a million games than for a thousand.

    A game may leave a measure out; its estimates are then over the games that gave it.
    """

    seed: int
    games: int = 0
    _seen: Counter[tuple[Any, float]] = field(default_factory=Counter, repr=False)

    def add(self, *games: Mapping[Any, float]) -> None:
        self.games += len(games)
        self._seen.update(chain.from_iterable(measures.items() for measures in games))
        self.__dict__.pop("counts", None)

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self._seen.update(other._seen)
        self.__dict__.pop("counts", None)

    @cached_property
    def counts(self) -> defaultdict[Any, Counter[float]]:
        """For each measure, how many games gave each value. It is sorted out on demand, so that `add` is quick."""
        by_name = defaultdict[Any, Counter[float]](Counter)
        for (name, value), games in self._seen.items():
            by_name[name][value] = games
        return by_name

    def __contains__(self, name: Hashable) -> bool:
        return name in self.counts

    def __getitem__(self, trial: Hashable) -> "Tally":
        """One of the trials that were run side by side."""
        own = {(key.measure, value): games for (key, value), games in self._seen.items() if key.trial == trial}
        return Tally(self.seed, self.games, Counter(own))

    def wins(self, seat: int) -> Estimate:
        return self.rate(win_of(seat))

    def score(self, seat: int) -> Estimate:
        return self.mean(score_of(seat))

    def change(self, name: Hashable) -> Estimate:
        return self.mean(Change(name))

    @property
    def stalls(self) -> float:
        """The share of games that stalled, in the trial where most did."""
        names = [name for name in self.counts if (name.measure if isinstance(name, Part) else name) == OfGame.STALLED]
        return max(map(self.rate, names), default=0)

    @property
    def method(self) -> Method:
        return Method.simulated(self.games, self.seed)

    def mean(self, name: Hashable) -> Estimate:
        """The average, with Student's t interval. With one game, no interval is known, and it has none."""
        from scipy.special import stdtrit

        n, total = self._sum(name)
        mean = total / n
        squares = fsum(count * (value - mean) ** 2 for value, count in self.counts[name].items())
        margin = stdtrit(n - 1, 0.975) * sqrt(squares / (n - 1) / n) if n > 1 else 0
        return Estimate(mean, mean - margin, mean + margin)

    def rate(self, name: Hashable) -> Estimate:
        """The average of a measure from 0 to 1, such as a share of the win."""
        n, total = self._sum(name)
        return _proportion(total, n)

    def chance(self, name: Hashable, value: float) -> Estimate:
        """How often the measure had this value."""
        return _proportion(self._values(name)[value], self._values(name).total())

    def at_least(self, name: Hashable, least: float) -> Estimate:
        values = self._values(name)
        return _proportion(sum(games for value, games in values.items() if value >= least), values.total())

    def at_most(self, name: Hashable, most: float) -> Estimate:
        values = self._values(name)
        return _proportion(sum(games for value, games in values.items() if value <= most), values.total())

    def quantile(self, name: Hashable, q: float) -> Estimate:
        """With the interval that follows from the binomial spread of the rank."""
        seen, reach = self.distribution(name), 1.96 * sqrt(q * (1 - q) / self._values(name).total())
        return Estimate(seen.quantile(q), seen.quantile(max(q - reach, 0)), seen.quantile(min(q + reach, 1)))

    def distribution(self, name: Hashable) -> Distribution:
        """The whole numbers that were seen, for quantiles and histograms."""
        return Distribution.from_weights(self._values(name))

    def _values(self, name: Hashable) -> Counter[float]:
        if name not in self:
            raise unknown("measure", str(name), map(str, self.counts))
        return self.counts[name]

    def _sum(self, name: Hashable) -> tuple[int, float]:
        values = self._values(name)
        return values.total(), fsum(value * count for value, count in values.items())


def _proportion(hits: float, n: int) -> Estimate:
    """With the Clopper-Pearson interval, which holds for few games and for rare events."""
    from scipy.special import betaincinv

    low = betaincinv(hits, n - hits + 1, 0.025) if hits > 0 else 0
    high = betaincinv(hits + 1, n - hits, 0.975) if hits < n else 1
    return Estimate(hits / n, low, high)
