"""Rolls that score their best set of matching dice, without listing the rolls."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import comb
from operator import mul

from designlab.errors import whole
from designlab.odds.dice import MAX_DICE, face_weights
from designlab.odds.distribution import Distribution


def best_set(dice: int, worth: Callable[[int, int], int], faces: Sequence[int]) -> Distribution:
    """The distribution of the highest `worth(value, count)` among the values showing.

    Allow the sets (value, count) one at a time, from the least worth up. Let ways[n] count the rolls of n dice that
    show only allowed sets, and without[n] those of them in which the value at hand does not show. Then

        ways[n] = without[n] + the sum over the value's allowed counts c of  C(n, c) * sides**c * without[n - c]

    which gives `without` from `ways`, for one n after another. Allowing a set adds one term to that sum, and the
    rolls of all the dice that it adds are just those that score its worth.
    """
    dice = whole("The number of dice", dice, 0, MAX_DICE)
    sides = face_weights(faces)
    if dice == 0:
        return Distribution.from_weights({0: 1})
    sets = sorted((worth(value, count), count, value) for value in sides for count in range(1, dice + 1))
    choose = [[comb(n, count) for n in range(dice + 1)] for count in range(dice + 1)]
    placings: dict[int, list[list[int]]] = {value: [[] for _ in range(dice + 1)] for value in sides}
    """By value and n, the factor C(n, c) * sides**c for each c from 1, or 0 where c is not allowed."""
    ways, scores = [1] + [0] * dice, Counter[int]()
    for points, count, value in sets:
        factors, without = placings[value], list[int]()
        for n in range(dice - count + 1):
            without.append(ways[n] - sum(map(mul, factors[n], reversed(without))))
        before, alike = ways[dice], sides[value] ** count
        for n, others in enumerate(without, count):
            factors[n] += [0] * (count - len(factors[n]))
            factors[n][count - 1] = factor = choose[count][n] * alike
            ways[n] += factor * others
        scores[points] += ways[dice] - before
    return Distribution.from_weights(scores)
