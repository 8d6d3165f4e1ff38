"""Could luck alone have given these results? Exact tests, so they hold for any number of records.

Each record is independent of the others and has known odds, which may differ from record to record. So the
odds of their total are the convolution of theirs, and no large-sample approximation is needed.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

from designlab.errors import InputError
from designlab.odds import Distribution

LEVEL = 0.05
"""Of sheets that follow the rules, at most this share is called more than luck."""
POWER = 0.8
MAX_TOTALS = 5_000_000
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Check:
    """One measure of each record, with the odds that the rules give it."""

    name: str
    records: Sequence[tuple[int, Distribution]]
    is_share: bool = False
    """Each measure is 0 or 1, so that the average is a chance."""

    @property
    def recorded(self) -> float:
        return self._total / len(self.records)

    @cached_property
    def expected(self) -> float:
        return float(sum(odds.mean() * count for odds, count in self._groups.items()) / len(self.records))

    @property
    def luck(self) -> float:
        """Twice the chance of a total at least this far out on this side: the two-sided p-value."""
        least, chances = self._totals
        place = self._total - least
        return float(np.clip(2 * min(chances[: place + 1].sum(), chances[place:].sum()), _ROUNDING, 1))

    def usual(self, level: float) -> tuple[float, float]:
        """The least and the greatest average whose `luck` is above `level`."""
        least, chances = self._totals
        inside = np.flatnonzero(np.minimum(chances.cumsum(), chances[::-1].cumsum()[::-1]) > level / 2)
        return (least + int(inside[0])) / len(self.records), (least + int(inside[-1])) / len(self.records)

    def needed(self, gap: float, level: float) -> int | None:
        """Roughly how many such records would show a real gap of this size, four times in five.

        This one is the normal approximation: n = ((z(1 - level / 2) + z(power)) * spread / gap)**2.
        """
        if abs(gap) < 1e-9:
            return None
        variance = sum(odds.variance() * count for odds, count in self._groups.items()) / len(self.records)
        z = NormalDist().inv_cdf(1 - level / 2) + NormalDist().inv_cdf(POWER)
        return max(1, ceil(z**2 * float(variance) / gap**2))

    @cached_property
    def _total(self) -> int:
        return sum(value for value, _ in self.records)

    @cached_property
    def _groups(self) -> Counter[Distribution]:
        return Counter(odds for _, odds in self.records)

    @cached_property
    def _totals(self) -> tuple[int, NDArray[np.float64]]:
        """The least total there can be, and the chance of it and of each one above."""
        from scipy import fft

        least = sum(odds.outcomes[0] * count for odds, count in self._groups.items())
        width = sum(odds.outcomes[-1] * count for odds, count in self._groups.items()) - least + 1
        if width > MAX_TOTALS:
            raise InputError(
                f"These records can add up in {width:,} ways, and the limit is {MAX_TOTALS:,}. Check fewer at a time."
            )
        size = fft.next_fast_len(width, real=True)
        spectrum = np.ones(size // 2 + 1, dtype=complex)
        for odds, count in self._groups.items():
            one = np.zeros(size)
            one[np.array(odds.outcomes) - odds.outcomes[0]] = [weight / odds.total for weight in odds.weights]
            spectrum *= fft.rfft(one) ** count
        return least, np.maximum(fft.irfft(spectrum, size)[:width], 0)


def luck(checks: Sequence[Check]) -> float:
    """The p-value of the oddest check, times their number, since each gives luck another try (Bonferroni)."""
    return min(1.0, len(checks) * min(check.luck for check in checks))
