"""The Raw Materials area: factories, trucks and docks."""

from typing import NamedTuple

from designlab.production.actions import ADVANCE, FACTORY, START, TAKE, Action
from designlab.production.components import COLOURS, MATERIALS
from designlab.production.rules import Rules
from designlab.production.supply import Supply


class Truck(NamedTuple):
    material: int
    timers: int


class Yard:
    """Anyone may take from any dock, so the docks are counted together."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.materials = Supply(len(MATERIALS), rules.cubes_per_material)
        self.timers = Supply(1, rules.timers)
        self.trucks: list[Truck | None] = [None] * len(COLOURS)
        """By factory."""
        self.docks = [0] * len(MATERIALS)
        self.deliveries = 0

    def work(self) -> list[Action]:
        """A material with no truck must get one, if it can. With no truck to start or advance, the docks stay open."""
        starts: list[Action] = []
        if None in self.trucks and self.timers.left[0] >= self.rules.least_timers:
            stocked = [material for material, left in enumerate(self.materials.left) if left]
            on_the_road = {truck.material for truck in self.trucks if truck}
            if duties := [START[material] for material in stocked if material not in on_the_road]:
                return duties
            starts = [START[material] for material in stocked]
        return starts + [ADVANCE[factory] for factory, truck in enumerate(self.trucks) if truck] or self.takes()

    def free_factories(self) -> list[Action]:
        return [FACTORY[factory] for factory, truck in enumerate(self.trucks) if not truck]

    def timer_choices(self) -> range:
        return range(self.rules.least_timers, min(self.rules.most_timers, self.timers.left[0]) + 1)

    def takes(self) -> list[Action]:
        return [TAKE[material] for material, cubes in enumerate(self.docks) if cubes]

    def start(self, material: int, factory: int, timers: int) -> None:
        self.materials.take(material, 1)  # marks the factory
        self.trucks[factory] = Truck(material, self.timers.take(0, timers))

    def advance(self, factory: int) -> tuple[int, int]:
        """Take a timer off. Returns the truck's material, and how many cubes of it reached the dock."""
        truck = self.trucks[factory]
        assert truck
        material, timers = truck
        self.timers.put_back(0, 1)
        if timers > 1:
            self.trucks[factory] = Truck(material, timers - 1)
            return material, 0
        self.trucks[factory] = None
        self.materials.put_back(material, 1)
        load = self.materials.take(material, self.rules.truckload)
        self.docks[material] += load
        self.deliveries += 1
        return material, load
