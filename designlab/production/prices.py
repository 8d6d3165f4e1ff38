"""The odds of blue's price through the first quarter, when every shipment is alike.

What one draw leaves in the bag changes the odds of the next, so the exact method follows the bag itself, with the
odds of blue's price for each bag. Rival colours that are shipped in equal numbers can swap places, which keeps the
bags few.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import combinations
from math import comb, factorial, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from designlab.errors import TooLarge
from designlab.model import Method, progress
from designlab.play.tally import OfGame
from designlab.production.alike_shipments import AlikeShipments, OfBlue, price_after
from designlab.production.components import COLOURS
from designlab.production.quarters import bag_shrinks, seed_bags
from designlab.production.rules import Rules

MAX_STEPS = 30_000_000
MAX_PRICES = 500
MOST_NOTED = 4
"""A simulated quarter has no longest length, so the price is noted after only so many shipments."""
Array = NDArray[Any]
_SHAPE = (256,) * len(COLOURS)


class PricePath(NamedTuple):
    """What becomes of one blue share in a quarter. The numbers are `Estimate`s if the method is a simulation."""

    after: Sequence[Mapping[int, float]]
    """By shipment, the chance of each price in dollars. The last is the close, which a finished quarter keeps."""
    closing_average: float
    dividends: float
    gain: float
    """The average rise in its price, with its dividends."""
    falls: float
    """The chance that it closes below its starting price."""
    method: Method = Method()
    stalls: float = 0
    """The share of quarters that ran out of gizmos before they ended."""


def blue_prices(rules: Rules, shipped: tuple[int, ...], builds: int, fixed_shipments: int) -> PricePath:
    """Blue's price through the first quarter, if each shipment holds `shipped` of each colour, its blue in `builds`.

    The quarter lasts until its cube is drawn or, under fixed rounds, for `fixed_shipments`. The odds are exact where
    the bag shrinks and is not too large, and no colour can run out. Otherwise they are simulated.
    """
    builds = builds if rules.demand_lifts == "potential" else 0
    return _path(rules.with_changes(demand_lifts="potential", quarters=1), shipped, builds, fixed_shipments)


@lru_cache(maxsize=128)
def _path(rules: Rules, shipped: tuple[int, ...], builds: int, fixed_shipments: int) -> PricePath:
    """`blue_prices` for rules in which demand lifts the potential, remembered."""
    most_left = max(rules.seed_cubes - rules.extra_draw, -(-rules.seed_cubes // len(COLOURS)))  # of one colour
    if bag_shrinks(rules) and most_left + max(shipped) <= rules.gizmos_per_colour:
        with suppress(TooLarge):
            return _exact_path(rules, shipped, builds * rules.build_drop, fixed_shipments)
    noted = MOST_NOTED if rules.quarter_cubes else fixed_shipments - 1
    tally = AlikeShipments(rules, shipped, builds, fixed_shipments, noted).tally()
    measures = [*map(price_after, range(1, noted + 1)), OfBlue.CLOSING_PRICE]
    after = [{price: tally.chance(name, price) for price in tally.distribution(name).outcomes} for name in measures]
    closing, dividends, gain = map(tally.mean, OfBlue)
    falls = tally.at_most(OfBlue.CLOSING_PRICE, rules.opening_prices[0] - 1)
    return PricePath(after, closing, dividends, gain, falls, tally.method, tally.rate(OfGame.STALLED))


def _exact_path(rules: Rules, shipped: tuple[int, ...], drop: int, fixed_shipments: int) -> PricePath:
    """Follow `odds[bag, price]`: the chance that the quarter goes on, with this bag left and blue at this price."""
    draw, start, steps = sum(shipped) + rules.extra_draw, rules.opening_prices[0], np.array(rules.demand_steps)
    most = rules.seed_cubes // rules.extra_draw + 1 if rules.quarter_cubes else fixed_shipments
    alike = [[c for c in range(1, len(COLOURS)) if shipped[c] == n] for n in set(shipped[1:])]
    lowest = max(rules.lowest_price, start - (drop - min(*steps, 0)) * most)
    prices = np.arange(lowest, start + max(*steps, 0) * most + 1)
    _check_size(rules, draw, most, prod(factorial(len(group)) for group in alike), len(prices))
    next_prices = np.clip(np.maximum(prices - drop, lowest) + steps[:, None], lowest, prices[-1])  # by rank and price
    moving, rising = (next_prices[:, :, None] == prices).astype(float), (next_prices > prices).T
    bags = np.array([list(bag.values()) for bag in seed_bags(rules)])
    odds, closed, after = np.tile(prices == start, (len(bags), 1)) / len(bags), np.zeros(len(prices)), list[Array]()
    rises = 0.0
    while len(bags) and len(after) < most:
        bags, moved = bags + shipped, np.stack([odds @ by_rank for by_rank in moving], axis=1)
        ends, going_on = min(1, draw / (bags[0].sum() + 1)) * rules.quarter_cubes, []
        for done, (bag, by_rank, rise) in enumerate(zip(bags, moved, odds @ rising, strict=True)):
            progress.report((len(after) + done / len(bags)) / most, "Drawing")
            if ends:
                _, chances, ranks = _draws(bag, draw - (rules.quarter_cube == "takes_a_draw"), rules)
                closed += (of_rank := ends * np.bincount(ranks, chances, len(steps))) @ by_rank
                rises += of_rank @ rise
            if ends < 1:
                left, chances, ranks = _draws(bag, draw, rules)
                going_on.append((np.ravel_multi_index(left, _SHAPE), len(steps) * done + ranks, (1 - ends) * chances))
                rises += (1 - ends) * chances @ rise[ranks] if rules.dividend else 0
        bags, odds = _gathered(going_on, moved.reshape(-1, len(prices)), alike) if going_on else (bags[:0], odds[:0])
        after.append(closed + odds.sum(axis=0))
    closing, dividends = float(after[-1] @ prices), float(rises * rules.dividend)
    tables = [{int(price): float(p) for price, p in zip(prices, each, strict=True) if p} for each in after]
    return PricePath(tables, closing, dividends, closing - start + dividends, float(after[-1][prices < start].sum()))


def _gathered(draws: Sequence[tuple[Any, ...]], moved: Array, alike: Sequence[list[int]]) -> tuple[Array, Array]:
    """The different bags that some draws leave, and the odds of blue's price with each.

    Each of the `draws` holds arrays of the bag left (packed), the row of `moved` with blue's new odds, and the chance.
    The colours in each group of `alike` are sorted, so that bags which only swap them are one.
    """
    from scipy.sparse import coo_array

    packed, rows, chances = map(np.concatenate, zip(*draws, strict=True))
    packed, before_swaps = np.unique(packed, return_inverse=True)
    bags = np.transpose(np.unravel_index(packed, _SHAPE))
    for group in alike:
        bags[:, group] = np.sort(bags[:, group])
    bags, places = np.unique(bags, axis=0, return_inverse=True)
    return bags, coo_array((chances, (places.ravel()[before_swaps], rows)), (len(bags), len(moved))) @ moved


def _check_size(rules: Rules, draw: int, shipments: int, swaps: int, prices: int) -> None:
    """Raise `TooLarge` if there are too many draws to follow. `swaps` orders of the rival colours count as one."""
    bags, steps = len(seed_bags(rules)), 0
    for shipment in range(1, shipments + 1):
        left = max(0, rules.seed_cubes - shipment * rules.extra_draw)
        steps += bags * (splits := _count_splits(min(left, draw)))
        bags = min(bags * splits, _count_splits(left)) // swaps + 1
    if steps > MAX_STEPS or prices > MAX_PRICES:
        raise TooLarge("This quarter has too many draws or prices for exact odds.")


def _count_splits(cubes: int) -> int:
    """The number of ways to share so many cubes among the colours."""
    return comb(cubes + len(COLOURS) - 1, cubes)


@lru_cache(maxsize=16)
def _splits(cubes: int) -> Array:
    """Every way to share the cubes among the colours, with a row for each colour."""
    walls = np.array(list(combinations(range(cubes + len(COLOURS) - 1), len(COLOURS) - 1)))
    return np.ascontiguousarray(np.diff(walls, prepend=-1, append=cubes + len(COLOURS) - 1).T - 1, dtype=np.int16)


@cache
def _ways(size: int) -> Array:
    """The ways to pick 0, 1, 2 and so on from so many gizmos."""
    return np.array([comb(size, n) for n in range(size + 1)], dtype=float)


def _draws(bag: Array, draw: int, rules: Rules) -> tuple[Any, Array, Array]:
    """For every draw of so many gizmos: what it leaves of each colour, its chance, and blue's rank of 0 to 4."""
    left, held = max(0, bag.sum() - draw), bag.astype(np.int16)[:, None]
    splits = _splits(min(left, draw))
    splits = splits.compress((splits <= held).all(axis=0), axis=1)
    drawn = splits if draw < left else held - splits
    chances = np.prod([_ways(size).take(counts) for size, counts in zip(bag, drawn, strict=True)], axis=0)
    blue = drawn[0]
    if rules.ranking == "competition":
        above = (drawn > blue).sum(axis=0)
    else:
        above, level = np.zeros(len(blue), dtype=int), drawn.max(axis=0)
        for _ in range(2 if rules.demand_steps[2] == rules.demand_steps[3] else 3):  # go down the different counts
            above += level > blue
            level = (drawn * (drawn < level)).max(axis=0)
    return held - drawn, chances / chances.sum(), np.where(blue > 0, np.minimum(above, 3), 4)
