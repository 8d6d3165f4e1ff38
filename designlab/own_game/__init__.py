"""Dice, a deck, a bag and a turn of pressing your luck, for the designer's next prototype."""

from designlab.own_game.rules import Rules
from designlab.own_game.stopping import push_your_luck

__all__ = ["Rules", "push_your_luck"]
