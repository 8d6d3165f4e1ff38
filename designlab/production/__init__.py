"""Production, a game of factories and shares by Dwight Sullivan."""

from designlab.production.bots.self_taught import SelfTaught
from designlab.production.bots.tycoon import Tycoon
from designlab.production.box import simulate
from designlab.production.components import COLOURS, MATERIALS
from designlab.production.conversion import Recipe, read_chart
from designlab.production.demand import demand_moves
from designlab.production.quarters import shipments_per_game, shipments_per_quarter
from designlab.production.rules import Rules

__all__ = [
    "COLOURS",
    "MATERIALS",
    "Recipe",
    "Rules",
    "SelfTaught",
    "Tycoon",
    "demand_moves",
    "read_chart",
    "shipments_per_game",
    "shipments_per_quarter",
    "simulate",
]
