"""When the quarter cube comes out."""

from collections import defaultdict
from collections.abc import Container
from fractions import Fraction
from itertools import combinations

from designlab.errors import InputError, whole
from designlab.model import progress
from designlab.odds import Distribution
from designlab.production.components import COLOURS
from designlab.production.rules import MAX_PER_COLOUR, Rules

MAX_GIZMOS = MAX_PER_COLOUR * len(COLOURS)


def quarter_end_chance(rules: Rules, in_bag: int, shipment: int) -> Fraction:
    """The chance that this shipment draws the quarter cube, with `in_bag` gizmos in the bag before it.

    >>> quarter_end_chance(Rules(), 18, 10)
    Fraction(15, 29)
    """
    if not rules.quarter_cubes:
        raise InputError(
            "These rules end a quarter after fixed rounds, so no shipment ends it. "
            "Bring back the quarter cube, or see the simulated length of a game."
        )
    cubes = whole("The number of gizmos in the bag", in_bag, 0, MAX_GIZMOS) + _checked(shipment) + 1
    return Fraction(min(shipment + rules.extra_draw, cubes), cubes)


def shipments_per_quarter(rules: Rules, shipment: int | None = None, *, quarter: int = 1) -> Distribution:
    """How many shipments a quarter takes, if all are of this size (by default, the least).

    >>> shipments_per_quarter(Rules(), shipment=10).chance(2)
    Fraction(35, 116)
    """
    Rules.require(rules)
    quarter = whole("The quarter", quarter, 1, rules.quarters)
    return _shipments(rules, shipment, quarter, counted=[quarter])


def shipments_per_game(rules: Rules, shipment: int | None = None) -> Distribution:
    """The same for all the quarters together."""
    Rules.require(rules)
    return _shipments(rules, shipment, rules.quarters, counted=range(1, rules.quarters + 1))


def seed_bags(rules: Rules) -> list[dict[str, int]]:
    """The equally likely ways in which a quarter's seed cubes are split among the colours."""
    each, odd = divmod(rules.seed_cubes, len(COLOURS))
    return [{colour: each + (colour in lucky) for colour in COLOURS} for lucky in combinations(COLOURS, odd)]


def _checked(shipment: int) -> int:
    return whole("The shipment", shipment, 1, MAX_GIZMOS)


def _shipments(rules: Rules, shipment: int | None, quarters: int, counted: Container[int]) -> Distribution:
    """Follow (gizmos in the bag, shipments counted) through the quarters.

    A shipment that misses the cube leaves the bag `extra_draw` gizmos smaller, so taking the fullest bag first
    visits each state once. What the last draw of a quarter leaves is carried into the next.
    """
    size = _checked(rules.least_shipment if shipment is None else shipment)
    spared = rules.quarter_cube == "takes_a_draw"
    carried = {(0, 0): Fraction(1)}
    for quarter in range(1, quarters + 1):
        playing = defaultdict(Fraction, {(bag + rules.seed_cubes, n): p for (bag, n), p in carried.items()})
        carried = defaultdict(Fraction)
        while playing:
            progress.report((quarter - 1) / quarters, "Shipping")
            bag, count = state = max(playing)
            chance, ends = playing.pop(state), quarter_end_chance(rules, bag, size)
            left, count = bag - rules.extra_draw, count + (quarter in counted)
            carried[max(left + spared, 0), count] += chance * ends
            if ends < 1:
                playing[left, count] += chance * (1 - ends)
    totals: defaultdict[int, Fraction] = defaultdict(Fraction)
    for (_, count), chance in carried.items():
        totals[count] += chance
    return Distribution.from_weights(totals)
