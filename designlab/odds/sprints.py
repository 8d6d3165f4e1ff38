"""Die Race 2000's sprint: roll some dice, pick a value that shows, and drive value × count × dice."""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb
from operator import mul

from designlab.errors import whole
from designlab.odds.dice import D6, MAX_DICE, MAX_REROLLS, Pool, face_weights
from designlab.odds.distribution import Distribution

MAX_NITROUS = 10
Set = tuple[int, int, int]
"""So many dice that show one value: (count, value, the sides that bear it)."""

_recent_counts = deque[dict[Set, list[int]]](maxlen=4)
"""A cache of `_rolls_by_best_set`. A result serves for fewer dice too, if their sets rank in the same order."""


def sprint(
    dice: int, *, faces: Sequence[int] = D6, nitrous: int = 0, rerolls: int = 0, wild: Collection[int] = ()
) -> Distribution:
    """The distance of a sprint with so many dice, which is value × count × dice for the best value showing.

    Each `nitrous` adds 1 to whichever of the three helps most. Each reroll takes any of the dice, for the best
    average. A die that shows a `wild` face is turned to whichever face goes furthest.

    >>> sprint(4).chance(24), sprint(4, wild=[1]).mean()
    (Fraction(41, 108), Fraction(1175, 27))
    """
    return SetScoring(lambda value, count, dice: value * count * dice, faces, wild).odds(dice, nitrous, rerolls)


class SetScoring:
    """Scores a roll by its best set: the highest `score(value, count, dice)` among the values that the dice show."""

    def __init__(self, score: Callable[..., int], faces: Sequence[int], wild: Collection[int] = ()) -> None:
        self.score, self.sides, self.faces = score, face_weights(faces), tuple(faces)
        self.wild = frozenset(face_weights(wild) if wild else ()).intersection(self.sides)
        self.worth = lru_cache(maxsize=100_000)(self._worth)

    def distance(self, roll: Sequence[int], nitrous: int = 0) -> int:
        """How far this roll goes, with its wild dice turned and its Nitrous spent for the best. No dice go nowhere."""
        dice, wilds = len(roll), sum(map(roll.count, self.wild))
        values = self.sides if wilds else set(roll)
        counts = {value: 0 if value in self.wild else roll.count(value) for value in values}
        return max((self._with_wilds(value, n, wilds, dice, nitrous) for value, n in counts.items()), default=0)

    def odds(self, dice: int, nitrous: int = 0, rerolls: int = 0) -> Distribution:
        """The distribution of the distance. Without rerolls, it is found for each number of wild dice in turn."""
        dice, nitrous, rerolls = checked_sprint(dice, nitrous, rerolls)
        if rerolls or not dice:
            return self.pool(dice, nitrous, rerolls).distribution()
        if not self.wild:
            return best_set(dice, lambda value, count: self.worth(value, count, dice, nitrous), self.faces)
        plain, pairs = [face for face in self.faces if face not in self.wild], list[tuple[int, Fraction]]()
        for wilds in range(dice + 1) if plain else [dice]:
            rolls = comb(dice, wilds) * (len(self.faces) - len(plain)) ** wilds * len(plain) ** (dice - wilds)
            alone = [self._with_wilds(value, 0, wilds, dice, nitrous) for value in self.sides if wilds]

            def worth(value: int, count: int, wilds: int = wilds, alone: list[int] = alone) -> int:
                return max([self._with_wilds(value, count, wilds, dice, nitrous), *alone])

            best = best_set(dice - wilds, worth, plain).items() if wilds < dice else [(max(alone), Fraction(1))]
            pairs += [(distance, rolls * chance) for distance, chance in best]
        return Distribution.from_pairs(pairs)

    def pool(self, dice: int, nitrous: int, rerolls: int) -> Pool:
        """These dice as a `Pool`, which lists their rolls and finds the best rerolls."""
        return Pool([(dice, self.faces)], lambda roll: self.distance(roll, nitrous), rerolls)

    def _with_wilds(self, value: int, count: int, wilds: int, dice: int, nitrous: int) -> int:
        """The most that a value is worth on `count` dice, when any number of the wild dice may join them."""
        fewest = max(count, 1) if len(self.sides) > 1 else dice  # a die of one value cannot be turned away
        return max([self.worth(value, n, dice, nitrous) for n in range(fewest, count + wilds + 1)])

    def _worth(self, value: int, count: int, dice: int, nitrous: int = 0, *more: object) -> int:
        """The score with up to `nitrous` added among its three numbers. Any `more` is passed on to the score."""
        if not nitrous:
            return self.score(value, count, dice, *more)
        boosts = (boost for boost in product(range(nitrous + 1), repeat=3) if sum(boost) <= nitrous)
        return max([self.score(value + v, count + c, dice + d, *more) for v, c, d in boosts])


def checked_sprint(dice: int, nitrous: int, rerolls: int) -> tuple[int, int, int]:
    """The three numbers as ints, or an `InputError` if one is past its limit."""
    return (
        whole("The number of dice", dice, 0, MAX_DICE),
        whole("The number of Nitrous Oxide cards", nitrous, 0, MAX_NITROUS),
        whole("The number of rerolls", rerolls, 0, MAX_REROLLS),
    )


def best_set(dice: int, worth: Callable[[int, int], int], faces: Sequence[int]) -> Distribution:
    """The distribution of the highest `worth(value, count)` among the values that one or more dice show."""
    sides = face_weights(faces)
    ranked = sorted([(worth(v, count), (count, v, sides[v])) for v in sides for count in range(1, dice + 1)])
    sets = [each for _, each in ranked]
    rolls = next((known for known in [*_recent_counts] if [each for each in known if each[0] <= dice] == sets), None)
    if rolls is None:
        _recent_counts.append(rolls := _rolls_by_best_set(sets, dice))
    return Distribution.from_pairs([(points, rolls[each][dice]) for points, each in ranked])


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
