"""The family of plans: rules of thumb that a person could follow, and mixes of them."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import accumulate
from random import Random
from typing import Any, Literal

import numpy as np

from designlab.errors import unknown, whole
from designlab.play import RandomBot
from designlab.play.compiled import record
from designlab.production.bots.loop import ask_plans
from designlab.production.bots.policy import AT_RANDOM, BY_HOST, BY_PLAN
from designlab.production.engine.actions import Action
from designlab.production.engine.view import TycoonView

MAX_PLANS = 12
WAYS = {
    "builds": {
        "holding": "the colour that it holds",
        "own": "its own colour",
        "others": "colours that it does not hold",
        "spite": "the dearest rival colour",
        "nothing": "nothing",
        "cheapest": "the cheapest colour",
    },
    "invests": {"trade": "what looks set to rise most", "hold": "its own colour", "never": "no shares"},
    "sabotages": {"never": "", "back": "once it is hit", "rivals": "what rivals hold most of", "leader": "the leader"},
    "buys": {
        "any time": "",
        "late": " once the pile is ready",
        "briefly": " once the pile is ready, selling straight after the shipment",
    },
    "ships": {"dutifully": "", "gainfully": "ships when that gains", "at once": "drops all to ship when that gains"},
}
"""The fields that are a choice of words, in the order of the policy's codes, and what each choice means."""
HABITS = {
    "reserve": "keeps materials for {} more in hand",
    "tops_up": "builds as soon as it can fill the pile",
    "last_push": "fills the pile as soon as it can in the last quarter",
    "keeps": "keeps a gizmo of each build",
    "pockets": "keeps gizmos to hold the pile back until a colour hits bottom",
    "ambushes": "strikes only when it can fill the pile, so that its victim cannot sell",
    "raids": "buys the leader's shares just to sell them",
    "bargain": "holds any share at ${} or less",
    "wary": "shuns shares that rivals can still hit",
    "alone": "prefers colours that no rival holds",
    "flees": "runs to sell before a fall",
    "hoards": "hoards cubes",
    "slow_trucks": "starts slow trucks",
    "sly_trucks": "works the trucks for bonus cubes",
}
"""The fields that are off at 0, and what each means when it is on."""


@dataclass(frozen=True)
class Tycoon:
    """A plan: it gathers materials for a `batch` of gizmos, builds them, and trades on the way round.

    `WAYS` and `HABITS` say what each field means, and `in_words` says the whole plan. As it comes, it builds what it
    holds, moves its money to what looks set to rise most, and sabotages nobody.
    """

    name: str = "tycoon"
    builds: Literal["holding", "own", "others", "spite", "nothing", "cheapest"] = "holding"
    invests: Literal["trade", "hold", "never"] = "trade"
    batch: int = 5
    keeps: bool = False
    slow_trucks: bool = False
    reserve: int = 0
    tops_up: bool = False
    last_push: bool = False
    sabotages: Literal["never", "back", "rivals", "leader"] = "never"
    """To sabotage is to build a rival's colour a gizmo at a time, since each build drops its potential."""
    hits_from: int = 2
    """It sabotages a colour of which its victims hold at least so many shares more than it does."""
    ambushes: bool = False
    pockets: int = 0
    """It keeps a gizmo if the pile would have this percentage of a shipment, and its colour can fall further."""
    raids: bool = False
    buys: Literal["any time", "late", "briefly"] = "any time"
    bargain: int = 0
    wary: int = 0
    """It expects this percentage of the hits that rivals could land before the shipment."""
    alone: bool = False
    switches_at: int = 5
    """It sells a colour when another promises so many cents more on the dollar."""
    flees: bool = False
    ships: Literal["dutifully", "gainfully", "at once"] = "dutifully"
    """Any plan ships a ready pile if nobody else is on the way to."""
    hoards: int = 0
    """It takes cubes that it does not need yet, up to so many of each material."""
    sly_trucks: bool = False

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in WAYS and value not in WAYS[name]:
                raise unknown(f"choice of {name!r}", value, WAYS[name])
            if name not in (*WAYS, "name"):
                is_switch = isinstance(getattr(Tycoon, name), bool)
                limits = int(name in ("batch", "hits_from")), 1 if is_switch else 100
                whole(f"The {name}", int(value) if is_switch and value in (0, 1) else value, *limits)

    def __str__(self) -> str:
        return self.name

    def __call__(self, view: TycoonView, actions: Sequence[Action], rng: Random) -> Action:
        return ask_plans(as_records(self), view, actions)

    @property
    def is_hostile(self) -> bool:
        """Whether it builds or trades in order to bring prices down."""
        return self.sabotages != "never" or self.builds == "spite" or self.raids or self.batch == 1

    @property
    def is_idle(self) -> bool:
        """Whether it may never add to the pile, so that a table of it would stall."""
        return self.builds == "nothing" or (self.keeps and self.batch == 1)

    def in_words(self) -> str:
        """The plan as a sentence."""
        words = {name: ways[getattr(self, name)] for name, ways in WAYS.items()}
        moot = {"ambushes": self.sabotages == "never", "last_push": self.tops_up, "pockets": self.keeps}
        moot["bargain"] = self.buys == "any time"
        habits = {name: getattr(self, name) for name in HABITS if not moot.get(name)}
        clauses = [
            f"Builds {words['builds']}" + f", {self.batch} at a time" * (self.builds != "nothing"),
            words["sabotages"] and f"sabotages {words['sabotages']}",
            f"buys {words['invests']}{words['buys']}",
            words["ships"],
            *(HABITS[name].format(value) for name, value in habits.items() if value),
        ]
        return "; ".join(filter(None, clauses)) + "."


@dataclass(frozen=True)
class Mix:
    """A player who picks one of these plans for each game, in secret, with these chances."""

    plans: tuple[Tycoon, ...]
    chances: tuple[float, ...]

    def __str__(self) -> str:
        return "self-taught"

    def __call__(self, view: TycoonView, actions: Sequence[Action], rng: Random) -> Action:
        return ask_plans(as_records(self), view, actions)


PLAN_FIELDS = [field.name for field in fields(Tycoon) if field.name != "name"]
PLAN = record(plays=np.int64, **dict.fromkeys(PLAN_FIELDS, np.int64), up_to=np.float64)
"""A `Tycoon` in numbers, for the policy. In a mix, a seat follows the first plan whose `up_to` is above its lot."""


def as_records(bot: Any) -> Any:
    """A bot as the engine's array of plans. For a bot of a designer's own, it tells the engine to ask Python."""
    records = np.zeros(MAX_PLANS, PLAN)
    records["up_to"] = np.inf
    mix = Mix((bot,), (1,)) if type(bot) is Tycoon else bot
    if type(mix) is Mix:
        for place, (plan, up_to) in enumerate(zip(mix.plans, [*accumulate(mix.chances[:-1]), np.inf], strict=True)):
            records[place] = BY_PLAN, *_numbers(plan), up_to
    else:
        records["plays"] = AT_RANDOM if type(bot) is RandomBot else BY_HOST
    return records


@lru_cache(maxsize=256)
def _numbers(plan: Tycoon) -> list[int]:
    values = vars(plan)
    return [list(WAYS[name]).index(values[name]) if name in WAYS else values[name] for name in PLAN_FIELDS]


TRADER = Tycoon("trader")
HOLDER = Tycoon("buy-and-hold", builds="own", invests="hold")
SAVER = Tycoon("saver", builds="own", invests="never")
FREE_RIDER = Tycoon("free rider", builds="nothing", invests="hold")
SABOTEUR = Tycoon("saboteur", builds="spite", invests="hold", batch=1)
HOARDER = Tycoon("hoarder", builds="others", invests="never", batch=1, keeps=True)
