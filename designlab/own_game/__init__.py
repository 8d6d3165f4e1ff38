"""Dice, a deck and a bag for the designer's next prototype."""

from designlab.own_game.rules import Rules

__all__ = ["Rules"]
