"""What a player can do. A turn is a few small steps, so that each offers only a handful of choices."""

from functools import lru_cache
from typing import NamedTuple

from designlab.production.components import AREAS, COLOURS, MATERIALS
from designlab.words import plural


class Action(NamedTuple):
    """To build, buy or sell, first pick the colour (with the number 0) and then how many."""

    verb: str
    what: str = ""
    """An area, a material or a colour."""
    number: int = 0

    def __str__(self) -> str:
        verb, what, number = self
        if verb in ("buy", "sell"):
            return f"{verb.capitalize()} {plural(number, f'{what} share') if number else f'{what} shares'}"
        return {
            "move": f"Move to {what}",
            "start": f"Start a truck of {what}",
            "factory": f"From the {what} factory",
            "timers": f"Put {plural(number, 'timer')} on the truck",
            "advance": f"Advance the {what} truck",
            "take": f"Take {what} from the docks" if what else "Take nothing",
            "build": f"Build {number} {what}" if number else f"Build {what} gizmos",
            "keep": "Keep one" if number else "Keep none",
        }[verb]


VERBS = ("move", "start", "factory", "timers", "advance", "take", "build", "keep", "buy", "sell")
MOVE_ON = {area: Action("move", AREAS[(place + 1) % len(AREAS)]) for place, area in enumerate(AREAS)}
START, TAKE = ([Action(verb, material) for material in MATERIALS] for verb in ("start", "take"))
FACTORY, ADVANCE, BUILD, BUY, SELL = (
    [Action(verb, colour) for colour in COLOURS] for verb in ("factory", "advance", "build", "buy", "sell")
)
TAKE_NOTHING = Action("take")


@lru_cache(maxsize=1024)
def numbered(verb: str, what: str, least: int, most: int) -> tuple[Action, ...]:
    """The action with each number from `least` to `most`."""
    return tuple(Action(verb, what, number) for number in range(least, most + 1))
