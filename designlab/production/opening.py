"""The opening draw of raw materials."""

from fractions import Fraction
from math import comb

from designlab.odds.draws import every_hand
from designlab.production.components import MATERIALS
from designlab.production.rules import OPENING_DRAW, Rules


def opening_bag(rules: Rules) -> list[int]:
    """The cubes of each material that the opening draw shares out."""
    return [0 if material == "brown" else rules.players for material in MATERIALS]


def opening_draws(rules: Rules) -> dict[tuple[int, ...], Fraction]:
    """The chance of each opening draw, as cubes of each material. It is the same for every seat.

    >>> opening_draws(Rules(players=3))[0, 1, 1, 1]
    Fraction(9, 28)
    """
    bag = opening_bag(rules)
    draws = comb(sum(bag), OPENING_DRAW)
    return {hand: Fraction(ways, draws) for hand, ways in sorted(every_hand(bag, OPENING_DRAW), reverse=True)}
