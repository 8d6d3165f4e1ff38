"""Confidence intervals from counts of values. Each is (estimate, low, high), and misses with chance `alpha`.

For verdicts that may be read at any time, a 5% chance of error is spent over planned looks at the games (Bonferroni's
alpha spending), and the intervals of all looks so far are intersected.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from math import inf, sqrt

import numpy as np

from designlab.model.estimate import Interval

Counts = Counter[float]
"""How many games gave each value."""
Figures = tuple[float, float, float]
Statistic = Callable[[Counts, float], Figures]
ALPHA = 0.05
EQUAL_LOOKS = 8
"""Each of the first looks spends a tenth of `ALPHA`, and each later one half as much as the last: under all of it."""


def confidence_sequence(statistic: Statistic, looks: Iterable[Counts]) -> Interval:
    """The bounds that these looks put on a statistic. Each look can only narrow them."""
    low, high = -inf, inf
    for look, counts in enumerate(looks, 1):
        if counts.total() > 1:
            _, least, most = statistic(counts, ALPHA / 10 / 2 ** max(0, look - EQUAL_LOOKS))
            low, high = min(max(low, least), high), max(min(high, most), low)
    return low, high


def mean(counts: Counts, alpha: float, surprise: float = 0) -> Figures:
    """The average, with Student's t interval. One game has no interval.

    A measure that is nearly always the same can look surer than it is. So for a verdict, the spread is taken as if one
    more game had been a `surprise` this far from the average.
    """
    from scipy.special import stdtrit

    values, games = np.fromiter(counts, float), np.fromiter(counts.values(), float)
    n = counts.total()
    average = float((values * games).sum()) / n
    squares = float((games * (values - average) ** 2).sum()) + (surprise**2 if alpha < ALPHA else 0)
    margin = stdtrit(n - 1, 1 - alpha / 2) * sqrt(squares / (n - 1) / n) if n > 1 else 0
    return average, average - margin, average + margin


def luck_free_rate(counts: Counts, alpha: float) -> Figures:
    """The average of shares from 0 to 1 that have had their luck taken out, and so may lie outside that range."""
    value, low, high = (min(max(figure, 0), 1) for figure in mean(counts, alpha, surprise=1))
    return value, low, high


def proportion(hits: float, games: int, alpha: float) -> Figures:
    """A share of games, with the Clopper-Pearson interval, which holds for few games and for rare events."""
    from scipy.special import betaincinv

    low = betaincinv(hits, games - hits + 1, alpha / 2) if hits > 0 else 0
    high = betaincinv(hits + 1, games - hits, 1 - alpha / 2) if hits < games else 1
    return hits / games, low, high


def quantile(counts: Counts, alpha: float, q: float) -> Figures:
    """The least value that a share `q` of games do not exceed. Its interval follows from its rank's."""
    from scipy.special import ndtri

    values, n = sorted(counts), counts.total()
    ranks, reach = np.cumsum([counts[value] for value in values]), ndtri(1 - alpha / 2) * sqrt(q * (1 - q) / n)
    value, low, high = (values[ranks.searchsorted(min(share, 1) * n - 1e-9)] for share in (q, q - reach, q + reach))
    is_verdict = alpha < ALPHA  # which must not rest on the most extreme game so far being the most extreme there is
    return value, -inf if is_verdict and q < reach else low, inf if is_verdict and q + reach > 1 else high
