"""Gizmos on their way from the supply, through the ready pile and the bag, and back."""

from operator import add
from random import Random
from typing import NamedTuple

from designlab.production.components import COLOURS
from designlab.production.demand import moves_for
from designlab.production.rules import Rules
from designlab.production.supply import Supply

_QUARTER_CUBE = -1


class Shipment(NamedTuple):
    size: int
    bag: tuple[int, ...]
    """Before the draw, with the shipment in it."""
    drawn: tuple[int, ...]
    moves: tuple[int, ...]
    ends_quarter: bool


class Bag:
    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.rng = rules, rng
        self.supply = Supply(len(COLOURS), rules.gizmos_per_colour)
        self.pile = [0] * len(COLOURS)
        self.gizmos = [0] * len(COLOURS)

    def seed(self) -> None:
        each, odd = divmod(self.rules.seed_cubes, len(COLOURS))
        lucky = self.rng.sample(range(len(COLOURS)), odd)
        for colour in range(len(COLOURS)):
            self.gizmos[colour] += self.supply.take(colour, each + (colour in lucky))

    def ready(self) -> bool:
        return sum(self.pile) >= self.rules.least_shipment

    def jammed(self) -> bool:
        """Whether so many gizmos are kept or in the bag that nothing can ever ship again."""
        return sum(self.pile) + sum(self.supply.left) < self.rules.least_shipment

    def ship(self) -> Shipment:
        size = sum(self.pile)
        bag = tuple(map(add, self.gizmos, self.pile))
        cubes: list[int] = []
        for colour, count in enumerate(bag):
            cubes += [colour] * count
        cubes += [_QUARTER_CUBE] * self.rules.quarter_cubes
        self.rng.shuffle(cubes)
        draw = size + self.rules.extra_draw
        ends_quarter = _QUARTER_CUBE in cubes[:draw]
        hand = cubes[: draw + (ends_quarter and self.rules.quarter_cube == "replaced")]
        drawn = tuple(map(hand.count, range(len(COLOURS))))
        for colour, count in enumerate(drawn):
            self.pile[colour], self.gizmos[colour] = 0, bag[colour] - count
            self.supply.put_back(colour, count)
        return Shipment(size, bag, drawn, tuple(moves_for(drawn, self.rules.ranking)), ends_quarter)
