"""When the bombs come."""

from fractions import Fraction
from math import comb

from designlab.die_race.rules import Rules
from designlab.errors import InputError, whole
from designlab.odds import Distribution, nth_special
from designlab.words import ordinal, plural


def deck_size(rules: Rules) -> int:
    """The cards in the deck once the starting fuel is dealt."""
    return rules.cards - sum(rules.by_seat("starting_fuel"))


def check_bombs(rules: Rules, drawn: int) -> None:
    if drawn >= rules.ending_bomb:
        raise InputError(
            f"The {ordinal(rules.ending_bomb)} bomb ends the game, so with {plural(drawn, 'bomb')} drawn it is over. "
            f"Bombs drawn can be at most {rules.ending_bomb - 1}."
        )


def bomb_draw(rules: Rules, bomb: int) -> Distribution:
    """The draw that turns up this bomb, in a deck to which no scrap is returned.

    >>> bomb_draw(Rules.basic(), 3).chance(27)
    Fraction(5525, 135751)
    """
    Rules.require(rules)
    bomb = whole("The bomb", bomb, 1, rules.bombs)
    if rules.bomb_spacing == "shuffled":
        return nth_special(deck_size(rules), rules.bombs, bomb)
    *above, own = piles(rules)[:bomb]
    return Distribution.from_weights({sum(above) + place: 1 for place in range(1, own + 1)})


def draws_to(rules: Rules, bomb: int, drawn: int, bombs_drawn: int) -> Distribution:
    """How many more draws turn up this bomb, once so many cards are drawn, with so many bombs among them."""
    if rules.bomb_spacing == "shuffled":
        return nth_special(deck_size(rules) - drawn, rules.bombs - bombs_drawn, bomb - bombs_drawn)
    if not could_be_left(rules, deck_size(rules) - drawn, rules.bombs - bombs_drawn):
        raise InputError(f"With a bomb in each pile, the first {drawn} cards cannot hold just {bombs_drawn} of them.")
    return Distribution.from_weights({draw - drawn: 1 for draw in bomb_draw(rules, bomb).outcomes if draw > drawn})


def could_be_left(rules: Rules, cards: int, bombs: int) -> bool:
    """Whether the deck can come down to so many cards with so many bombs among them, if no scrap is returned."""
    drawn, gone = deck_size(rules) - cards, rules.bombs - bombs
    if rules.bomb_spacing == "shuffled":
        return gone <= drawn and bombs <= cards
    return sum(piles(rules)[: max(gone - 1, 0)]) + bool(gone) <= drawn < sum(piles(rules)[: gone + 1])


def piles(rules: Rules) -> list[int]:
    """The deck cut into one pile for each bomb, as evenly as it goes, with the larger piles on top."""
    size, larger = divmod(deck_size(rules), rules.bombs)
    return [size + (pile < larger) for pile in range(rules.bombs)]


def close_bombs(rules: Rules, within: int) -> Fraction:
    """The chance that some bomb of the game comes at most `within` draws after the one before it."""
    return 1 - Fraction(_spaced_decks(rules, rules.ending_bomb - 1, within), comb(deck_size(rules), rules.bombs))


def shortest_gap(rules: Rules, gaps: int) -> Distribution:
    """The fewest draws from one bomb to the next, over any `gaps` pairs of neighbouring bombs."""
    decks = [_spaced_decks(rules, gaps, between) for between in range(rules.cards + 1)]
    return Distribution.from_weights({k + 1: decks[k] - decks[k + 1] for k in range(rules.cards)})


def _spaced_decks(rules: Rules, gaps: int, between: int) -> int:
    """The placings of the bombs in which each of so many gaps holds at least `between` other cards.

    Take those cards out, and what is left is any arrangement of a smaller deck.
    """
    return comb(max(0, deck_size(rules) - gaps * between), rules.bombs)
