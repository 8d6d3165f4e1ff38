"""Production's market demand: how far a draw from the bag moves each colour.

A colour that is drawn k times is first if no other colour passes k. It is second if some leaders share one higher
count and the rest do not pass k, and third if the leaders hold two higher counts. So every question of rank comes
down to counting the draws in which a group of colours stays within a cap, which `DrawCounts` does without listing them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from math import comb

from designlab.errors import InputError, expect, unknown, whole
from designlab.odds.distribution import Distribution

WRITTEN_STEPS = (3, 2, 1, 1, 0)
"""How far a colour moves when it is drawn most, second, third, at all, and not at all."""
RANKINGS = ("dense", "competition")
MAX_COLOURS, MAX_PER_COLOUR, MAX_QUARTER_CUBES, MAX_DRAW, MAX_STEP = 6, 100, 8, 10_000, 100


def demand(
    bag: Mapping[str, int],
    draw: int,
    quarter_cubes: int = 0,
    *,
    steps: Sequence[int] = WRITTEN_STEPS,
    ranking: str = "dense",
) -> dict[str, Distribution]:
    """The move of each colour when `draw` cubes, or all if there are fewer, come from a `bag` of gizmos by colour.

    The `quarter_cubes` lie in the bag too, and take up draws. `steps` are the moves for being drawn most, second,
    third, at all and not at all. Counts of 5, 5, 4 rank 1, 1, 2 if `ranking` is "dense", and 1, 1, 3 in "competition".

    >>> demand({"blue": 2, "red": 1}, draw=2)["red"].items()
    [(0, Fraction(1, 3)), (3, Fraction(2, 3))]
    """
    sizes, draw, quarter_cubes = checked_draw(bag, draw, quarter_cubes)
    if not isinstance(steps, Sequence) or len(steps) != len(WRITTEN_STEPS):
        raise InputError(f"Give five steps: for most, second, third, any other and not drawn. {steps!r} is not five.")
    steps = tuple(whole("A step", step, -MAX_STEP, MAX_STEP) for step in steps)
    if ranking not in RANKINGS:
        raise unknown("ranking", str(ranking), RANKINGS)
    moves = _moves_by_size(tuple(sorted(filter(None, sizes))), quarter_cubes, draw, steps, ranking == "dense")
    return {colour: moves[size] for colour, size in zip(bag, sizes, strict=True)}


def checked_draw(bag: Mapping[str, int], draw: int, quarter_cubes: int) -> tuple[list[int], int, int]:
    """(gizmos of each colour, cubes that really come out, quarter cubes), or an `InputError` if past a limit."""
    expect("The bag", bag, Mapping, "a number for each colour, as in {'blue': 9, 'green': 7}")
    whole("The number of colours", len(bag), 0, MAX_COLOURS)
    sizes = [whole(f"The number of {colour} gizmos", size, 0, MAX_PER_COLOUR) for colour, size in bag.items()]
    quarter_cubes = whole("The number of quarter cubes", quarter_cubes, 0, MAX_QUARTER_CUBES)
    return sizes, min(whole("The draw", draw, 0, MAX_DRAW), sum(sizes) + quarter_cubes), quarter_cubes


@lru_cache(maxsize=512)
def _moves_by_size(
    sizes: tuple[int, ...], neutral: int, draw: int, steps: tuple[int, ...], dense: bool
) -> dict[int, Distribution]:
    """The move of a colour with so many gizmos in the bag, for each of the `sizes` and for 0."""
    draws = DrawCounts(sizes, neutral, draw)
    rivals = {size: draws.everyone ^ (1 << colour) for colour, size in enumerate(sizes)}
    ahead_of_third = draws.two_places_above(dense) if steps[2] != steps[3] else {}  # else third is no better than lower
    first, second, third = Counter[int](), Counter[int](), Counter[int]()
    for count in filter(None, draws.rising_caps()):
        left = draw - count
        most_leaders = min(left // (count + 1), len(sizes) if dense else 1)
        for size, others in rivals.items():
            mine, leaders = comb(size, count), groups_of(others, most_leaders)
            first[size] += mine * draws.within(others, left)
            second[size] += mine * sum([draws.led_by(group, others ^ group, left, count) for group in leaders])
            for group, ways in ahead_of_third.get(count, {}).items():
                if not group & ~others and group.bit_count() * (count + 1) <= left:
                    third[size] += mine * draws.together(ways, others ^ group, left)
    moves = {}
    for size in (0, *rivals):
        top, absent = (first[size], second[size], third[size]), comb(sum(sizes) + neutral - size, draw)
        moves[size] = Distribution.from_pairs(zip(steps, (*top, draws.total - absent - sum(top), absent), strict=True))
    return moves


@cache
def groups_of(colours: int, largest: int = MAX_COLOURS) -> tuple[int, ...]:
    """Each group of one to `largest` of these colours. A group of colours is a bit mask."""
    return tuple(group for group in range(1, colours + 1) if not group & ~colours and group.bit_count() <= largest)


class DrawCounts:
    """For every group of colours, counts the draws in which none of the group passes a cap.

    A colour with n gizmos in the bag has the polynomial sum of C(n, c) x^c, for each c up to the cap. In the product
    of a group's polynomials and the `neutral` cubes', the coefficient of x^d counts the ways to draw d cubes from them.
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
        """Yield each cap in turn, from 0 to the most that a colour can be drawn, with the products set for that cap.

        At cap k, each colour's polynomial gains the term C(n, k) x^k, so the product of a group that holds the colour
        gains that term times the product of the rest of the group. No two polynomials are ever multiplied.
        """
        yield 0
        for cap in range(1, self.most + 1):
            useful = (1 << max(self.draw - 2 * cap + 1, 0) * self.width) - 1  # higher terms would overfill the draw
            for colour, size in enumerate(self.sizes):
                ways, bit = comb(size, cap), 1 << colour
                for rest in (0, *groups_of(self.everyone ^ bit, len(self.sizes) - 2)):
                    self.products[rest | bit] += (self.products[rest] & useful) * ways << cap * self.width
            self.cap = cap
            yield cap

    def within(self, group: int, cubes: int) -> int:
        """The ways to draw this many cubes from the neutral cubes and a group (not all colours), none over the cap."""
        return self.products[group] >> cubes * self.width & self.one_term

    def led_by(self, leaders: int, rest: int, cubes: int, above: int) -> int:
        """The ways to draw so many cubes: the `leaders` tie on a count over `above`, `rest` keep to the cap."""
        size, room = leaders.bit_count(), self.cap * rest.bit_count() + self.neutral
        counts = range(max(above + 1, -((room - cubes) // size)), min(self.most, cubes // size) + 1)
        return sum([self.exactly[count][leaders] * self.within(rest, cubes - count * size) for count in counts])

    def together(self, leaders: Sequence[int], rest: int, cubes: int) -> int:
        """The ways to draw this many cubes with `rest` within the cap, where `leaders[d]` ways give d of the cubes."""
        product, width, one_term = self.products[rest], self.width, self.one_term
        shares = range(min(self.cap * rest.bit_count() + self.neutral, cubes) + 1)
        return sum([ways * (product >> n * width & one_term) for n in shares if (ways := leaders[cubes - n])])

    def two_places_above(self, dense: bool) -> dict[int, dict[int, list[int]]]:
        """`table[count][group][cubes]`: the ways for so many cubes of a group to fill just two ranks above `count`.

        In dense ranking the group then holds two different counts. In competition ranking it is any two colours.
        """
        largest = len(self.sizes) - 1 if dense else 2
        tables: dict[int, dict[int, list[int]]] = {}
        for low in range(min(self.most, self.draw // 2), 1, -1):  # the lower of the group's counts
            table = tables[low - 1] = {group: ways[:] for group, ways in tables.get(low, {}).items()}
            for group in groups_of(self.everyone, min(largest, self.draw // low)):
                ways = table.setdefault(group, [0] * (self.draw + 1)) if group & group - 1 else []
                for upper in groups_of(group, group.bit_count() - 1):
                    lower, size = group ^ upper, upper.bit_count()
                    on_low, cubes = self.exactly[low][lower], low * lower.bit_count()
                    may_tie = not dense and upper < lower  # a tied pair is counted once
                    for high in range(low + 1 - may_tie, min(self.most, (self.draw - cubes) // size) + 1):
                        ways[cubes + high * size] += on_low * self.exactly[high][upper]
        return tables

    def _exactly(self, count: int) -> list[int]:
        """For each group, the ways to draw just this many of each of its colours."""
        ways = [1]
        for size in self.sizes:
            of_this = comb(size, count)
            ways += [of_others * of_this for of_others in ways]
        return ways
