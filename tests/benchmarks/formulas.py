"""Formulas of dice and draws, from text to exact odds, beside icepool."""

from functools import partial
from time import process_time

import icepool
from icepool import Deck, Die, d

from designlab import Distribution, odds
from designlab.odds.formulas import evaluation


def wounds(dice):
    hits = dice @ (d(6) >= 4)
    return (hits @ (d(6) >= 4)) @ (d(6) <= 4)


def rolls_until(total):
    return icepool.map_and_time(lambda far, roll: min(total, far + roll), Die([0]), d(6), time_limit=total).marginals[1]


def aces(deck, drawn):
    held = Deck(deck).deal(drawn).sum()
    return held.reroll([0], depth="inf").map(lambda n: int(n >= 2))


WOUNDS = "hits = at_least({}d6, 4); wounds = at_least((hits)d6, 4); at_most((wounds)d6, 4)"
CASES = [
    ("10d6!>=5", {}, lambda: 10 @ d(6).explode([5, 6], depth=16)),
    ("20d6!o", {}, lambda: 20 @ d(6).explode(depth=1)),
    ("(4d6)d6", {}, lambda: (4 @ d(6)) @ d(6)),
    (WOUNDS.format(10), {}, lambda: wounds(10)),
    (WOUNDS.format(60), {}, lambda: wounds(60)),
    ("rolls_until(d6, 100)", {}, lambda: rolls_until(100)),
    ("ace >= 2 given ace >= 1", {"bag": "ace: 4, other: 48", "drawn": 13}, lambda: aces({1: 4, 0: 48}, 13)),
    ("hit", {"dice": "40d[miss: 3, hit: 2]"}, lambda: 40 @ Die({0: 3, 1: 2})),
    ("count_where(20d10, face >= 8)", {}, lambda: 20 @ d(10).map(lambda face: int(face >= 8))),
    ("ace >= 2 given ace >= 1", {"bag": "ace: 400, other: 4600", "drawn": 300}, lambda: aces({1: 400, 0: 4600}, 300)),
]


def fastest(work, forget=icepool.d.cache_clear):
    """The least time of several runs, in milliseconds, and the result. Each starts with `forget`."""
    times = []
    for _ in range(5):
        forget()
        began = process_time()
        result = work()
        times.append(1000 * (process_time() - began))
    return min(times), result


def main():
    for formula, given, peer in CASES:
        ask = partial(odds.of, formula, **given)
        (cold, mine), (counted, _) = fastest(ask, evaluation._read.cache_clear), fastest(ask)
        theirs, other = fastest(peer)
        assert mine == Distribution.from_weights(other), formula
        print(f"| `{formula}` | {cold:.3g} ms | {counted:.3g} ms | {theirs:.3g} ms | {theirs / counted:.1f}× |")


if __name__ == "__main__":
    main()
