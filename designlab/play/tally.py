"""The measures of many games, as counts of each value, and the estimates that follow from them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache, partial
from math import fsum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from designlab.errors import unknown
from designlab.model import Estimate, Method
from designlab.model.estimate import Interval
from designlab.model.question import FIRST_LOOK
from designlab.odds import Distribution
from designlab.play import intervals
from designlab.play.intervals import Counts, Statistic

Array = NDArray[Any]


class OfGame(StrEnum):
    """What is measured of every game, beside each seat's win and score."""

    TIE = "tie"
    TURNS = "turns"
    STALLED = "stalled"
    MARGIN = "margin"
    LEAD_CHANGES = "lead changes"
    COMEBACK = "comeback"


@dataclass(frozen=True)
class Part:
    """The name of a measure of one of several trials."""

    trial: Hashable
    measure: Hashable


@dataclass(frozen=True)
class Change:
    """The name of a measure's difference from the first of several trials."""

    measure: Hashable


@cache
def win_of(seat: int) -> str:
    """The name of a seat's share of the win."""
    return f"win {seat}"


@cache
def score_of(seat: int) -> str:
    """The name of a seat's final score."""
    return f"score {seat}"


@dataclass
class Tally:
    """For each measure, how many games gave each value. It takes little more room for a million games than for 1,000.

    A game may leave a measure out; its estimates are then over the games that gave it. The counts as they stood at
    each planned look are kept too, since the `bounds` of every estimate rest on those alone.
    """

    seed: int
    games: int = 0
    counts: defaultdict[Any, Counts] = field(default_factory=lambda: defaultdict(Counter), repr=False)
    looks: list[dict[Any, Counts]] = field(default_factory=list, repr=False)

    def add(self, columns: Mapping[Any, Array], games: int) -> None:
        """Count some more games, given as a column for each measure with NaN where a game left it out."""
        done = 0
        while done < games:
            look = FIRST_LOOK * 2 ** len(self.looks)
            some = min(games - done, look - self.games)
            for name, column in columns.items():
                values, times = np.unique(column[done : done + some], return_counts=True)
                given = ~np.isnan(values)
                self.counts[name].update(dict(zip(values[given].tolist(), times[given].tolist(), strict=True)))
            done, self.games = done + some, self.games + some
            if self.games == look:
                self.looks.append({name: counts.copy() for name, counts in self.counts.items()})

    def __contains__(self, name: Hashable) -> bool:
        return bool(self.counts.get(name))

    def __getitem__(self, trial: Hashable) -> "Tally":
        """The tally of one of the trials that were run side by side."""

        def own(every: Mapping[Part, Counts]) -> dict[Any, Counts]:
            return {name.measure: counts for name, counts in every.items() if name.trial == trial}

        return Tally(self.seed, self.games, defaultdict(Counter, own(self.counts)), list(map(own, self.looks)))

    def wins(self, seat: int) -> Estimate:
        """A seat's chance to win. A shared win is split."""
        return self.rate(win_of(seat))

    def score(self, seat: int) -> Estimate:
        """A seat's average final score."""
        return self.mean(score_of(seat))

    def change(self, name: Hashable, limits: Interval | None = None) -> Estimate:
        """A paired measure's average difference from the first of the trials that were run side by side."""
        return self.mean(Change(name), limits)

    @property
    def stalls(self) -> float:
        """The share of games that stalled. With several trials side by side, it is the highest share."""
        return max(self._stalls_by_trial(), default=0)

    @property
    def method(self) -> Method:
        """How its answers were found. Of several trials, the first is taken to be the designer's own game."""
        return Method.simulated(self.games, self.seed, stalled=next(iter(self._stalls_by_trial()), 0))

    def mean(self, name: Hashable, limits: Interval | None = None) -> Estimate:
        """A measure's average. Give the `limits` that no game can pass, if it has any: see `intervals.mean`."""
        return self._estimate(name, partial(intervals.mean, limits=limits))

    def rate(self, name: Hashable) -> Estimate:
        """The average of a measure from 0 to 1, such as a share of the win."""
        return self._share(name, float)

    def chance(self, name: Hashable, value: float) -> Estimate:
        """How often a measure had this value."""
        return self._share(name, lambda seen: seen == value)

    def at_least(self, name: Hashable, least: float) -> Estimate:
        """How often a measure had this value or more."""
        return self._share(name, lambda seen: seen >= least)

    def at_most(self, name: Hashable, most: float) -> Estimate:
        """How often a measure had this value or less."""
        return self._share(name, lambda seen: seen <= most)

    def quantile(self, name: Hashable, q: float) -> Estimate:
        """The least value of a measure that a share `q` of games do not exceed."""
        return self._estimate(name, partial(intervals.quantile, q=q))

    def distribution(self, name: Hashable) -> Distribution:
        """The values that were seen of a measure in whole numbers, for histograms."""
        return Distribution.from_weights({int(value): games for value, games in self._counts(name).items()})

    def _stalls_by_trial(self) -> list[float]:
        names = [name for name in self.counts if (name.measure if isinstance(name, Part) else name) == OfGame.STALLED]
        return [float(self.rate(name)) for name in names]

    def _counts(self, name: Hashable) -> Counts:
        if name not in self:
            raise unknown("measure", str(name), map(str, self.counts))
        return self.counts[name]

    def _share(self, name: Hashable, hit: Callable[[float], float]) -> Estimate:
        def statistic(counts: Counts, alpha: float) -> intervals.Figures:
            hits = fsum(hit(value) * games for value, games in counts.items())
            return intervals.proportion(hits, counts.total(), alpha)

        return self._estimate(name, statistic)

    def _estimate(self, name: Hashable, statistic: Statistic) -> Estimate:
        figures = statistic(self._counts(name), intervals.ALPHA)
        return Estimate(
            *figures, intervals.confidence_sequence(statistic, [look.get(name, Counter()) for look in self.looks])
        )
