"""The sprint distribution, and a sweep of it, beside icepool."""

from fractions import Fraction
from time import process_time

import icepool

from designlab import Distribution, die_race
from designlab.catalogue import QUESTIONS
from designlab.die_race import scoring
from designlab.odds import sprints
from designlab.whatif import sweep


class BestSet(icepool.MultisetEvaluator):
    """The state is only the best value × count so far, which is the least that icepool can carry."""

    def next_state(self, state, order, outcome, count):
        return max(state or 0, outcome * count)


def icepool_sprint(dice):
    return BestSet().evaluate(icepool.Die(range(1, 7)).pool(dice)) * dice


def forget():
    scoring.scoring.cache_clear()
    sprints._recent_counts.clear()


def fastest(work, repeats):
    times = []
    for _ in range(repeats):
        forget()
        began = process_time()
        result = work()
        times.append(process_time() - began)
    return min(times), result


def icepool_sweep(dice, targets):
    """Each distribution is built once, by one evaluator that keeps its cache."""
    evaluator, die = BestSet(), icepool.Die(range(1, 7))
    distances = [evaluator.evaluate(die.pool(n)) * n for n in dice]
    return [Fraction(d.quantity(">=", target), d.denominator()) for d in distances for target in targets]


def main():
    rules = die_race.Rules()
    for dice in (6, 20, 40, 100):
        repeats = 15 if dice <= 20 else 3
        ours, mine = fastest(lambda dice=dice: die_race.sprint_distance(rules, dice), repeats)
        theirs, other = fastest(lambda dice=dice: icepool_sprint(dice), repeats)
        assert mine == Distribution.from_weights(other)
        print(f"- Sprint, {dice} dice: {ours * 1000:.2f} ms, icepool {theirs * 1000:.1f} ms, {theirs / ours:.1f}×")

    over, metric = {"dice": range(1, 21), "target": range(10, 201, 10)}, "Reaches the distance"
    ours, answer = fastest(lambda: sweep(QUESTIONS["sprint"], rules, over, metric), 15)
    theirs, chances = fastest(lambda: icepool_sweep(*over.values()), 15)
    assert [row[metric] for row in answer.rows] == chances
    print(
        f"- Sweep, 20 dice × 20 distances: {ours * 1000:.0f} ms, icepool {theirs * 1000:.0f} ms, {theirs / ours:.1f}×"
    )


if __name__ == "__main__":
    main()
