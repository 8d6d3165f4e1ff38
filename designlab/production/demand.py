"""Exact demand: how far a draw from the bag moves each colour.

A colour that is drawn k times is first if no other passes k. It is second if some leaders share one higher count
and the rest do not pass k. So every question of rank comes down to counting the draws in which a group of colours
stays within a cap, which `_Draws` does without listing them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from math import comb

from designlab.errors import InputError, unknown, whole
from designlab.model import progress
from designlab.odds import Distribution
from designlab.production.components import COLOURS
from designlab.production.rules import MAX_PER_COLOUR, Rules

MAX_QUARTER_CUBES = 8
MAX_DRAW = 10_000


def moves_for(drawn: Sequence[int], ranking: str) -> list[int]:
    """The steps that each colour moves, for one draw.

    >>> moves_for([5, 5, 4, 2, 1, 0], "dense"), moves_for([5, 5, 4, 2, 1, 0], "competition")
    ([3, 3, 2, 1, 1, 0], [3, 3, 1, 1, 1, 0])
    """
    first, second, *_ = *sorted(set(drawn) if ranking == "dense" else drawn, reverse=True), 0
    return [0 if not count else 3 if count == first else 2 if count == second else 1 for count in drawn]


def demand_moves(
    rules: Rules, bag: Mapping[str, int] | None = None, draw: int | None = None, quarter_cubes: int | None = None
) -> dict[str, Distribution]:
    """The steps up, from 0 to 3, of each colour that `bag` names. The bag holds the shipment already.

    What is left out is as at the first shipment of a game: the seed cubes and the least shipment, spread evenly
    over the colours; that shipment's draw; and one quarter cube, if the rules have it.

    >>> demand_moves(Rules(), {"blue": 2, "red": 1}, draw=2, quarter_cubes=0)["red"].items()
    [(0, Fraction(1, 3)), (3, Fraction(2, 3))]
    """
    Rules.require(rules)
    sizes, draw, neutral = _checked(rules, bag, draw, quarter_cubes)
    by_size = _moves(tuple(sorted(filter(None, sizes.values()))), neutral, draw, rules.ranking == "dense")
    return {colour: by_size[size] for colour, size in sizes.items()}


def shared_ranks(
    rules: Rules, bag: Mapping[str, int] | None = None, draw: int | None = None, quarter_cubes: int | None = None
) -> dict[tuple[int, int], Fraction]:
    """The chance of each (colours on the highest count, colours on the next highest). A count of 0 has no rank."""
    sizes, draw, neutral = _checked(rules, bag, draw, quarter_cubes)
    draws = _Draws(tuple(filter(None, sizes.values())), neutral, draw)
    ways: Counter[tuple[int, int]] = Counter({(0, 0): comb(neutral, draw)})
    for cap in draws.rising_caps():
        count = cap + 1
        for level in _groups(draws.everyone, min(draw // count, len(COLOURS))):
            size, others, on_level = level.bit_count(), draws.everyone ^ level, draws.exactly[count][level]
            left = draw - count * size
            ways[size, 0] += on_level * comb(neutral, left)
            for leaders in _groups(others):
                ways[leaders.bit_count(), size] += on_level * draws.led_by(leaders, others ^ leaders, left, count)
    return {ranks: Fraction(weight, draws.total) for ranks, weight in sorted(ways.items()) if weight}


def spread_evenly(cubes: int, colours: Sequence[str] = COLOURS) -> dict[str, int]:
    """Any odd cubes go to the first colours."""
    each, odd = divmod(cubes, len(colours))
    return {colour: each + (place < odd) for place, colour in enumerate(colours)}


def _checked(
    rules: Rules, bag: Mapping[str, int] | None, draw: int | None, quarter_cubes: int | None
) -> tuple[dict[str, int], int, int]:
    """The bag, the cubes that really come out of it, and the quarter cubes that can take up a draw."""
    if bag is None:
        bag = spread_evenly(rules.seed_cubes + rules.least_shipment)
    if not isinstance(bag, Mapping):
        raise InputError("The bag must give a number for each colour in it, as in {'blue': 9, 'green': 7}.")
    for colour in bag:
        if colour not in COLOURS:
            raise unknown("colour", str(colour), COLOURS)
    sizes = {colour: whole(f"The number of {colour} gizmos", n, 0, MAX_PER_COLOUR) for colour, n in bag.items()}
    draw = whole("The draw", rules.least_shipment + rules.extra_draw if draw is None else draw, 0, MAX_DRAW)
    cubes = rules.quarter_cubes if quarter_cubes is None else quarter_cubes
    cubes = whole("The number of quarter cubes", cubes, 0, MAX_QUARTER_CUBES)
    neutral = cubes if rules.quarter_cube == "takes_a_draw" else 0
    return sizes, min(draw, sum(sizes.values()) + neutral), neutral


@lru_cache(maxsize=512)
def _moves(sizes: tuple[int, ...], neutral: int, draw: int, dense: bool) -> dict[int, Distribution]:
    """By its number in the bag, the moves of a colour. In competition ranking, second is behind one leader only."""
    draws = _Draws(sizes, neutral, draw)
    rivals = {size: draws.everyone ^ (1 << colour) for colour, size in enumerate(sizes)}
    first, second = Counter[int](), Counter[int]()
    for count in filter(None, draws.rising_caps()):
        left = draw - count
        most_leaders = min(left // (count + 1), len(sizes) if dense else 1)
        for size, others in rivals.items():
            groups = _groups(others, most_leaders)
            first[size] += comb(size, count) * draws.within(others, left)
            second[size] += comb(size, count) * sum([draws.led_by(g, others ^ g, left, count) for g in groups])
    moves = {}
    for size in (0, *rivals):
        absent = comb(sum(sizes) + neutral - size, draw)
        lower = draws.total - absent - second[size] - first[size]
        moves[size] = Distribution.from_weights({0: absent, 1: lower, 2: second[size], 3: first[size]})
    return moves


@cache
def _groups(colours: int, largest: int = len(COLOURS)) -> tuple[int, ...]:
    """Each group of one to `largest` of these colours. A group is a bit mask."""
    return tuple(group for group in range(1, colours + 1) if not group & ~colours and group.bit_count() <= largest)


class _Draws:
    """For every group of colours, counts the draws in which none of the group passes a cap.

    A colour with n gizmos in the bag has the polynomial sum of C(n, c) x^c, for each c up to the cap. In the product
    of a group's polynomials and the quarter cubes', the coefficient of x^d counts the ways to draw d cubes from them.
    A polynomial is held as its value at x = 2^width, so that one integer operation handles all its terms.
    """

    def __init__(self, sizes: tuple[int, ...], neutral: int, draw: int) -> None:
        self.sizes, self.neutral, self.draw, cubes = sizes, neutral, draw, sum(sizes) + neutral
        self.everyone, self.total = (1 << len(sizes)) - 1, comb(cubes, draw)
        self.cap, self.most = 0, min(draw, max(sizes, default=0))
        self.width = comb(cubes, min(draw, cubes // 2)).bit_length()
        self.one_term = (1 << self.width) - 1
        self.products: list[int] = [((1 << self.width) + 1) ** neutral] * (self.everyone + 1)
        self.exactly = [self._exactly(count) for count in range(self.most + 2)]

    def rising_caps(self) -> Iterator[int]:
        """Hold the products at each cap in turn, from 0 to the most that a colour can be drawn.

        At cap k, each colour's polynomial gains the term C(n, k) x^k, so the product of a group that holds the colour
        gains that term times the product of the rest of the group. No two polynomials are ever multiplied.
        """
        yield 0
        for cap in range(1, self.most + 1):
            progress.report(cap / self.most, "Counting draws")
            useful = (1 << max(self.draw - 2 * cap + 1, 0) * self.width) - 1  # higher terms would overfill the draw
            for colour, size in enumerate(self.sizes):
                ways, bit = comb(size, cap), 1 << colour
                for rest in (0, *_groups(self.everyone ^ bit, len(self.sizes) - 2)):
                    self.products[rest | bit] += (self.products[rest] & useful) * ways << cap * self.width
            self.cap = cap
            yield cap

    def within(self, group: int, cubes: int) -> int:
        """The ways to draw this many cubes from the quarter cubes and a group, which leaves some colour out."""
        return self.products[group] >> cubes * self.width & self.one_term

    def led_by(self, leaders: int, rest: int, cubes: int, above: int) -> int:
        """The same for `rest` together with `leaders`, who share any one count that is more than `above`."""
        size, room = leaders.bit_count(), self.cap * rest.bit_count() + self.neutral
        counts = range(max(above + 1, -((room - cubes) // size)), min(self.most, cubes // size) + 1)
        return sum([self.exactly[count][leaders] * self.within(rest, cubes - count * size) for count in counts])

    def _exactly(self, count: int) -> list[int]:
        """For each group, the ways to draw just this many of each of its colours."""
        ways = [1]
        for size in self.sizes:
            of_this = comb(size, count)
            ways += [of_others * of_this for of_others in ways]
        return ways
