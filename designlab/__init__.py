"""Exact odds, best play and simulations for tabletop game designers."""

from designlab import die_race, doomsday, odds, production
from designlab.errors import InputError
from designlab.odds import Distribution

__all__ = ["Distribution", "InputError", "die_race", "doomsday", "odds", "production"]
