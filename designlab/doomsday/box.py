"""Doomsday Race for the simulator and the table."""

from collections.abc import Sequence

from designlab.doomsday.bots import BOTS
from designlab.doomsday.game import Race
from designlab.doomsday.rules import Rules
from designlab.doomsday.scene import odds, scene
from designlab.play import simulation
from designlab.play.game import Bot, Box

BOX = Box(Rules, Race, BOTS, scene, odds)


def simulate(
    rules: Rules, bots: Sequence[Bot] | None = None, games: int = 1_000, seed: int = 1, workers: int | None = None
) -> simulation.Simulation:
    """Play `games` races between the bots, one for each seat; by default, planners."""
    return simulation.simulate(BOX, rules, bots, games, seed, workers)
