"""The opening draw of raw materials."""

from fractions import Fraction
from itertools import product
from math import comb, prod

from designlab.production.components import MATERIALS
from designlab.production.rules import OPENING_DRAW, Rules


def opening_bag(rules: Rules) -> list[int]:
    """The cubes of each material that the opening draw shares out."""
    return [0 if material == "brown" else rules.players for material in MATERIALS]


def opening_draws(rules: Rules) -> dict[tuple[int, ...], Fraction]:
    """The chance of each draw, as cubes of each material. It is the same for whoever draws first or last.

    >>> opening_draws(Rules(players=3))[0, 1, 1, 1]
    Fraction(9, 28)
    """
    bag = opening_bag(rules)
    hands = [hand for hand in product(*(range(size, -1, -1) for size in bag)) if sum(hand) == OPENING_DRAW]
    return {hand: Fraction(prod(map(comb, bag, hand)), comb(sum(bag), OPENING_DRAW)) for hand in hands}
