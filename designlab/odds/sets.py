"""Rolls that score their best set of matching dice, without listing the rolls."""

from collections.abc import Callable, Sequence
from math import comb

import numpy as np

from designlab.errors import InputError, whole
from designlab.odds.dice import MAX_DICE, face_weights
from designlab.odds.distribution import Distribution

MAX_STEPS = 400_000_000


def best_set(dice: int, worth: Callable[[int, int], int], faces: Sequence[int]) -> Distribution:
    """The distribution of the highest `worth(value, count)` among the values showing.

    A roll scores at most t when every value shows on a number of dice that is worth at most t. That
    is a condition on each value alone, so the values can be added one at a time:

        ways[t, n] = sum over the allowed counts c of  C(n, c) * sides**c * ways_before[t, n - c]

    All thresholds t go through at once, as the rows of an array.
    """
    dice = whole("The number of dice", dice, 0, MAX_DICE)
    sides = face_weights(faces)
    if dice == 0:
        return Distribution.from_weights({0: 1})
    worths = {value: [worth(value, count) for count in range(1, dice + 1)] for value in sides}
    thresholds = sorted({points for row in worths.values() for points in row})
    if len(thresholds) * len(sides) * dice**2 > MAX_STEPS:
        raise InputError(
            f"{dice} dice with {len(sides)} different faces are past the limit, which is about 100 "
            "twenty-sided dice or 25 hundred-sided ones. Use fewer dice or fewer faces."
        )
    row_of = {points: row for row, points in enumerate(thresholds)}
    exact_type = np.int64 if max(len(faces), 2) ** dice < 2**63 else object
    choose = np.array([[comb(n, c) for n in range(dice + 1)] for c in range(dice + 1)], dtype=exact_type)
    ways = np.zeros((len(thresholds), dice + 1), dtype=exact_type)
    ways[:, 0] = 1
    for position, (value, repeats) in enumerate(sides.items(), start=1):
        before, placings = ways.copy(), choose * np.array([[repeats**c] for c in range(dice + 1)], exact_type)
        for count, points in enumerate(worths[value], start=1):
            allowed = slice(row_of[points], None)
            least = dice if position == len(sides) else count  # after the last value, only a full roll counts
            ways[allowed, least:] += before[allowed, least - count : dice + 1 - count] * placings[count, least:]
    exactly = np.diff(ways[:, dice], prepend=0).tolist()
    return Distribution.from_weights(dict(zip(thresholds, exactly, strict=True)))
