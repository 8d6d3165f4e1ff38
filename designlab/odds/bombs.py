"""When the bombs come in Die Race 2000's deck."""

from math import comb

from designlab.errors import whole
from designlab.odds.distribution import Distribution
from designlab.odds.draws import MAX_PIECES, nth_special


def bomb(nth: int, *, cards: int = 44, bombs: int = 4, stacked: bool = False) -> Distribution:
    """The draw that turns up the nth bomb, in a deck of so many `cards`, the `bombs` included.

    The deck is shuffled whole, or else `stacked` from equal piles that each hold one bomb.

    >>> bomb(3).mean(), bomb(3).chance(27)
    (Fraction(27, 1), Fraction(5525, 135751))
    """
    bombs = whole("The number of bombs", bombs, 1, whole("The number of cards", cards, 1, MAX_PIECES))
    nth = whole("The bomb", nth, 1, bombs)
    if not stacked:
        return nth_special(cards, bombs, nth)
    *above, own = pile_sizes(cards, bombs)[:nth]
    return Distribution.from_weights({sum(above) + place: 1 for place in range(1, own + 1)})


def pile_sizes(cards: int, piles: int) -> list[int]:
    """The sizes of the piles that a deck is cut into, as evenly as it goes, with the larger piles first."""
    size, larger = divmod(cards, piles)
    return [size + (pile < larger) for pile in range(piles)]


def shortest_gap(cards: int, bombs: int, gaps: int) -> Distribution:
    """The fewest draws from one bomb to the next in a shuffled deck, over the first `gaps` gaps between bombs.

    To count the decks in which each gap holds at least k other cards, take those cards out: what is left is any
    arrangement of a smaller deck.
    """
    decks = [comb(max(0, cards - gaps * k), bombs) for k in range(cards + 1)]
    return Distribution.from_weights({k + 1: decks[k] - decks[k + 1] for k in range(cards)})
