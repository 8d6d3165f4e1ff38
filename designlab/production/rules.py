"""The rules of Production, version 0.02, by Dwight Sullivan."""

from math import prod
from os import PathLike
from typing import Annotated, Any, ClassVar, Self

from pydantic import Field, field_validator, model_validator

from designlab import model
from designlab.errors import InputError
from designlab.model import Setting, assumed, written
from designlab.model.rules import FairGap, Remedies
from designlab.odds.market_demand import MAX_PER_COLOUR, MAX_STEP, WRITTEN_STEPS
from designlab.production.components import COLOURS, MATERIALS
from designlab.production.conversion import Recipe, complete_chart, read_chart, standard_chart

OPENING_DRAW = 3
LADDERS = {
    "A colour that is not drawn falls": (3, 2, 1, 1, -1),
    "A steeper ladder of demand": (5, 3, 2, 1, -1),
    "Only the top two colours rise": (3, 2, 0, 0, 0),
    "Colours outside the top three fall": (3, 2, 1, -1, -2),
}
"""Ready-made values of `demand_steps`, by label."""
_LENGTHEN = ("players", "quarters", "seed_cubes", "least_shipment")
"""The rules that a game's length grows with, at most in proportion."""


def _reading(label: str, help: str = "", **choices: str) -> Setting:
    """The setting for a point that the designer's text leaves open, with each reading on offer and its words."""
    return assumed(label, help, choices=choices)


class Rules(model.Rules):
    """Version 0.02. `chart` can be set to rows or to the path of a sheet."""

    game: ClassVar[str] = "production"
    title: ClassVar[str] = "Production"
    designer: ClassVar[str] = "Dwight Sullivan"
    sheet: ClassVar[str] = "chart"

    players: Annotated[int, assumed("Players", "No number is written; the box has five screens.", limits=(2, 5))] = 3
    starting_money: Annotated[int, written("Starting money", limits=(0, 1_000), slider=(10, 150), step=10)] = 50
    starting_shares: Annotated[
        int, written("Starting shares", "Of your own colour. The designer wonders about 3.", limits=(0, 5))
    ] = 1
    starting_prices: Annotated[
        tuple[int, ...],
        assumed("Starting prices", f"One for all, or one each for {', '.join(COLOURS)}.", limits=(1, 1_000)),
    ] = (12,)
    lowest_price: Annotated[
        int,
        assumed("Lowest price", "Potential stops here too. There is no highest.", limits=(1, 1_000), slider=(1, 12)),
    ] = 1

    quarters: Annotated[int, written("Quarters", "Set 2 to play in halves.", limits=(1, 8), slider=(1, 6))] = 4
    seed_cubes: Annotated[
        int, written("Seed cubes", "Gizmos put in the bag each quarter.", limits=(0, 60), slider=(6, 30), step=2)
    ] = 18
    odd_seeds: Annotated[
        str, _reading("Seed cubes beyond an even split", random="are of different colours, picked at random")
    ] = "random"
    quarter_ends: Annotated[
        str, written("A quarter ends", choices={"cube": "when its cube is drawn", "rounds": "after fixed rounds"})
    ] = "cube"
    fixed_rounds: Annotated[
        int, assumed("Rounds, if fixed", "A round is one turn each.", limits=(1, 200), slider=(5, 40), step=5)
    ] = 20
    turn_order: Annotated[
        str,
        _reading(
            "Turn order",
            shuffled="is shuffled each quarter, and holds in every area",
            seats="is the order of the seats",
        ),
    ] = "shuffled"
    changing_area: Annotated[
        str,
        _reading(
            "Changing area",
            "The Market leads back to Raw Materials, and nobody may pass. A free move to the Market ships the pile.",
            costs_turn="costs the turn",
            free="is free once a turn",
        ),
    ] = "costs_turn"
    between_quarters: Annotated[
        str, _reading("Between quarters", stay="trucks, docks and the ready pile stay as they are")
    ] = "stay"

    least_timers: Annotated[int, written("Fewest timers on a truck", limits=(1, 12), slider=(1, 5))] = 3
    most_timers: Annotated[int, written("Most timers on a truck", limits=(1, 12), slider=(3, 8))] = 5
    truckload: Annotated[int, written("Cubes in a truckload", limits=(1, 30), slider=(4, 12))] = 8
    used_materials: Annotated[str, _reading("Spent materials and factory markers", supply="go back to the supply")] = (
        "supply"
    )
    shortages: Annotated[
        str, _reading("In a shortage", make_do="a truck brings what is left; none starts without its pieces")
    ] = "make_do"

    chart: Annotated[tuple[Recipe, ...], assumed("Conversion chart", "What one gizmo of each colour costs.")] = Field(
        default_factory=standard_chart
    )
    build_drop: Annotated[
        int, written("Drop in potential", "For each build, whatever its size.", limits=(0, 10), slider=(0, 3))
    ] = 1
    kept_gizmos: Annotated[str, _reading("Kept gizmos", nothing="do nothing")] = "nothing"
    most_bought: Annotated[int, written("Most shares bought at once", limits=(1, 25), slider=(1, 6))] = 3
    board_member: Annotated[
        str,
        _reading("The board member", most="has most shares; a tie goes to the holder, then round the table"),
    ] = "most"

    least_shipment: Annotated[int, written("Least shipment", limits=(1, 100), slider=(4, 20))] = 10
    ships: Annotated[
        str,
        _reading("The pile ships", turn="when a turn starts in the Market", arrival="as soon as someone arrives too"),
    ] = "turn"
    extra_draw: Annotated[
        int, written("Extra cubes drawn", "On top of the size of the shipment.", limits=(0, 60), slider=(0, 10))
    ] = 5
    demand_steps: Annotated[
        tuple[int, ...],
        written(
            "Steps of demand",
            "For the colour drawn most, second, third, any other, and not at all. A step may be negative.",
            limits=(-MAX_STEP, MAX_STEP),
        ),
    ] = WRITTEN_STEPS
    ranking: Annotated[
        str,
        _reading(
            "After a tie for most",
            "Counts of 5, 5 and 4 move 3, 3 and 2, or else 3, 3 and 1.",
            dense="the next count is second",
            competition="nobody is second",
        ),
    ] = "dense"
    quarter_cube: Annotated[
        str,
        _reading(
            "The quarter cube",
            "Either way the shipment is scored, and then the quarter ends.",
            takes_a_draw="takes up one of the draws",
            replaced="is replaced by another draw",
        ),
    ] = "takes_a_draw"
    short_bag: Annotated[str, _reading("From a short bag", draw_all="draw all that is there")] = "draw_all"
    drawn_gizmos: Annotated[
        str,
        _reading("Drawn gizmos", supply="go back to the supply; the rest stay in the bag", bag="go back into the bag"),
    ] = "supply"
    demand_lifts: Annotated[
        str,
        _reading("Demand lifts", potential="the potential, which then sets the price", price="the price directly"),
    ] = "potential"
    sell_drop: Annotated[
        int,
        written(
            "Drop after a sale",
            "Once a sale is paid, that colour's price and potential fall by this much.",
            limits=(0, 100),
            slider=(0, 3),
        ),
    ] = 0
    dividend: Annotated[
        int,
        written(
            "Dividend",
            "Each share pays this much when a shipment raises its colour's price.",
            limits=(0, 100),
            slider=(0, 5),
        ),
    ] = 0
    final_shares: Annotated[
        str, _reading("Shares at the end", sold="are sold at the last price", worthless="are worthless")
    ] = "sold"
    tie_break: Annotated[str, _reading("Tie for most money", shared="the tied share the win")] = "shared"

    gizmos_per_colour: Annotated[
        int, written("Gizmos of each colour", limits=(1, MAX_PER_COLOUR), slider=(10, 50), step=5)
    ] = 30
    cubes_per_material: Annotated[
        int, written("Cubes of each material", limits=(10, 1_000), slider=(20, 80), step=5)
    ] = 50
    shares_per_colour: Annotated[int, written("Shares of each colour", limits=(5, 500), slider=(5, 40), step=5)] = 25
    timers: Annotated[int, written("Timers in the box", limits=(1, 100), slider=(10, 40), step=5)] = 30
    bank: Annotated[str, _reading("The bank", endless="never runs out of money")] = "endless"
    turn_limit: Annotated[
        int,
        assumed(
            "Turn limit",
            "Stops a stalled game. Left at 2,000, it grows with rules that make the game longer.",
            limits=(1, 100_000),
            slider=(500, 4_000),
            step=500,
        ),
    ] = 2_000

    fair_gap: FairGap = 5.0

    @property
    def opening_prices(self) -> tuple[int, ...]:
        """The starting price of each colour."""
        return self.starting_prices * (len(COLOURS) // len(self.starting_prices))

    @property
    def opening_bag(self) -> list[int]:
        """The cubes of each material that the opening draw shares out."""
        return [0 if material == "brown" else self.players for material in MATERIALS]

    @property
    def quarter_cubes(self) -> int:
        """How many quarter cubes lie in the bag during a quarter: 1, or 0 under fixed rounds."""
        return int(self.quarter_ends == "cube")

    @property
    def fixed_turns(self) -> int:
        """The turns in a game of fixed rounds."""
        return self.fixed_rounds * self.players * self.quarters

    @property
    def turns_allowed(self) -> int:
        """The turn limit in force. The usual one grows with the game, so that it stops only games that stall."""
        usual = {name: field.default for name, field in type(self).model_fields.items()}
        if self.turn_limit != usual["turn_limit"]:
            return self.turn_limit
        if not self.quarter_cubes:
            return max(self.turn_limit, self.fixed_turns)
        return round(self.turn_limit * prod(max(1, getattr(self, name) / usual[name]) for name in _LENGTHEN))

    @property
    def can_fall(self) -> bool:
        """Whether anything ever moves a slider down."""
        return bool(self.build_drop or self.sell_drop or min(self.demand_steps) < 0)

    def idle(self) -> set[str]:
        """The assumptions that no game under these rules can reach."""
        is_idle = {
            "fixed_rounds": self.quarter_cubes,
            "quarter_cube": not self.quarter_cubes,
            "turn_limit": not self.quarter_cubes and self.fixed_turns <= self.turns_allowed,
            "odd_seeds": self.seed_cubes % len(COLOURS) == 0,
            "between_quarters": self.quarters == 1,
            "demand_lifts": not self.build_drop,
            "lowest_price": not self.can_fall,
            "ranking": len(set(self.demand_steps[1:4])) == 1,
            "short_bag": not self.extra_draw and self.quarter_cube == "takes_a_draw",
        }
        return {name for name, holds in is_idle.items() if holds}

    def remedies(self) -> list[Remedies]:
        """Changes worth a try: each ready-made ladder of demand, no extra draw, and the usual ones."""
        ready: dict[str, dict[str, Any]] = {label: {"demand_steps": steps} for label, steps in LADDERS.items()}
        ready["No extra cubes are drawn"] = {"extra_draw": 0}
        untried = {label: [change] for label, change in ready.items() if not change.items() <= dict(self).items()}
        cures = {"Building does not drop the potential": [{"build_drop": 0}]} if self.build_drop else {}
        sabotage = Remedies("Sabotage", ("Saboteur wins", "Worth of sabotage", "Experts who sabotage"), cures)
        clock = {"A quarter lasts a fixed number of rounds": [{"quarter_ends": "rounds"}]} if self.quarter_cubes else {}
        return [
            sabotage,
            Remedies("Long games", ("Longest minutes", "Average turns"), clock),
            Remedies("Prices that hardly differ", (), untried),
            *super().remedies(),
        ]

    @model_validator(mode="before")
    @classmethod
    def _accept_shorthand(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Take a path for the chart, and one number for the starting prices."""
        if isinstance(values.get("chart"), str | PathLike):
            values = {**values, "chart": read_chart(values["chart"])}
        if type(values.get("starting_prices")) is int:
            values = {**values, "starting_prices": (values["starting_prices"],)}
        return values

    @field_validator("chart")
    @classmethod
    def _complete(cls, chart: tuple[Recipe, ...]) -> tuple[Recipe, ...]:
        return complete_chart(chart)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(self.starting_prices) not in (1, len(COLOURS)):
            raise InputError(
                f"Give one starting price for all colours or one for each of the six, not {len(self.starting_prices)}.",
                setting="starting_prices",
            )
        if len(self.demand_steps) != len(WRITTEN_STEPS):
            raise InputError(
                "Give five steps of demand, as in 3, 2, 1, 1, 0: for the colour drawn most, second, third, any other, "
                f"and not at all. These are {len(self.demand_steps)}.",
                setting="demand_steps",
            )
        if min(self.starting_prices) < self.lowest_price:
            raise InputError(
                f"A starting price of ${min(self.starting_prices)} is below the lowest price, ${self.lowest_price}.",
                setting="starting_prices",
            )
        if self.least_timers > min(self.most_timers, self.timers):
            raise InputError(
                f"A truck needs at least {self.least_timers} timers, but it takes at most "
                f"{self.most_timers} and the box has {self.timers}.",
                setting="least_timers",
            )
        return self
