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
    """The chance that some bomb of the game comes at most `within` draws after the one before it."""
    return 1 - Fraction(_spaced_decks(rules, rules.ending_bomb - 1, within), comb(rules.cards, rules.bombs))


def shortest_gap(rules: Rules, gaps: int) -> Distribution:
    """The fewest draws from one bomb to the next, over any `gaps` pairs of neighbouring bombs."""
    decks = [_spaced_decks(rules, gaps, between) for between in range(rules.cards + 1)]
    return Distribution.from_weights({k + 1: decks[k] - decks[k + 1] for k in range(rules.cards)})


def _spaced_decks(rules: Rules, gaps: int, between: int) -> int:
    """The placings of the bombs in which each of so many gaps holds at least `between` other cards.

    Take those cards out, and what is left is any arrangement of a smaller deck.
    """
    return comb(max(0, rules.cards - gaps * between), rules.bombs)
