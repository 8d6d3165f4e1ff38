"""Die Race 2000 for the simulator and the table."""

from collections.abc import Sequence

from designlab.die_race.bots.advice import coach
from designlab.die_race.bots.lineup import RaceMatch
from designlab.die_race.bots.players import SprintAt, Strong
from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.engine.race import start
from designlab.die_race.engine.scene import odds, scene
from designlab.die_race.rules import Rules
from designlab.play import Bot, Box, RandomBot, Simulation, results

EXPERTS = "experts"
_BOTS: tuple[Bot, ...] = (SelfTaught(), Strong(), *(SprintAt(fuel) for fuel in range(1, 7)), RandomBot())
_TABLES = {EXPERTS: SelfTaught(), **{f"casual players who sprint at {fuel}": SprintAt(fuel) for fuel in (3, 4)}}

BOX = Box(Rules, start, {str(bot): bot for bot in _BOTS}, scene, odds, coach, RaceMatch, _TABLES)
"""Its bots play under any rules. `Perfect` does not, so it is not among them."""


def simulate(
    rules: Rules, bots: Sequence[Bot] | None = None, games: int = 10_000, seed: int = 1, workers: int | None = None
) -> Simulation:
    """Simulate games between the bots, one for each seat; by default, the self-taught player in all of them.

    >>> result = simulate(Rules.basic(), [SprintAt(3)] * 3, games=500)
    >>> result.wins[0].low < 0.3769 < result.wins[0].high
    True
    """
    return results.simulate(BOX, rules, bots, games, seed, workers)
