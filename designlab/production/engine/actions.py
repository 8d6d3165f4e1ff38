"""What a player can do. A turn is a few small steps, so that each offers only a handful of choices."""

from functools import lru_cache
from typing import NamedTuple

from designlab.production.components import AREAS, COLOURS, MATERIALS, PLACE
from designlab.production.engine import state as s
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


VERBS = ("start", "advance", "take", "build", "buy", "sell", "move", "factory", "timers", "keep")
"""In the order of the engine's codes."""


@lru_cache(maxsize=4096)
def legal_actions(step: int, menu: int, least: int, most: int, colour: int, area: int) -> dict[Action, int]:
    """The actions that these fields of a game offer, each with the engine's number for it."""

    def named(verb: int, what: int) -> Action:
        names = (*MATERIALS, "") if verb in (s.START, s.TAKE) else COLOURS
        return Action(VERBS[verb], AREAS[(area + 1) % len(AREAS)] if verb == s.MOVE else names[what])

    if step == s.OVER:
        return {}
    if not menu:
        return {Action(VERBS[step], COLOURS[colour] * (step != s.SET_TIMERS), n): n for n in range(least, most + 1)}
    choices = [choice for choice in range(menu.bit_length()) if menu >> choice & 1]
    return {
        named(*divmod(choice, s.PER_VERB)) if step == s.OPENING else named(step, choice): choice for choice in choices
    }


def choice_for(action: Action, step: int) -> int:
    """The engine's number for an action at this step."""
    if step in (s.BUILD, s.BUY, s.SELL, s.SET_TIMERS, s.KEEP):
        return action.number
    what = PLACE.get(action.what, 0 if action.what else s.NOTHING)
    return what + VERBS.index(action.verb) * s.PER_VERB * (step == s.OPENING)
