"""Production's engine, bots and scene, gathered in a `Box` for the simulator and the play table."""

from collections.abc import Sequence

from designlab.play import Bot, Box, RandomBot, Simulation, results
from designlab.production.bots.self_taught import SelfTaught
from designlab.production.bots.tycoon import HOLDER, SABOTEUR, SAVER, TRADER
from designlab.production.engine.game import Production
from designlab.production.match import ProductionMatch
from designlab.production.rules import Rules
from designlab.production.scene import odds, scene

EXPERTS, FRIENDS = "experts", "friends"
_BOTS: tuple[Bot, ...] = (SelfTaught(), TRADER, HOLDER, SABOTEUR, SAVER, RandomBot())
_TABLES: dict[str, Bot] = {EXPERTS: SelfTaught(), FRIENDS: TRADER}

BOX = Box(Rules, Production, {str(bot): bot for bot in _BOTS}, scene, odds, match_type=ProductionMatch, tables=_TABLES)


def simulate(
    rules: Rules, bots: Sequence[Bot] | None = None, games: int = 1_000, seed: int = 1, workers: int | None = None
) -> Simulation:
    """Play whole games between the bots, one for each seat; by default, the self-taught player in all of them."""
    return results.simulate(BOX, rules, bots, games, seed, workers)
