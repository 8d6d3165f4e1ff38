"""Die Race 2000, a press-your-luck race by Dan Isaac."""

from designlab.die_race.bombs import bomb_draw
from designlab.die_race.cards import Card, read_deck
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.duel import solve_duel
from designlab.die_race.solvers.solo import solve_solo
from designlab.die_race.sprints import reroll_options, sprint_distance

__all__ = ["Card", "Rules", "bomb_draw", "read_deck", "reroll_options", "solve_duel", "solve_solo", "sprint_distance"]
