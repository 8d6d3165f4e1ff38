"""The bot that follows a rule of thumb, and the picking of cards and dice that it shares with the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from designlab.die_race.engine.actions import SCAVENGE, Action, Choose, Pick, Reroll, Use
from designlab.die_race.engine.view import View
from designlab.errors import whole
from designlab.odds.draws import MAX_PIECES


@dataclass(frozen=True)
class SprintAt:
    """Sprints with all that it can as soon as it holds this much fuel, and uses each card at its first chance."""

    fuel: int

    def __post_init__(self) -> None:
        whole("The fuel to sprint at", self.fuel, 1, MAX_PIECES)

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        last = actions[-1]
        if actions[0] is SCAVENGE:
            if type(last) is not Use:
                return last if view.pile.fuel >= self.fuel else SCAVENGE
            if view.pile.fuel >= self.fuel:
                return view.setup.actions(view.pile)[-1]
        if type(last) is Use:
            return last if last.target is None else at_the_leader(view, actions)
        if view.task.step in ("choose", "last_sprint"):
            return at_the_leader(view, actions) if isinstance(last, Choose) else last
        if view.task.step == "reroll":
            return pick_up(view, actions, view.rules.scoring.scoring_dice(view.dice))
        return max(actions, key=_most_fuel) if view.task.step != "discard" else min(actions, key=_most_fuel)

    def __str__(self) -> str:
        return f"sprint at {self.fuel}"


def pick_up(view: View, actions: Sequence[Action], keep: tuple[int, ...]) -> Action:
    """The next step towards rerolling all but the dice to `keep`."""
    for face in view.dice:
        if view.dice.count(face) > keep.count(face) + view.task.dice.count(face):
            return Reroll(face)
    return actions[0]


def _most_fuel(action: Action) -> tuple[int, bool, int]:
    if not isinstance(action, Pick):
        return -1, False, 0
    return action.card.fuel, action.card.effect == "solar", action.copies


def at_the_leader(view: View, actions: Sequence[Action]) -> Action:
    aimed = {
        action: action.target for action in actions if isinstance(action, Use | Choose) and action.target is not None
    }
    return max(aimed, key=lambda action: view.positions[aimed[action]])
