"""Rolls that score their best set of matching dice, without listing the rolls."""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from math import comb
from operator import mul

from designlab.errors import whole
from designlab.odds.dice import MAX_DICE, face_weights
from designlab.odds.distribution import Distribution

Set = tuple[int, int, int]
"""So many dice that show a value: (count, value, the sides that bear it)."""

_counted = deque[dict[Set, list[int]]](maxlen=4)
"""The latest counts. Each serves for fewer dice too, if they rank their sets alike."""


def best_set(dice: int, worth: Callable[[int, int], int], faces: Sequence[int]) -> Distribution:
    """The distribution of the highest `worth(value, count)` among the values showing."""
    dice = whole("The number of dice", dice, 0, MAX_DICE)
    sides = face_weights(faces)
    if dice == 0:
        return Distribution.from_weights({0: 1})
    ranked = sorted([(worth(v, count), (count, v, sides[v])) for v in sides for count in range(1, dice + 1)])
    sets = [each for _, each in ranked]
    rolls = next((known for known in [*_counted] if [each for each in known if each[0] <= dice] == sets), None)
    if rolls is None:
        _counted.append(rolls := _rolls_by_best_set(sets, dice))
    scores = defaultdict[int, int](int)
    for points, each in ranked:
        scores[points] += rolls[each][dice]
    return Distribution.from_weights(scores)


def _rolls_by_best_set(sets: Sequence[Set], dice: int) -> dict[Set, list[int]]:
    """For each set, and each number of dice up to `dice`, the rolls in which it is the best.

    Allow the sets one at a time, from the least worth up. Let ways[n] count the rolls of n dice that show only
    allowed sets, and without[n] those of them in which the value at hand does not show. Then

        ways[n] = without[n] + the sum over the value's allowed counts c of  C(n, c) * sides**c * without[n - c]

    which gives `without` from `ways`, for one n after another. Allowing a set adds one term to that sum, and the
    rolls that it adds are just those in which it is the best.
    """
    choose = [[comb(n, count) for n in range(dice + 1)] for count in range(dice + 1)]
    placings = defaultdict[int, list[list[int]]](lambda: [[] for _ in range(dice + 1)])
    """By value and n, the factor C(n, c) * sides**c for each c from 1, or 0 where c is not allowed."""
    ways, rolls = [1] + [0] * dice, {}
    for count, value, sides in sets:
        factors, alike, without = placings[value], sides**count, list[int]()
        for n in range(dice - count + 1):
            without.append(ways[n] - sum(map(mul, factors[n], reversed(without))))
        added = rolls[count, value, sides] = [0] * (dice + 1)
        for n, others in enumerate(without, count):
            factors[n] += [0] * (count - len(factors[n]))
            factors[n][count - 1] = factor = choose[count][n] * alike
            added[n] = factor * others
            ways[n] += added[n]
    return rolls
