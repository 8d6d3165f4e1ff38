"""Formulas of dice and draws, from text to exact odds, beside icepool."""

from time import process_time

import icepool
from icepool import Deck, Die, d, d6

from designlab import Distribution, odds
from designlab.odds.formulas import counting


def wounds(dice):
    hits = dice @ (d(6) >= 4)
    return (hits @ (d6 >= 4)) @ (d6 <= 4)


def rolls_until(total):
    return icepool.map_and_time(lambda far, roll: min(total, far + roll), Die([0]), d6, repeat=total).marginals[1]


def aces(deck, drawn):
    held = Deck(deck).deal(drawn).sum()
    return held.reroll([0], depth="inf").map(lambda n: int(n >= 2))


WOUNDS = "hits = at_least({}d6, 4); wounds = at_least((hits)d6, 4); at_most((wounds)d6, 4)"
CASES = [
    ("10d6!>=5", {}, lambda: 10 @ d6.explode([5, 6], depth=16)),
    ("20d6!o", {}, lambda: 20 @ d6.explode(depth=1)),
    ("(4d6)d6", {}, lambda: (4 @ d6) @ d6),
    (WOUNDS.format(10), {}, lambda: wounds(10)),
    (WOUNDS.format(60), {}, lambda: wounds(60)),
    ("rolls_until(d6, 100)", {}, lambda: rolls_until(100)),
    ("ace >= 2 given ace >= 1", {"bag": "ace: 4, other: 48", "drawn": 13}, lambda: aces({1: 4, 0: 48}, 13)),
    ("hit", {"dice": "40d[miss: 3, hit: 2]"}, lambda: 40 @ Die({0: 3, 1: 2})),
    ("count_where(20d10, face >= 8)", {}, lambda: 20 @ d(10).map(lambda face: int(face >= 8))),
    ("highest(12d20, 3)", {}, lambda: d(20).highest(12, 3)),
    ("longest_run(12d20)", {}, lambda: d(20).pool(12).largest_straight()),
]


def fastest(work):
    """The least time of several runs, in milliseconds, and the result. Each starts with cold caches."""
    times = []
    for _ in range(5):
        counting._plus.cache_clear()
        icepool.d.cache_clear()
        globals()["d6"] = Die(range(1, 7))
        began = process_time()
        result = work()
        times.append(1000 * (process_time() - began))
    return min(times), result


def main():
    for formula, given, peer in CASES:
        ours, mine = fastest(lambda formula=formula, given=given: odds.of(formula, **given))
        theirs, other = fastest(peer)
        assert mine == Distribution.from_weights(other), formula
        print(f"| `{formula}` | {ours:.2g} ms | {theirs:.3g} ms | {theirs / ours:.1f}× |")


if __name__ == "__main__":
    main()
