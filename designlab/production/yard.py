"""The Raw Materials area: factories, trucks and docks."""

from functools import cache
from itertools import compress
from typing import NamedTuple

from designlab.production.actions import ADVANCE, FACTORY, START, TAKE, TAKE_NOTHING, Action, numbered
from designlab.production.components import COLOURS, MATERIALS, PLACE
from designlab.production.rules import Rules
from designlab.production.supply import Supply


class Truck(NamedTuple):
    material: int
    timers: int


_truck = cache(Truck)


class Yard:
    """Anyone may take from any dock, so the docks are counted together."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.materials = Supply(len(MATERIALS), rules.cubes_per_material)
        self.timers = Supply(1, rules.timers)
        self.trucks: list[Truck | None] = [None] * len(COLOURS)
        """By factory."""
        self.on_the_road = [0] * len(MATERIALS)
        """How many of the trucks carry each material."""
        self.docks = [0] * len(MATERIALS)
        self.deliveries = 0

    def work(self) -> list[Action]:
        """A material with no truck must get one, if it can. With no truck to start or advance, the docks stay open."""
        starts: list[Action] = []
        if None in self.trucks and self.timers.left[0] >= self.rules.least_timers:
            starts += compress(START, self.materials.left)
            if 0 in self.on_the_road and (duties := [s for s in starts if not self.on_the_road[PLACE[s.what]]]):
                return duties
        return [*starts, *compress(ADVANCE, self.trucks)] or [*compress(TAKE, self.docks)]

    def free_factories(self) -> tuple[Action, ...]:
        return tuple([FACTORY[factory] for factory, truck in enumerate(self.trucks) if not truck])

    def timer_choices(self) -> tuple[Action, ...]:
        return numbered("timers", "", self.rules.least_timers, min(self.rules.most_timers, self.timers.left[0]))

    def takes(self) -> tuple[Action, ...]:
        """What a player may take from the docks after working a truck."""
        return *compress(TAKE, self.docks), TAKE_NOTHING

    def start(self, material: int, factory: int, timers: int) -> None:
        self.materials.take(material, 1)  # marks the factory
        self.trucks[factory] = _truck(material, self.timers.take(0, timers))
        self.on_the_road[material] += 1

    def advance(self, factory: int) -> tuple[int, int]:
        """Take a timer off. Returns the truck's material, and how many cubes of it reached the dock."""
        truck = self.trucks[factory]
        assert truck
        material, timers = truck
        self.timers.put_back(0, 1)
        if timers > 1:
            self.trucks[factory] = _truck(material, timers - 1)
            return material, 0
        self.trucks[factory] = None
        self.on_the_road[material] -= 1
        self.materials.put_back(material, 1)
        load = self.materials.take(material, self.rules.truckload)
        self.docks[material] += load
        self.deliveries += 1
        return material, load
