"""Could luck alone have given these results? A test that stays valid however often it is run as games come in.

Each record x is independent of the others, and has odds that the rules give. For any fixed t, the product of
exp(t·x) / E[exp(t·x)] over the records is the likelihood ratio of odds tilted by t against the rules' own. Under
the rules it is a martingale with mean 1, and so is its average over several tilts. By Ville's inequality that
average ever reaches 1/α with a chance of at most α. So its reciprocal is a p-value at any stopping time.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import exp, log, sqrt
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from designlab.odds import Distribution

LEVEL = 0.05
"""Of playtests that follow the rules, at most this share is ever called more than luck."""
POWER = 0.8
MOST_RECORDS = 100_000
"""The forecast of how many records would settle a question looks no further."""
_SHIFTS = (0.05, 0.1, 0.2, 0.4, 0.8, 1.6)
"""The shifts of the average that are looked for, up and down, in standard deviations."""
_NARROW_SHIFTS = (3.2, 6.4, 12.8)
"""Looked for too, unless the measure is a share: a sprint of one die varies far less than a typical one."""


@dataclass(frozen=True)
class Check:
    """One measure of each record, with the odds that the rules give it."""

    name: str
    records: Sequence[tuple[int, Distribution]]
    scale: float = 0.5
    """A typical record's standard deviation, which sets the tilts. It must come from the rules, not the records."""
    is_share: bool = False
    """Each measure is 0 or 1, so that the average is a chance."""

    @property
    def recorded(self) -> float:
        """The records' average."""
        return self._total / len(self.records)

    @cached_property
    def expected(self) -> float:
        """The average that the rules give for such records."""
        return float(sum(odds.mean() * count for odds, count in self._groups.items()) / len(self.records))

    @property
    def p_value(self) -> float:
        """At most the chance that luck alone would ever, however long play went on, give evidence this strong."""
        return max(exp(-max(self._log_ratio(self._total), 0)), 1e-12)

    def usual(self, level: float) -> tuple[float, float]:
        """The least and the greatest average of these records whose `p_value` would be above `level`."""
        least, most = (sum(odds.outcomes[end] * n for odds, n in self._groups.items()) for end in (0, -1))
        middle = round(self.expected * len(self.records))
        below, above = range(middle, least - 1, -1), range(middle, most + 1)
        ends = (s[max(bisect_left(s, -log(level), key=self._log_ratio) - 1, 0)] for s in (below, above))
        low, high = (total / len(self.records) for total in ends)
        return low, high

    def more_needed(self, gap: float, level: float) -> int | None:
        """Roughly how many more records would show it four times in five, if the true average is `gap` from the rules'.

        The total of the records to come is taken to be normal. None if `MOST_RECORDS` would not be enough.
        """
        count = len(self.records)
        spread = sqrt(sum(odds.variance() * n for odds, n in self._groups.items()) / count)
        shortfall = NormalDist().inv_cdf(POWER) * spread * np.sign(gap)

        def is_enough(more: int) -> bool:
            total = self._total + more * (self.expected + gap) - shortfall * sqrt(more)
            is_on_that_side = (total - (count + more) * self.expected) * gap > 0
            return bool(is_on_that_side and self._log_ratio(total, more) >= -log(level))

        more = bisect_left(range(MOST_RECORDS), True, lo=1, key=is_enough)
        return more if more < MOST_RECORDS else None

    def _log_ratio(self, total: float, more: int = 0) -> float:
        """The log of the average likelihood ratio, if these records and `more` like them added up to `total`."""
        logs = self._tilts * total - self._log_normaliser * (1 + more / len(self.records))
        return float(np.logaddexp.reduce(logs)) - log(len(logs))

    @cached_property
    def _tilts(self) -> NDArray[np.float64]:
        shifts = _SHIFTS if self.is_share else _SHIFTS + _NARROW_SHIFTS
        return np.array([sign * shift / (self.scale or 1) for sign in (-1, 1) for shift in shifts])

    @cached_property
    def _log_normaliser(self) -> NDArray[np.float64]:
        """For each tilt t, the sum of log E[exp(t·x)] over the records."""
        sums = np.zeros(len(self._tilts))
        for odds, count in self._groups.items():
            log_chances = np.array([log(weight) - log(odds.total) for weight in odds.weights])
            sums += count * np.logaddexp.reduce(np.outer(self._tilts, odds.outcomes) + log_chances, axis=1)
        return sums

    @cached_property
    def _total(self) -> int:
        return sum(value for value, _ in self.records)

    @cached_property
    def _groups(self) -> Counter[Distribution]:
        return Counter(odds for _, odds in self.records)


def joint_p_value(checks: Sequence[Check]) -> float:
    """The p-value of the oddest check, times their number, since each gives luck another try (Bonferroni)."""
    return min(1.0, len(checks) * min(check.p_value for check in checks))
