"""What a fresh hand holds."""

from fractions import Fraction

from designlab.errors import InputError
from designlab.odds import draw
from designlab.odds.draws import specials_drawn


def combo_chance(cards: int, hand: int, requisites: int, payoffs: int) -> Fraction:
    """The chance that a hand holds both a card and its requisite, given the copies of each among `cards`.

    >>> combo_chance(40, 4, requisites=1, payoffs=1)
    Fraction(1, 130)
    """
    if requisites + payoffs > cards:
        raise InputError(f"A deck of {cards} has no room for {requisites} copies of one card and {payoffs} of another.")
    deck = {"requisite": requisites, "payoff": payoffs, "other": cards - requisites - payoffs}
    return draw(deck, hand, lambda held: min(held["requisite"], held["payoff"])).at_least(1)


def holding_chance(cards: int, hand: int, copies: int) -> Fraction:
    """The chance that a hand holds one or more of these copies, such as an answer to an attack.

    >>> holding_chance(40, 4, copies=2)
    Fraction(5, 26)
    """
    return specials_drawn(cards, copies, hand).at_least(1)
