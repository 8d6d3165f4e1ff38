"""What all games share: the protocol, simulation, design metrics and the table. Nothing here knows a game."""

from designlab.play.game import Bot, Box, Game, RandomBot
from designlab.play.simulation import Simulation

__all__ = ["Bot", "Box", "Game", "RandomBot", "Simulation"]
