"""Production's engine, bots and scene, gathered in a `Box` for the simulator and the play table."""

from collections.abc import Sequence

from designlab.play import Bot, Box, RandomBot, Simulation, results
from designlab.production.bots.tycoon import HOLDER, SABOTEUR, SAVER, TRADER
from designlab.production.engine.game import Production
from designlab.production.rules import Rules
from designlab.production.scene import odds, scene

BOX = Box(Rules, Production, {str(bot): bot for bot in (HOLDER, TRADER, SABOTEUR, SAVER, RandomBot())}, scene, odds)


def simulate(
    rules: Rules, bots: Sequence[Bot] | None = None, games: int = 1_000, seed: int = 1, workers: int | None = None
) -> Simulation:
    """Play whole games between the bots, one for each seat; by default, each buys and holds its own colour."""
    return results.simulate(BOX, rules, bots, games, seed, workers)
