"""Exact odds for dice, decks and bags. Nothing here knows a game."""

from designlab.odds.dice import roll
from designlab.odds.distribution import Distribution
from designlab.odds.draws import draw, nth_special
from designlab.odds.scores import of

__all__ = ["Distribution", "draw", "nth_special", "of", "roll"]
