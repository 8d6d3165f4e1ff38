"""Exact demand for all six colours, against an icepool MultisetEvaluator."""

from time import process_time

from designlab.production import Rules, demand
from designlab.production.components import COLOURS
from tests.production.twins import icepool_moves


def ours(sizes, draw, ranking="dense"):
    """The moves, and the least CPU time of three cold runs."""
    rules, bag, times = Rules(ranking=ranking), dict(zip(COLOURS, sizes, strict=True)), []
    for _ in range(3):
        demand._moves.cache_clear()
        began = process_time()
        moves = demand.demand_moves(rules, bag, draw, quarter_cubes=1)
        times.append(process_time() - began)
    return moves, min(times)


def main():
    sizes = (30, 29, 28, 27, 26, 25)
    for ranking in ("dense", "competition"):
        moves, seconds = ours(sizes, 60, ranking)
        began = process_time()
        theirs = icepool_moves(dict(zip(COLOURS, sizes, strict=True)), 60, 1, ranking)
        baseline = process_time() - began
        assert moves == theirs
        print(
            f"- Demand, six colours, bag 30/29/28/27/26/25, draw 60, {ranking} ranks: {seconds * 1000:.1f} ms against "
            f"icepool's {baseline:.2f} s, **{baseline / seconds:,.0f}× faster**, with the same fractions"
        )
    for name, bag in (("all 180 gizmos", (30,) * 6), ("585 gizmos, near the limit", (100, 99, 98, 97, 96, 95))):
        slowest = max(ours(bag, sum(bag) * share // 4)[1] for share in (1, 2, 3))
        print(f"- Demand, {name}, slowest of three sizes of draw: {slowest * 1000:,.0f} ms")


if __name__ == "__main__":
    main()
