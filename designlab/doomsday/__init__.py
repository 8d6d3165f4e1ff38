"""Doomsday Race, an unfinished Dvorak deck by Aetherknight: outrun the bomb before the deck runs out."""

from designlab.doomsday.bots.planning import FlatOut, Planner
from designlab.doomsday.box import simulate
from designlab.doomsday.cards import Card, read_deck
from designlab.doomsday.hands import combo_chance, holding_chance
from designlab.doomsday.rules import Rules
from designlab.doomsday.timer import clock

__all__ = ["Card", "FlatOut", "Planner", "Rules", "clock", "combo_chance", "holding_chance", "read_deck", "simulate"]
