"""How far a sprint goes."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from designlab.die_race.rules import Rules
from designlab.die_race.scoring import scoring
from designlab.errors import expect, whole
from designlab.odds import Distribution
from designlab.odds.dice import MAX_DICE, MAX_REROLLS, Pool
from designlab.odds.sets import best_set

MAX_NITROUS = 10


def sprint_distance(rules: Rules, dice: int, *, nitrous: int = 0, rerolls: int = 0) -> Distribution:
    """The distance of one sprint, with rerolls chosen for the best average.

    It rolls as many dice as it is asked to, so that it can show what lies beyond `rules.max_dice`.

    >>> sprint_distance(Rules(), 4).chance(24)
    Fraction(41, 108)
    """
    Rules.require(rules)
    return _distance(rules.score, rules.die_faces, *_checked(dice, nitrous, rerolls))


def reroll_options(
    rules: Rules, roll: Sequence[int], *, nitrous: int = 0, rerolls: int = 1
) -> list[tuple[tuple[int, ...], Fraction]]:
    """Each choice of dice to keep from this roll, with the average distance it leads to; best first."""
    Rules.require(rules)
    expect("The roll", roll, list | tuple, "a list of faces")
    return _pool(rules.score, rules.die_faces, *_checked(len(roll), nitrous, rerolls)).keeps(roll)


def _checked(dice: int, nitrous: int, rerolls: int) -> tuple[int, int, int]:
    return (
        whole("The number of dice", dice, 0, MAX_DICE),
        whole("The number of Nitrous Oxide cards", nitrous, 0, MAX_NITROUS),
        whole("The number of rerolls", rerolls, 0, MAX_REROLLS),
    )


@lru_cache(maxsize=1024)
def _distance(score: str, faces: tuple[int, ...], dice: int, nitrous: int, rerolls: int) -> Distribution:
    if rerolls:
        return _pool(score, faces, dice, nitrous, rerolls).distribution()
    worth = scoring(score).worth
    return best_set(dice, lambda value, count: worth(value, count, dice, nitrous), faces)


@lru_cache(maxsize=24)
def _pool(score: str, faces: tuple[int, ...], dice: int, nitrous: int, rerolls: int) -> Pool:
    distance = scoring(score).distance
    return Pool([(dice, faces)], lambda roll: distance(roll, nitrous), rerolls)
