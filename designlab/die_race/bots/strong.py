"""The bot that weighs each draw against a sprint, and keeps each card for its moment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

from designlab.die_race.bots.planning import SprintPlanner, planner_for
from designlab.die_race.bots.simple import at_the_leader, pick_up
from designlab.die_race.engine.actions import SCAVENGE, Action, Pick, Sprint, Use
from designlab.die_race.engine.effects import portion
from designlab.die_race.engine.supplies import Supply
from designlab.die_race.engine.view import View
from designlab.die_race.scoring import Scoring
from designlab.odds.sprints import MAX_NITROUS

EXACT_REROLLS = 8
"""With more dice or different faces than this, it simply keeps the dice that score."""

KEEPS = {"solar": 2.0, "double_draw": 2.5, "nitrous": 1.8, "extra_actions": 1.5, "reroll": 0.9, "dynamite": 0.8}
"""How it ranks abilities when it must choose among cards, where a die of fuel counts 1."""
OTHER_ABILITY = 0.5


@dataclass(frozen=True)
class Strong:
    """A bot with no learning: it sprints when `planning.py` says so, and times each card as in `TIMING`."""

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        first, last = actions[0], actions[-1]
        if first is last:
            return first
        plan = planner_for(view.setup)
        if type(last) is Use and (use := _best_use(view, actions, plan)):
            return use
        if first is SCAVENGE:
            return plan.sprint(view) or first
        step = view.task.step
        if step == "reroll":
            return pick_up(view, actions, best_reroll(view)[0])
        return PICKING[step](view, actions, plan) if step in PICKING else first

    def __str__(self) -> str:
        return "strong"


@dataclass(frozen=True)
class Staller(Strong):
    """The strong bot, bent on delay. It draws no card while it has solar fuel, and returns all scrap but bombs."""

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        if view.task.step == "return":
            return _return(actions, bombs=False)
        for action in actions:
            if isinstance(action, Use) and action.card.effect == "return_scrap":
                return action
        if actions[0] is SCAVENGE and planner_for(view.setup).hand(view.pile).solar:
            return Sprint(view.dice_ready)
        return super().__call__(view, actions, rng)

    def __str__(self) -> str:
        return "stalling"


def _best_use(view: View, actions: Sequence[Action], plan: SprintPlanner) -> Use | None:
    best, most = None, 0.0
    for action in actions:
        if type(action) is Use:
            timing = TIMING.get(action.card.effect)
            urge = timing(view, action, plan) if timing else 1
            if urge > most:
                best, most = action, urge
    return best


def _dynamite(view: View, use: Use, plan: SprintPlanner) -> float:
    """The urge to use Dynamite now: its damage to the player on turn, less what waiting might bring."""
    if use.target != view.turn_seat:
        return 0
    size = view.pile_sizes[use.target]
    damage = plan.mean(size) - plan.mean(size - portion(use.card.amount, view.rules.dynamite_takes, size))
    best_rival = view.positions[view.seat] - view.lead
    if view.positions[use.target] < best_rival - plan.typical:
        damage /= 2
    return damage - plan.typical * 0.5 * (1 - view.bomb_chance) ** 4


def _double_draw(view: View, use: Use, plan: SprintPlanner) -> float:
    """The urge to draw two cards, which it has whenever it would scavenge anyway."""
    return not plan.sprint(view)


def _nitrous(view: View, use: Use, plan: SprintPlanner) -> float:
    """The urge to boost: a sprint of three dice or more, or any near the end. It is slight, so rerolls go first."""
    return 0.001 * (view.task.number >= min(3, plan.most) or view.bombs_to_go == 1)


def _reroll(view: View, use: Use, plan: SprintPlanner) -> float:
    """The urge to reroll: the spaces that the best reroll adds, less a price for using up the card."""
    return best_reroll(view)[1] - plan.typical * (0.03 if view.bombs_to_go == 1 else 0.1)


def _recycle(view: View, use: Use, plan: SprintPlanner) -> float:
    """The urge to return scrap, once there is a clear leader: bombs if ahead, and other cards if behind."""
    if abs(view.lead) < plan.typical * (0.2 if view.bombs_to_go == 1 else 0.6):
        return 0
    bombs = view.setup.rules.bombs - view.bombs_in_deck
    return bombs if view.lead > 0 else len(view.scrap) - bombs


TIMING: dict[str, Callable[[View, Use, SprintPlanner], float]] = {
    "dynamite": _dynamite,
    "double_draw": _double_draw,
    "nitrous": _nitrous,
    "reroll": _reroll,
    "return_scrap": _recycle,
}
"""The urge to use a card now; above 0 it is used. Others, like extra actions, are used before a bomb gets them."""


def best_reroll(view: View) -> tuple[tuple[int, ...], float]:
    """The dice to keep, and the spaces that rerolling the rest adds on average."""
    if len(view.dice) > EXACT_REROLLS or len(set(view.rules.die_faces)) > EXACT_REROLLS:
        keep = view.rules.scoring.scoring_dice(view.dice)
        return keep, planner_for(view.setup).typical * (len(keep) < len(view.dice))
    return _exact_reroll(view.rules.scoring, view.dice, min(view.pile.count("nitrous"), MAX_NITROUS))


@lru_cache(maxsize=8192)
def _exact_reroll(scoring: Scoring, roll: tuple[int, ...], nitrous: int) -> tuple[tuple[int, ...], float]:
    keep, average = scoring.pool(len(roll), nitrous, 1).keeps(roll)[0]
    return keep, float(average) - scoring.distance(roll, nitrous)


@lru_cache(maxsize=1024)
def _value(card: Supply) -> float:
    return card.fuel + KEEPS.get(card.effect, OTHER_ABILITY * (card.effect != "none")) + sum(card.faces) / 1000


def _picks(actions: Sequence[Action]) -> list[Pick]:
    return [action for action in actions if type(action) is Pick]


def _spend(view: View, actions: Sequence[Action], plan: SprintPlanner) -> Action:
    """The next card to pay with: the best rolled dice, then solar fuel, then plain fuel, and other cards last."""
    best, spent = plan.hand(view.pile).spend, view.task.cards

    def eagerness(pick: Pick) -> tuple[bool, bool, bool]:
        card = pick.card
        return best.count(card) > spent.count(card), card.effect == "solar", card.effect == "none"

    return max(_picks(actions), key=eagerness)


def _return(actions: Sequence[Action], *, bombs: bool) -> Action:
    wanted = [pick for pick in _picks(actions) if (pick.card.effect == "bomb") == bombs]
    return max(wanted, key=lambda pick: pick.copies) if wanted else actions[0]


PICKING: dict[str, Callable[[View, Sequence[Action], SprintPlanner], Action]] = {
    "spend": _spend,
    "choose": lambda view, actions, plan: at_the_leader(view, actions),
    "last_sprint": lambda view, actions, plan: actions[-1],
    "keep": lambda view, actions, plan: max(_picks(actions), key=lambda pick: _value(pick.card)),
    "discard": lambda view, actions, plan: min(_picks(actions), key=lambda pick: _value(pick.card)),
    "return": lambda view, actions, plan: _return(actions, bombs=view.lead > 0),
}
