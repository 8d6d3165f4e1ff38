"""Confidence intervals from counts of values. Each is (estimate, low, high), and misses with chance `alpha`.

For verdicts that may be read at any time, a 5% chance of error is spent over planned looks at the games (Bonferroni's
alpha spending), and the intervals of all looks so far are intersected.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from math import inf, log, sqrt

import numpy as np

from designlab.model.estimate import Interval

Counts = Counter[float]
"""How many games gave each value."""
Figures = tuple[float, float, float]
Statistic = Callable[[Counts, float], Figures]
ALPHA = 0.05
EQUAL_LOOKS = 8
"""Each of the first looks spends a tenth of `ALPHA`, and each later one half as much as the last: under all of it."""
STAKES = 0.7 / 2.0 ** np.arange(10)


def confidence_sequence(statistic: Statistic, looks: Iterable[Counts]) -> Interval:
    """The bounds that these looks put on a statistic. Each look can only narrow them."""
    low, high = -inf, inf
    for look, counts in enumerate(looks, 1):
        if counts.total() > 1:
            _, least, most = statistic(counts, ALPHA / 10 / 2 ** max(0, look - EQUAL_LOOKS))
            low, high = min(max(low, least), high), max(min(high, most), low)
    return low, high


def mean(counts: Counts, alpha: float, limits: Interval | None = None) -> Figures:
    """The average of a measure that stays within its `limits`, however rare some of its values are.

    For a verdict it has the bounds of `_betting_margin`, which hold for any distribution within the limits. For reading
    it has Student's t interval, as if one more game had been as far from the average as the games are from each other.

    No method can bound an average with no limits at all. Those not given are assumed: that no game lies further
    outside the games seen than those are apart, or than 1.
    """
    from scipy.special import stdtrit

    values, games, n = np.fromiter(counts, float), np.fromiter(counts.values(), float), counts.total()
    average, apart = float(values @ games) / n, max(float(np.ptp(values)), 1)
    least, most = limits or (values.min() - apart, values.max() + apart)
    squares = float(games @ (values - average) ** 2)
    if n == 1:
        margin = inf
    elif alpha < ALPHA:
        margin = (most - least) * _betting_margin(n, squares / (most - least) ** 2)
    else:
        margin = stdtrit(n - 1, 1 - alpha / 2) * sqrt((squares + apart**2) / (n - 1) / n)
    return average, max(average - margin, least), min(average + margin, most)


def _betting_margin(games: int, squares: float) -> float:
    """How far the true mean of a measure from 0 to 1 can be from its average, given the sum of squared deviations.

    Stake a share s of your wealth in each game on x - m. If m is the true mean, the bet is fair, so the chance that it
    ever multiplies the wealth by W is at most 1 / W (Waudby-Smith and Ramdas, 2024). So these bounds hold at every look
    at once, and spend no more of `ALPHA` than they do at one. Let d be the average less m, and c = -log(1 - s) - s.
    Since log(1 + s * y) >= s * y - c * y² for any y >= -1,

        log(wealth) >= s * games * d - c * (squares + games * d²)

    The margin is the least d at which that reaches log(W) for any of the `STAKES`, which share `ALPHA` equally.
    """
    cost, wealth = -np.log1p(-STAKES) - STAKES, 2 * len(STAKES) / ALPHA
    room = STAKES**2 - 4 * cost * (cost * squares + log(wealth)) / games
    return float(((STAKES - np.sqrt(np.abs(room))) / (2 * cost)).min(where=room >= 0, initial=1))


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
