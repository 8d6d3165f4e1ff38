"""When the quarter cube comes out."""

from fractions import Fraction
from itertools import combinations

from designlab import odds
from designlab.errors import InputError, NotCovered, whole
from designlab.odds import Distribution
from designlab.odds.market_demand import MAX_PER_COLOUR
from designlab.odds.quarters import cube_chance
from designlab.production.components import COLOURS
from designlab.production.rules import Rules

MAX_GIZMOS = MAX_PER_COLOUR * len(COLOURS)


def quarter_end_chance(rules: Rules, in_bag: int, shipment: int) -> Fraction:
    """The chance that this shipment draws the quarter cube, with `in_bag` gizmos in the bag before it.

    >>> quarter_end_chance(Rules(), 18, 10)
    Fraction(15, 29)
    """
    _require_cube(rules)
    in_bag = whole("The number of gizmos in the bag", in_bag, 0, MAX_GIZMOS)
    return cube_chance(in_bag + whole("The shipment", shipment, 1, MAX_GIZMOS), shipment + rules.extra_draw)


def shipments_per_quarter(rules: Rules, shipment: int | None = None, *, quarter: int = 1) -> Distribution:
    """How many shipments a quarter takes, if all are of this size (by default, the least).

    >>> shipments_per_quarter(Rules(), shipment=10).chance(2)
    Fraction(35, 116)
    """
    Rules.require(rules)
    quarter = whole("The quarter", quarter, 1, rules.quarters)
    return _shipments(rules, shipment, quarter, skip=quarter - 1)


def shipments_per_game(rules: Rules, shipment: int | None = None) -> Distribution:
    """How many shipments a whole game takes, if all are of this size (by default, the least)."""
    Rules.require(rules)
    return _shipments(rules, shipment, rules.quarters, skip=0)


def seed_bags(rules: Rules) -> list[dict[str, int]]:
    """The equally likely ways in which a quarter's seed cubes are split among the colours."""
    each, odd = divmod(rules.seed_cubes, len(COLOURS))
    return [{colour: each + (colour in lucky) for colour in COLOURS} for lucky in combinations(COLOURS, odd)]


def bag_shrinks(rules: Rules) -> bool:
    """Whether each shipment leaves the bag smaller, so that a quarter must end within some number of them."""
    return rules.extra_draw > 0 and rules.drawn_gizmos == "supply"


def _require_cube(rules: Rules) -> None:
    """Raise an `InputError` if these rules have no quarter cube."""
    if not rules.quarter_cubes:
        raise InputError(
            "These rules end a quarter after fixed rounds, so no shipment ends it. "
            "Bring back the quarter cube, or see the simulated length of a game."
        )


def _shipments(rules: Rules, shipment: int | None, quarters: int, skip: int) -> Distribution:
    """`odds.shipments` under these rules, for so many quarters with the first `skip` left out."""
    _require_cube(rules)
    if not bag_shrinks(rules):
        raise NotCovered(
            "The exact count of shipments needs a bag that shrinks: an extra draw of 1 or more, and drawn gizmos that "
            "go back to the supply. The question “shipments” simulates these rules instead."
        )
    return odds.shipments(
        rules.least_shipment if shipment is None else shipment,
        seed_cubes=rules.seed_cubes,
        extra_draw=rules.extra_draw,
        quarters=quarters,
        skip=skip,
        redraw=rules.quarter_cube == "replaced",
    )
