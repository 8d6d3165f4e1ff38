"""When the bombs come."""

from fractions import Fraction
from math import comb

from designlab.die_race.rules import Rules
from designlab.errors import whole
from designlab.odds import Distribution, nth_special


def bomb_draw(rules: Rules, bomb: int) -> Distribution:
    """The draw that turns up this bomb, in a shuffled deck to which no scrap is returned.

    >>> bomb_draw(Rules.basic(), 3).chance(27)
    Fraction(5525, 135751)
    """
    Rules.require(rules)
    return nth_special(rules.cards, rules.bombs, whole("The bomb", bomb, 1, rules.bombs))


def piles(rules: Rules) -> list[int]:
    """The deck cut into one pile for each bomb, as evenly as it goes, with the larger piles on top."""
    size, larger = divmod(rules.cards, rules.bombs)
    return [size + (pile < larger) for pile in range(rules.bombs)]


def stacked_bomb_draw(rules: Rules, bomb: int) -> Distribution:
    """The draw that turns up this bomb, when one is shuffled into each of the `piles`."""
    *above, own = piles(rules)[: whole("The bomb", bomb, 1, rules.bombs)]
    return Distribution.from_weights({sum(above) + place: 1 for place in range(1, own + 1)})


def close_bombs(rules: Rules, within: int) -> Fraction:
    """The chance that some bomb of the game comes at most `within` draws after the one before it.

    Where none does, each of the gaps up to the ending bomb holds at least `within` other cards. Take those
    cards out, and what is left is any arrangement of a smaller deck.
    """
    smaller = rules.cards - within * (rules.ending_bomb - 1)
    return 1 - Fraction(comb(max(smaller, 0), rules.bombs), comb(rules.cards, rules.bombs))
