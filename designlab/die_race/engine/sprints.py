"""How far a sprint goes under some rules."""

from collections.abc import Sequence
from fractions import Fraction

from designlab.die_race.rules import Rules
from designlab.errors import expect
from designlab.odds import Distribution


def sprint_distance(rules: Rules, dice: int, *, nitrous: int = 0, rerolls: int = 0) -> Distribution:
    """The distance of one sprint, with rerolls chosen for the best average.

    It rolls as many dice as it is asked to, so that it can show what lies beyond `rules.max_dice`.

    >>> sprint_distance(Rules(), 4).chance(24)
    Fraction(41, 108)
    """
    Rules.require(rules)
    return rules.scoring.odds(dice, nitrous, rerolls)


def reroll_options(
    rules: Rules, roll: Sequence[int], *, nitrous: int = 0, rerolls: int = 1
) -> list[tuple[tuple[int, ...], Fraction]]:
    """Each choice of dice to keep from this roll, with the average distance it leads to; best first."""
    Rules.require(rules)
    expect("The roll", roll, list | tuple, "a list of faces")
    return rules.scoring.pool(len(roll), nitrous, rerolls).keeps(roll)
