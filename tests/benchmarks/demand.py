"""Exact demand for all six colours, against an icepool MultisetEvaluator."""

from itertools import product
from time import process_time

from designlab import odds
from designlab.odds import market_demand
from designlab.production.components import COLOURS
from tests.production.twins import icepool_moves

WRITTEN, LADDER = market_demand.WRITTEN_STEPS, (5, 3, 2, 1, -1)


def ours(sizes, draw, ranking="dense", steps=WRITTEN):
    """The moves, and the least CPU time of three cold runs."""
    bag, times = dict(zip(COLOURS, sizes, strict=True)), []
    for _ in range(3):
        market_demand._moves_by_size.cache_clear()
        began = process_time()
        moves = odds.demand(bag, draw, 1, steps=steps, ranking=ranking)
        times.append(process_time() - began)
    return moves, min(times)


def main():
    sizes = (30, 29, 28, 27, 26, 25)
    for steps, ranking in product((WRITTEN, LADDER), ("dense", "competition")):
        moves, seconds = ours(sizes, 60, ranking, steps)
        began = process_time()
        theirs = icepool_moves(dict(zip(COLOURS, sizes, strict=True)), 60, 1, ranking, steps)
        baseline = process_time() - began
        assert moves == theirs
        print(
            f"- Demand, bag 30/29/28/27/26/25, draw 60, steps {steps}, {ranking} ranks: {seconds * 1000:.1f} ms "
            f"against icepool's {baseline:.2f} s, **{baseline / seconds:,.0f}× faster**, with the same fractions"
        )
    for name, bag in (("all 180 gizmos", (30,) * 6), ("585 gizmos, near the limit", (100, 99, 98, 97, 96, 95))):
        for steps in (WRITTEN, LADDER):
            slowest = max(ours(bag, sum(bag) * share // 4, steps=steps)[1] for share in (1, 2, 3))
            print(f"- Demand, {name}, steps {steps}, slowest of three sizes of draw: {slowest * 1000:,.0f} ms")


if __name__ == "__main__":
    main()
