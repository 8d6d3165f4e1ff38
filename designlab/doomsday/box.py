"""Doomsday Race for the simulator and the table."""

from collections.abc import Sequence

from designlab.doomsday.bots.planning import FlatOut, Planner
from designlab.doomsday.engine.game import Race
from designlab.doomsday.rules import Rules
from designlab.doomsday.scene import odds, scene
from designlab.play import Bot, Box, RandomBot, results

_BOTS: tuple[Bot, ...] = (Planner(), Planner(patient=True), FlatOut(), RandomBot())
BOX = Box(Rules, Race, {str(bot): bot for bot in _BOTS}, scene, odds)


def simulate(
    rules: Rules, bots: Sequence[Bot] | None = None, games: int = 1_000, seed: int = 1, workers: int | None = None
) -> results.Simulation:
    """Play `games` races between the bots, one for each seat; by default, planners."""
    return results.simulate(BOX, rules, bots, games, seed, workers)
