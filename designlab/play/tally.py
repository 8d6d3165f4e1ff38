"""The measures of many games, as counts of each value, and the estimates that follow from them."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import fsum, sqrt

from designlab.errors import unknown
from designlab.model import Estimate, Method
from designlab.odds import Distribution
from designlab.play.game import Measures


@dataclass
class Tally:
    """Counts add up the same in any order, and take no more room for a million games than for a thousand.

    A game may leave a measure out; its estimates are then over the games that gave it.
    """

    seed: int
    games: int = 0
    _seen: Counter[tuple[str, float]] = field(default_factory=Counter, init=False, repr=False)
    _by_name: defaultdict[str, Counter[float]] | None = field(default=None, init=False, repr=False, compare=False)

    def add(self, measures: Measures) -> None:
        self.games += 1
        self._seen.update(measures.items())
        self._by_name = None

    def merge(self, other: "Tally") -> None:
        self.games += other.games
        self._seen.update(other._seen)
        self._by_name = None

    @property
    def counts(self) -> defaultdict[str, Counter[float]]:
        """For each measure, how many games gave each value. It is sorted out on demand, so that `add` is quick."""
        if self._by_name is None:
            by_name = defaultdict[str, Counter[float]](Counter)
            for (name, value), games in self._seen.items():
                by_name[name][value] = games
            self._by_name = by_name
        return self._by_name

    def __contains__(self, name: str) -> bool:
        return name in self.counts

    @property
    def method(self) -> Method:
        return Method.simulated(self.games, self.seed)

    def mean(self, name: str) -> Estimate:
        """The average, with Student's t interval. With one game, no interval is known, and it has none."""
        from scipy.special import stdtrit

        n, total = self._sum(name)
        mean = total / n
        squares = fsum(count * (value - mean) ** 2 for value, count in self.counts[name].items())
        margin = stdtrit(n - 1, 0.975) * sqrt(squares / (n - 1) / n) if n > 1 else 0
        return Estimate(mean, mean - margin, mean + margin)

    def rate(self, name: str) -> Estimate:
        """The average of a measure from 0 to 1, such as a share of the win."""
        n, total = self._sum(name)
        return _proportion(total, n)

    def chance(self, name: str, value: float) -> Estimate:
        """How often the measure had this value."""
        return _proportion(self._values(name)[value], self._values(name).total())

    def distribution(self, name: str) -> Distribution:
        """The whole numbers that were seen, for quantiles and histograms."""
        return Distribution.from_weights(self._values(name))

    def _values(self, name: str) -> Counter[float]:
        if name not in self:
            raise unknown("measure", name, self.counts)
        return self.counts[name]

    def _sum(self, name: str) -> tuple[int, float]:
        values = self._values(name)
        return values.total(), fsum(value * count for value, count in values.items())


def _proportion(hits: float, n: int) -> Estimate:
    """With the Clopper-Pearson interval, which holds for few games and for rare events."""
    from scipy.special import betaincinv

    low = betaincinv(hits, n - hits + 1, 0.025) if hits > 0 else 0
    high = betaincinv(hits + 1, n - hits, 0.975) if hits < n else 1
    return Estimate(hits / n, low, high)
