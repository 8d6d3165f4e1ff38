"""The exact odds of blue's price through the first quarter, when every shipment is alike.

What one draw leaves in the bag changes the odds of the next, so follow the bag itself, with the odds of blue's price
for each bag. Colours other than blue that are shipped in equal numbers can swap places, which keeps the bags few.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import combinations
from math import comb, factorial, prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from designlab.errors import InputError
from designlab.model import progress
from designlab.production.components import COLOURS
from designlab.production.quarters import seed_bags
from designlab.production.rules import Rules

MAX_STEPS = 30_000_000
MOST_MOVE = 3
Array = NDArray[Any]
_SHAPE = (256,) * len(COLOURS)


class PricePath(NamedTuple):
    after: list[Array]
    """By shipment, the chance of each price in dollars. A quarter that is over keeps its closing price."""

    @property
    def closing_average(self) -> float:
        return float(self.after[-1] @ np.arange(len(self.after[-1])))


def blue_prices(rules: Rules, shipped: tuple[int, ...], builds: int, fixed_shipments: int) -> PricePath:
    """Each shipment holds `shipped` of each colour, and its blue took so many `builds`.

    The quarter lasts until its cube is drawn or, under fixed rounds, for `fixed_shipments`.
    """
    drop = builds * rules.build_drop if rules.demand_lifts == "potential" else 0
    return _follow(rules.with_changes(demand_lifts="potential"), shipped, drop, fixed_shipments)


@lru_cache(maxsize=128)
def _follow(rules: Rules, shipped: tuple[int, ...], drop: int, fixed_shipments: int) -> PricePath:
    """`odds[bag, price]` is the chance that the quarter goes on, with this left in the bag and blue at this price."""
    draw, start = sum(shipped) + rules.extra_draw, rules.opening_prices[0]
    most = rules.seed_cubes // rules.extra_draw + 1 if rules.quarter_cubes else fixed_shipments
    alike = [[c for c in range(1, len(COLOURS)) if shipped[c] == n] for n in set(shipped[1:])]
    _check_size(rules, draw, most, prod(factorial(len(group)) for group in alike))
    prices = np.arange(max(rules.lowest_price, start - drop * most), start + MOST_MOVE * most + 1)
    dropping = np.maximum(prices - drop, prices[0])[:, None] == prices
    bags = np.array([list(bag.values()) for bag in seed_bags(rules)])
    odds, closed, after = np.tile(prices == start, (len(bags), 1)) / len(bags), np.zeros(len(prices)), list[Array]()
    while len(bags) and len(after) < most:
        bags, built = bags + shipped, odds @ dropping
        moved = np.stack([np.roll(built, move, axis=1) for move in range(MOST_MOVE + 1)], axis=1)
        ends, going_on = min(1, draw / (bags[0].sum() + 1)) * rules.quarter_cubes, []
        for done, (bag, by_move) in enumerate(zip(bags, moved, strict=True)):
            progress.report((len(after) + done / len(bags)) / most, "Drawing")
            if ends:
                _, chances, moves = _draws(bag, draw - (rules.quarter_cube == "takes_a_draw"), rules.ranking)
                closed += ends * np.bincount(moves, chances, MOST_MOVE + 1) @ by_move
            if ends < 1:
                left, chances, moves = _draws(bag, draw, rules.ranking)
                going_on.append((np.ravel_multi_index(left, _SHAPE), len(by_move) * done + moves, (1 - ends) * chances))
        bags, odds = _gathered(going_on, moved.reshape(-1, len(prices)), alike) if going_on else (bags[:0], odds[:0])
        after.append(np.pad(closed + odds.sum(axis=0), (prices[0], 0)))
    return PricePath(after)


def _gathered(draws: Sequence[tuple[Any, ...]], moved: Array, alike: Sequence[list[int]]) -> tuple[Array, Array]:
    """The different bags that are left, with the odds of the price for each, from (bag, row of `moved`, chance)."""
    from scipy.sparse import coo_array

    packed, rows, chances = map(np.concatenate, zip(*draws, strict=True))
    packed, before_swaps = np.unique(packed, return_inverse=True)
    bags = np.transpose(np.unravel_index(packed, _SHAPE))
    for group in alike:
        bags[:, group] = np.sort(bags[:, group])
    bags, places = np.unique(bags, axis=0, return_inverse=True)
    return bags, coo_array((chances, (places.ravel()[before_swaps], rows)), (len(bags), len(moved))) @ moved


def _check_size(rules: Rules, draw: int, shipments: int, swaps: int) -> None:
    bags, steps = len(seed_bags(rules)), 0
    for shipment in range(1, shipments + 1):
        left = max(0, rules.seed_cubes - shipment * rules.extra_draw)
        steps += bags * (splits := _count_splits(min(left, draw)))
        bags = min(bags * splits, _count_splits(left)) // swaps + 1
    if steps > MAX_STEPS:
        raise InputError(
            "A quarter with this many cubes left in the bag is past the limit of exact odds. Use fewer seed cubes "
            "or draw more extra cubes, or see the simulated prices of a whole game."
        )


def _count_splits(cubes: int) -> int:
    return comb(cubes + len(COLOURS) - 1, cubes)


@lru_cache(maxsize=16)
def _splits(cubes: int) -> Array:
    """Every way to share the cubes among the colours, with a row for each colour."""
    walls = np.array(list(combinations(range(cubes + len(COLOURS) - 1), len(COLOURS) - 1)))
    return np.ascontiguousarray(np.diff(walls, prepend=-1, append=cubes + len(COLOURS) - 1).T - 1, dtype=np.int16)


@cache
def _ways(size: int) -> Array:
    return np.array([comb(size, n) for n in range(size + 1)], dtype=float)


def _draws(bag: Array, draw: int, ranking: str) -> tuple[Any, Array, Array]:
    """For every draw of so many gizmos: what it leaves of each colour, its chance, and blue's move."""
    left, held = max(0, bag.sum() - draw), bag.astype(np.int16)[:, None]
    splits = _splits(min(left, draw))
    splits = splits.compress((splits <= held).all(axis=0), axis=1)
    drawn = splits if draw < left else held - splits
    chances = np.prod([_ways(size).take(counts) for size, counts in zip(bag, drawn, strict=True)], axis=0)
    blue, ahead, most = drawn[0], drawn > drawn[0], drawn.max(axis=0)
    second = ((drawn == most) | ~ahead).all(axis=0) if ranking == "dense" else ahead.sum(axis=0) == 1
    return held - drawn, chances / chances.sum(), (blue > 0) * np.where(blue == most, 3, 1 + second)
