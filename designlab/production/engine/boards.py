"""The three boards of Production, and the limited pieces that move over them."""

from collections.abc import Sequence
from itertools import compress
from operator import add, mul
from random import Random
from typing import NamedTuple

from designlab.play.game import rivals_of
from designlab.production.components import COLOURS, MATERIALS, PLACE
from designlab.production.demand import moves_for
from designlab.production.engine.actions import ADVANCE, FACTORY, START, TAKE, TAKE_NOTHING, Action, numbered
from designlab.production.rules import Rules

_QUARTER_CUBE = -1


class Reserve:
    """The pieces of each kind that are not in play, and the fewest there have ever been of any kind."""

    def __init__(self, kinds: int, each: int) -> None:
        self.left = [each] * kinds
        self.each = self.fewest = each

    def take(self, kind: int, wanted: int) -> int:
        """Take as many as are wanted, or all that are left; returns how many."""
        taken = min(wanted, self.left[kind])
        self.left[kind] -= taken
        self.fewest = min(self.fewest, self.left[kind])
        return taken

    def put_back(self, kind: int, pieces: int) -> None:
        self.left[kind] += pieces


class Truck(NamedTuple):
    """A truck on the road: the place of its material in `MATERIALS`, and the timers left on it."""

    material: int
    timers: int


class Yard:
    """The factories, their trucks and the docks. Anyone may take from any dock, so those are counted together."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.materials = Reserve(len(MATERIALS), rules.cubes_per_material)
        self.timers = Reserve(1, rules.timers)
        self.trucks: list[Truck | None] = [None] * len(COLOURS)
        """The truck on each factory's road, if there is one."""
        self.on_the_road = [0] * len(MATERIALS)
        """The number of trucks of each material."""
        self.docks = [0] * len(MATERIALS)
        self.deliveries = 0

    def work(self) -> list[Action]:
        """The actions open to a player in Raw Materials, apart from moving on.

        A material with no truck must get one, if it can. With no truck to start or advance, the docks stay open.
        """
        starts: list[Action] = []
        if None in self.trucks and self.timers.left[0] >= self.rules.least_timers:
            starts += compress(START, self.materials.left)
            if 0 in self.on_the_road and (duties := [s for s in starts if not self.on_the_road[PLACE[s.what]]]):
                return duties
        return [*starts, *compress(ADVANCE, self.trucks)] or [*compress(TAKE, self.docks)]

    def free_factories(self) -> tuple[Action, ...]:
        """An action for each factory that has no truck."""
        return tuple(FACTORY[factory] for factory, truck in enumerate(self.trucks) if not truck)

    def timer_choices(self) -> tuple[Action, ...]:
        """An action for each number of timers that a new truck may have."""
        return numbered("timers", "", self.rules.least_timers, min(self.rules.most_timers, self.timers.left[0]))

    def takes(self) -> tuple[Action, ...]:
        """What a player may take from the docks after working a truck."""
        return *compress(TAKE, self.docks), TAKE_NOTHING

    def start(self, material: int, factory: int, timers: int) -> None:
        """Start a truck of this material from this factory."""
        self.materials.take(material, 1)  # marks the factory
        self.on_the_road[material] += 1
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
        self.on_the_road[material] -= 1
        self.materials.put_back(material, 1)
        load = self.materials.take(material, self.rules.truckload)
        self.docks[material] += load
        self.deliveries += 1
        return material, load


class Exchange:
    """Prices, potentials, shares and money."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        seats, colours = range(rules.players), range(len(COLOURS))
        self.prices = self.potentials = rules.opening_prices
        self.lowest, self.highest = min(self.prices), max(self.prices)
        """The furthest that any slider has been."""
        self.money = [rules.starting_money for _ in seats]
        self.unsold = Reserve(len(COLOURS), rules.shares_per_colour)
        self.shares = [[self.unsold.take(c, rules.starting_shares * (c == seat)) for c in colours] for seat in seats]
        self.board: list[int | None] = [colour if colour in seats else None for colour in colours]

    def most_buyable(self, seat: int, colour: int) -> int:
        """The most shares of a colour that this seat may buy and can pay for."""
        return min(self.rules.most_bought, self.unsold.left[colour], self.money[seat] // self.prices[colour])

    def buy(self, seat: int, colour: int, shares: int) -> None:
        """Sell the seat some shares from the bank, at their price."""
        self._settle(seat, colour, self.unsold.take(colour, shares))

    def sell(self, seat: int, colour: int, shares: int) -> None:
        """Pay the seat for its shares, and then lower the colour by any drop after a sale."""
        self.unsold.put_back(colour, shares)
        self._settle(seat, colour, -shares)
        self.prices = self._lowered(self.prices, colour, self.rules.sell_drop)
        self.potentials = self._lowered(self.potentials, colour, self.rules.sell_drop)

    def drop_potential(self, colour: int) -> None:
        """Lower a colour's potential for one build."""
        self.potentials = self._lowered(self.potentials, colour, self.rules.build_drop)

    def meet_demand(self, moves: Sequence[int]) -> list[int]:
        """Move each colour by its step, and pay any dividends. Returns the colours that paid one."""
        rules, old_prices = self.rules, self.prices
        before = self.potentials if rules.demand_lifts == "potential" else self.prices
        self.prices = tuple(max(value + move, rules.lowest_price) for value, move in zip(before, moves, strict=True))
        self.lowest, self.highest = min(self.lowest, *self.prices), max(self.highest, *self.prices)
        if rules.demand_lifts == "potential":
            self.potentials = self.prices
        paying = [colour for colour, old in enumerate(old_prices) if rules.dividend and self.prices[colour] > old]
        for seat, held in enumerate(self.shares):
            self.money[seat] += rules.dividend * sum(held[colour] for colour in paying)
        return paying

    def scores(self) -> tuple[int, ...]:
        """Everyone's money, if the game ended now."""
        if self.rules.final_shares == "worthless":
            return tuple(self.money)
        return tuple(self.money[seat] + sum(map(mul, held, self.prices)) for seat, held in enumerate(self.shares))

    def _lowered(self, sliders: tuple[int, ...], colour: int, drop: int) -> tuple[int, ...]:
        """The sliders with this colour's moved down, but not below the lowest price."""
        value = max(sliders[colour] - drop, self.rules.lowest_price)
        self.lowest = min(self.lowest, value)
        return *sliders[:colour], value, *sliders[colour + 1 :]

    def _settle(self, seat: int, colour: int, bought: int) -> None:
        """Pay for shares that were bought, or for a negative number sold, and pass on the board seat."""
        self.money[seat] -= bought * self.prices[colour]
        self.shares[seat][colour] += bought
        holder = self.board[colour] or 0
        most = max((holder, *rivals_of(holder, self.rules.players)), key=lambda player: self.shares[player][colour])
        self.board[colour] = most if self.shares[most][colour] else None


class Shipment(NamedTuple):
    """One shipment: its size, and for each colour what was in the bag, what was drawn and how far it moved."""

    size: int
    bag: tuple[int, ...]
    """Before the draw, with the shipment in it."""
    drawn: tuple[int, ...]
    moves: tuple[int, ...]
    ends_quarter: bool


class Bag:
    """Gizmos on their way from the supply, through the ready pile and the bag, and back."""

    def __init__(self, rules: Rules, rng: Random) -> None:
        self.rules, self.rng = rules, rng
        self.supply = Reserve(len(COLOURS), rules.gizmos_per_colour)
        self.pile = [0] * len(COLOURS)
        self.gizmos = [0] * len(COLOURS)

    def seed(self) -> None:
        """Put a quarter's seed cubes into the bag, as far as the supply has them."""
        each, odd = divmod(self.rules.seed_cubes, len(COLOURS))
        lucky = self.rng.sample(range(len(COLOURS)), odd)
        for colour in range(len(COLOURS)):
            self.gizmos[colour] += self.supply.take(colour, each + (colour in lucky))

    def ready(self) -> bool:
        """Whether the ready pile is large enough to ship."""
        return sum(self.pile) >= self.rules.least_shipment

    def jammed(self) -> bool:
        """Whether so many gizmos are kept or in the bag that nothing can ever ship again."""
        return sum(self.pile) + sum(self.supply.left) < self.rules.least_shipment

    def ship(self) -> Shipment:
        """Put the ready pile into the bag, and draw the demand."""
        size = sum(self.pile)
        bag = tuple(map(add, self.gizmos, self.pile))
        cubes = [colour for colour, count in enumerate(bag) for _ in range(count)]
        cubes += [_QUARTER_CUBE] * self.rules.quarter_cubes
        self.rng.shuffle(cubes)
        draw = size + self.rules.extra_draw
        ends_quarter = _QUARTER_CUBE in cubes[:draw]
        hand = cubes[: draw + (ends_quarter and self.rules.quarter_cube == "replaced")]
        drawn = tuple(map(hand.count, range(len(COLOURS))))
        for colour, count in enumerate(drawn if self.rules.drawn_gizmos == "supply" else [0] * len(COLOURS)):
            self.pile[colour], self.gizmos[colour] = 0, bag[colour] - count
            self.supply.put_back(colour, count)
        return Shipment(size, bag, drawn, tuple(moves_for(drawn, self.rules)), ends_quarter)
