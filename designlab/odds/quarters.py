"""How long a quarter of Production lasts: until a shipment draws the quarter cube from the bag."""

from collections import defaultdict
from fractions import Fraction

from designlab.errors import whole
from designlab.odds.distribution import Distribution


def cube_chance(in_bag: int, draw: int) -> Fraction:
    """The chance that a draw of so many cubes finds the quarter cube among `in_bag` gizmos."""
    return min(Fraction(draw, in_bag + 1), Fraction(1))


def shipments(
    size: int = 10, *, seed_cubes: int = 18, extra_draw: int = 5, quarters: int = 1, skip: int = 0, redraw: bool = False
) -> Distribution:
    """How many shipments, each of `size` gizmos, are made in so many `quarters`, leaving out the first `skip` quarters.

    A quarter adds its `seed_cubes` and a quarter cube to whatever the last one left in the bag. A shipment goes into
    the bag, and `size + extra_draw` cubes come out. With `redraw`, the quarter cube is replaced by one more draw.

    >>> shipments(10).chance(2)
    Fraction(35, 116)
    """
    size, seed_cubes = whole("The shipment", size, 1, 600), whole("The number of seed cubes", seed_cubes, 0, 60)
    extra_draw, quarters = whole("The extra draw", extra_draw, 1, 60), whole("The number of quarters", quarters, 1, 8)
    skip = whole("The number of quarters to skip", skip, 0, quarters - 1)
    carried = {(0, 0): Fraction(1)}  # the chance of each (gizmos in the bag, shipments counted)
    for quarter in range(quarters):
        playing = defaultdict(Fraction, {(bag + seed_cubes, count): p for (bag, count), p in carried.items()})
        carried = defaultdict(Fraction)
        while playing:
            bag, count = state = max(playing)  # the bag only shrinks, so taking the fullest visits each state once
            chance, ends = playing.pop(state), cube_chance(bag + size, size + extra_draw)
            left, count = bag - extra_draw, count + (quarter >= skip)
            carried[max(left + (not redraw), 0), count] += chance * ends
            if ends < 1:
                playing[left, count] += chance * (1 - ends)
    return Distribution.from_pairs((count, chance) for (_, count), chance in carried.items())
