"""What one player knows."""

from typing import NamedTuple

from designlab.production.conversion import Cost
from designlab.production.rules import Rules

Counts = tuple[int, ...]
"""A number for each of `COLOURS`, or of `MATERIALS`."""


class Truck(NamedTuple):
    """A truck on the road: the place of its material in `MATERIALS`, and the timers left on it."""

    material: int
    timers: int


class Shipment(NamedTuple):
    """One shipment: its size, and for each colour what was in the bag, what was drawn and how far it moved."""

    size: int
    bag: Counts
    """Before the draw, with the shipment in it."""
    drawn: Counts
    moves: Counts
    ends_quarter: bool


class TycoonView(NamedTuple):
    """The boards, and what lies behind this seat's own screen. Every cube enters and leaves the bag in plain sight."""

    rules: Rules
    costs: tuple[Cost, ...]
    """The conversion chart, by colour."""
    seat: int
    quarter: int
    turns: int
    order: tuple[int, ...]
    areas: tuple[str, ...]
    """By seat."""

    money: int
    shares: Counts
    materials: Counts
    kept: Counts

    trucks: tuple[Truck | None, ...]
    docks: Counts
    pile: Counts
    bag: Counts
    last_shipment: Shipment | None
    prices: Counts
    potentials: Counts
    board: tuple[int | None, ...]

    spare_materials: Counts
    spare_gizmos: Counts
    spare_shares: Counts
    final_scores: tuple[int, ...] | None
    """The screens come down when the game is over."""
    lot: int
    """A random number of this seat's own, the same all game. A bot can pick its plan by it."""
