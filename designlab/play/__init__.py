"""Playing, solving, learning and advising on any game. Nothing here knows one."""

from designlab.play.adviser import advise
from designlab.play.box import Box
from designlab.play.game import Bot, Game, RandomBot, Searchable
from designlab.play.learner import learn
from designlab.play.luck import Luck, Seeded
from designlab.play.results import Simulation
from designlab.play.solver import solve

__all__ = ["Bot", "Box", "Game", "Luck", "RandomBot", "Searchable", "Seeded", "Simulation", "advise", "learn", "solve"]
