"""Die Race 2000 for the simulator and the table."""

from collections.abc import Iterable, Sequence
from typing import Any

from designlab.die_race.bots.advice import coach
from designlab.die_race.bots.luck_meter import RaceLuck
from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.bots.strong import Strong
from designlab.die_race.engine.game import Race, start
from designlab.die_race.engine.scene import odds, scene
from designlab.die_race.rules import Rules
from designlab.play import Bot, Box, RandomBot, Simulation, results


def _events(race: Race, actions: Iterable[Any]) -> list[dict[str, Any]]:
    """Each "draw", "bomb", "sprint", "use" of a card and "move" by a rule, as the engine records them."""
    race.events = []
    for _ in actions:
        pass
    return race.events


_BOTS: tuple[Bot, ...] = (Strong(), SelfTaught(learn=False), *(SprintAt(fuel) for fuel in range(1, 7)), RandomBot())

BOX = Box(Rules, start, {str(bot): bot for bot in _BOTS}, scene, odds, coach, RaceLuck(), _events)
"""Its bots play under any rules. `Perfect` does not, so it is not among them."""


def simulate(
    rules: Rules, bots: Sequence[Bot] | None = None, games: int = 10_000, seed: int = 1, workers: int | None = None
) -> Simulation:
    """Simulate games between the bots, one for each seat; by default, the strong bot in all of them.

    >>> result = simulate(Rules.basic(), [SprintAt(3)] * 3, games=500)
    >>> result.wins[0].low < 0.3769 < result.wins[0].high
    True
    """
    return results.simulate(BOX, rules, bots, games, seed, workers)
