"""When the bombs come under some rules."""

from fractions import Fraction
from itertools import accumulate
from math import prod

from designlab import odds
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.odds import Distribution, nth_special
from designlab.odds.bombs import pile_sizes
from designlab.words import ordinal, plural


def deck_size(rules: Rules) -> int:
    """The cards in the deck once the starting fuel is dealt."""
    return rules.cards - sum(rules.by_seat("starting_fuel"))


def check_bombs(rules: Rules, drawn: int) -> None:
    """Raise an `InputError` if the game is already over once so many bombs are drawn."""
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
    return odds.bomb(bomb, cards=deck_size(rules), bombs=rules.bombs, stacked=rules.bomb_spacing != "shuffled")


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
    """The sizes of the piles, from the top, when the deck is stacked with one bomb in each."""
    return pile_sizes(deck_size(rules), rules.bombs)


def gap(rules: Rules) -> Distribution:
    """The draws from one of a game's bombs to the next; in a game of one bomb, from the start to it."""
    if rules.bomb_spacing == "shuffled" or rules.ending_bomb == 1:
        return bomb_draw(rules, 1)  # shuffled bombs cut the deck into runs that are all distributed alike
    gaps = [bomb_draw(rules, bomb + 1) - bomb_draw(rules, bomb) for bomb in range(1, rules.ending_bomb)]
    return Distribution.from_pairs([pair for each in gaps for pair in each.items()])


def close_bombs(rules: Rules, within: int) -> Fraction:
    """The chance that some bomb of the game comes at most `within` draws after the one before it.

    In a stacked deck, ways[p] counts the placings so far with no such pair and the last bomb p cards into its pile.
    """
    if rules.bomb_spacing == "shuffled" and rules.ending_bomb > 1:
        return shortest_gap(rules, rules.ending_bomb - 1).at_most(within)
    first, *others = sizes = piles(rules)[: rules.ending_bomb]
    ways = [1] * first
    for size in others:
        up_to = list(accumulate(ways, initial=0))
        ways = [up_to[max(0, min(len(ways) + place - within, len(ways)))] for place in range(size)]
    return 1 - Fraction(sum(ways), prod(sizes))


def shortest_gap(rules: Rules, gaps: int) -> Distribution:
    """The fewest draws from one bomb to the next, over `gaps` pairs of neighbours in a shuffled deck."""
    return odds.bombs.shortest_gap(deck_size(rules), rules.bombs, gaps)
