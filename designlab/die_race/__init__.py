"""Die Race 2000, a press-your-luck race by Dan Isaac."""

from designlab.die_race.bots.players import Perfect, SprintAt, Strong
from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.box import simulate
from designlab.die_race.cards import Card, read_deck
from designlab.die_race.engine.actions import Sprint, Use
from designlab.die_race.engine.bombs import bomb_draw
from designlab.die_race.engine.sprints import reroll_options, sprint_distance
from designlab.die_race.engine.view import View
from designlab.die_race.house_rules import HouseRule
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.duel import solve_duel
from designlab.die_race.solvers.general import solve
from designlab.die_race.solvers.race import race_odds
from designlab.die_race.solvers.solo import solve_solo

__all__ = [
    "Card",
    "HouseRule",
    "Perfect",
    "Rules",
    "SelfTaught",
    "Sprint",
    "SprintAt",
    "Strong",
    "Use",
    "View",
    "bomb_draw",
    "race_odds",
    "read_deck",
    "reroll_options",
    "simulate",
    "solve",
    "solve_duel",
    "solve_solo",
    "sprint_distance",
]
