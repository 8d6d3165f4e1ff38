"""Drawing without replacement, from a deck or a bag."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from math import comb

from designlab.errors import InputError, expect, whole
from designlab.odds.distribution import Distribution

MAX_PIECES = 5_000
MAX_KINDS = 100
MAX_HANDS = 400_000


def nth_special(cards: int, special: int, nth: int) -> Distribution:
    """The draw on which the nth special card comes, in a shuffled deck of `cards` in all.

    >>> nth_special(44, 4, 3).mean()
    Fraction(27, 1)
    """
    cards = whole("The number of cards", cards, 1, MAX_PIECES)
    special = whole("The number of special cards", special, 1, cards)
    nth = whole("The special card to wait for", nth, 1, special)
    draws = range(nth, cards - special + nth + 1)
    return Distribution.from_weights({k: comb(k - 1, nth - 1) * comb(cards - k, special - nth) for k in draws})


def specials_drawn(cards: int, special: int, count: int) -> Distribution:
    """How many special cards are among `count` drawn from `cards` in all."""
    cards = whole("The number of cards", cards, 0, MAX_PIECES)
    special = whole("The number of special cards", special, 0, cards)
    count = whole("The number drawn", count, 0, cards)
    hits = range(min(special, count) + 1)
    return Distribution.from_weights({k: comb(special, k) * comb(cards - special, count - k) for k in hits})


def draw(bag: Mapping[str, int], count: int, score: Callable[[dict[str, int]], int]) -> Distribution:
    """The distribution of `score(name -> drawn)` for `count` pieces drawn together from the bag.

    >>> draw({"ace": 4, "other": 48}, 2, lambda hand: hand["ace"]).chance(2)
    Fraction(1, 221)
    """
    expect("The bag", bag, Mapping, "a dict of names and numbers")
    expect("The score", score, Callable, "a function of the pieces drawn")
    whole("The number of kinds in the bag", len(bag), 0, MAX_KINDS)
    sizes = [whole(f"The number of {name!r}", size, 0, MAX_PIECES) for name, size in bag.items()]
    count = whole("The number drawn", count, 0, whole("The size of the bag", sum(sizes), 0, MAX_PIECES))
    if (hands := count_hands(sizes, count)) > MAX_HANDS:
        raise InputError(
            f"This draw can come out in {hands:,} different ways, and the limit is {MAX_HANDS:,}. "
            "Draw fewer, or put the kinds that the score ignores together as one."
        )
    return Distribution.from_pairs(
        (score(dict(zip(bag, hand, strict=True))), n) for hand, n in every_hand(sizes, count)
    )


def count_hands(sizes: Sequence[int], count: int) -> int:
    """How many different splits a draw of `count` has among kinds with these numbers of pieces."""
    hands = [1] + [0] * count
    for size in sizes:
        running = list(accumulate(hands, initial=0))
        hands = [running[n + 1] - running[max(0, n - size)] for n in range(count + 1)]
    return hands[count]


def every_hand(sizes: Sequence[int], count: int) -> Iterator[tuple[tuple[int, ...], int]]:
    """Each split of a draw of `count` among kinds of these sizes, with the number of ways to draw it."""
    if count == 0:
        yield (0,) * len(sizes), 1
        return
    first, *rest = sizes
    for taken in range(max(0, count - sum(rest)), min(first, count) + 1):
        ways = comb(first, taken)
        for hand, other_ways in every_hand(rest, count - taken):
            yield (taken, *hand), ways * other_ways
