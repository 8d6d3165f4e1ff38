"""Bots that follow rules of thumb: what to build, and what to do with their money."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from math import inf
from random import Random
from typing import Literal

from designlab.errors import unknown, whole
from designlab.production.components import COLOURS, MARKET, PLACE, PRODUCTION
from designlab.production.conversion import buildable
from designlab.production.engine.actions import ADVANCE, BUILD, BUY, SELL, TAKE, TAKE_NOTHING, Action
from designlab.production.engine.view import TycoonView
from designlab.production.rules import Rules

AVERAGE_RUNG = 1.7
"""About where a colour with an even share of the bag lands: 0 is not drawn, 1 drawn, 2 second and 3 first."""
OWN_GIZMOS = 2
"""How many gizmos a trader expects to add to the next shipment, of the colour it holds."""
WORTH_A_SWITCH = 0.05
"""A trader sells a colour when another promises this much more on the dollar."""

_COLOURS = range(len(COLOURS))


@dataclass(frozen=True)
class Tycoon:
    """Gathers materials for a `batch` of gizmos, builds them, and trades on the way round.

    builds:   the colour it holds most of ("holding"), its screen's ("own"), whichever of the rest it is closest to
              affording ("others"), the dearest that a rival leads, to drop its potential ("spite"), or "nothing".
    invests:  in whatever looks set to rise most ("trade"), in its own colour for good ("hold"), or "never".

    It judges a share by the rules' steps of demand and dividend, and holds none that those make a loss. If a sale
    drops a price, a spiteful bot also buys a share of a rival's colour just to sell it.
    """

    name: str = "tycoon"
    builds: Literal["holding", "own", "others", "spite", "nothing"] = "holding"
    invests: Literal["trade", "hold", "never"] = "trade"
    batch: int = 5
    keeps: bool = False
    """Keep one gizmo of each build."""
    slow_trucks: bool = False
    """Put the most timers on a truck, and not the fewest."""

    def __post_init__(self) -> None:
        whole("The batch", self.batch, 1, 100)
        if self.builds not in (plans := ("holding", "own", "others", "spite", "nothing")):
            raise unknown("way to build", self.builds, plans)
        if self.invests not in (styles := ("trade", "hold", "never")):
            raise unknown("way to invest", self.invests, styles)

    def __str__(self) -> str:
        return self.name

    def __call__(self, view: TycoonView, actions: Sequence[Action], rng: Random) -> Action:
        match actions[-1].verb:
            case "move":
                return self._turn(view, actions, rng)
            case "take":
                return _most_needed(view, self._needs(view, self._target(view))) or TAKE_NOTHING
            case "factory":
                return rng.choice([a for a in actions if view.board[PLACE[a.what]] == view.seat] or actions)
            case "timers":
                return actions[-1 if self.slow_trucks else 0]
            case "keep":
                return actions[self.keeps]
            case "build":
                return actions[min(self.batch, len(actions)) - 1]
            case "buy" if self.invests != "trade" and PLACE[actions[0].what] != view.seat:
                return actions[0]  # one share is enough for a raid
        return actions[-1]  # buy or sell as many as it may

    def _turn(self, view: TycoonView, actions: Sequence[Action], rng: Random) -> Action:
        """The first step of a turn: what to do in this area, or to move on."""
        area, move_on = view.areas[view.seat], actions[-1]
        if area == MARKET:
            return self._sale(view) or move_on
        purchase, colour = self._purchase(view), self._target(view)
        needs = self._needs(view, colour)
        build = None if colour is None or needs else BUILD[colour]
        if area == PRODUCTION:
            return purchase or build or move_on
        if purchase or build or _must_ship(view) or (_closing_down(view) and any(view.shares)):
            return move_on
        if actions[0].verb in ("start", "advance"):
            return _truck_work(view, actions[:-1], needs, rng)
        return _most_needed(view, needs) or move_on

    def _target(self, view: TycoonView) -> int | None:
        """The colour to build next. If its own choice has run out, any other will keep the game moving."""
        if self.builds == "nothing":
            return None
        mine = view.seat if self.builds == "own" else _largest_holding(view)
        building_helps = view.rules.demand_steps[0] >= view.rules.demand_steps[3]
        if self.builds in ("own", "holding") and building_helps and _within_reach(view, mine):
            return mine
        others = [colour for colour in _COLOURS if colour != mine and _within_reach(view, colour)]
        if self.builds == "spite":
            rivals = [colour for colour in others if view.board[colour] not in (None, view.seat)]
            return max(rivals or others, key=view.potentials.__getitem__, default=None)
        return max(others, key=lambda colour: buildable(view.costs[colour], view.materials), default=None)

    def _needs(self, view: TycoonView, colour: int | None) -> dict[int, int]:
        """The cubes of each material that the batch still lacks. In a shortage, a smaller batch will do."""
        if colour is None:
            return {}
        batch, needs = min(self.batch, view.spare_gizmos[colour]), {}
        for material, cubes in view.costs[colour]:
            lacking = cubes * batch - view.materials[material]
            if lacking > 0 and (view.spare_materials[material] or view.docks[material]):
                needs[material] = lacking
        return needs

    def _purchase(self, view: TycoonView) -> Action | None:
        """The colour to buy shares in now, as an action, or None."""
        if self.builds == "spite" and (raided := _raid(view)) is not None:
            return BUY[raided]
        if self.invests == "hold":
            colour = view.seat
            if view.money < view.prices[colour] or not _holding_pays(view):
                return None
        elif self.invests == "never" or view.money < min(view.prices):
            return None
        else:
            returns = _returns(view)
            colour = max(_COLOURS, key=lambda colour: returns[colour] if view.spare_shares[colour] else 0)
            if returns[colour] <= 0:
                return None
        can_buy = view.money >= view.prices[colour] and view.spare_shares[colour]
        return BUY[colour] if can_buy and not _closing_down(view) else None

    def _sale(self, view: TycoonView) -> Action | None:
        """The colour to sell now, as an action, or None."""
        held = [*compress(_COLOURS, view.shares)]
        if held and _closing_down(view):
            return SELL[max(held, key=view.shares.__getitem__)]
        if not held or self.invests != "trade":
            unwanted = [colour for colour in held if colour != view.seat or not _holding_pays(view)]
            return SELL[unwanted[0]] if unwanted else None
        returns = _returns(view)
        worst = min(held, key=returns.__getitem__)
        best = max((returns[colour] for colour in _COLOURS if view.spare_shares[colour]), default=0)
        return SELL[worst] if returns[worst] < max(best - WORTH_A_SWITCH, 0) else None


def _largest_holding(view: TycoonView) -> int:
    """The colour that this seat has most shares of; in a tie, its own."""
    most = max(view.shares)
    return view.seat if view.shares[view.seat] == most else view.shares.index(most)


def _within_reach(view: TycoonView, colour: int) -> bool:
    """Whether a gizmo of this colour is left, and so are the materials for one, outside rivals' screens."""
    for material, cubes in view.costs[colour]:
        if view.spare_materials[material] + view.materials[material] + view.docks[material] < cubes:
            return False
    return view.spare_gizmos[colour] > 0


def _most_needed(view: TycoonView, needs: dict[int, int]) -> Action | None:
    """The action that takes the most needed material from the docks, or None if none of the needs is there."""
    best, most = None, 0
    for material, lacking in needs.items():
        if lacking > most and view.docks[material]:
            best, most = TAKE[material], lacking
    return best


def _closing_down(view: TycoonView) -> bool:
    """Whether shares could become worthless with the next shipment."""
    return view.quarter == view.rules.quarters and view.rules.final_shares == "worthless"


def _must_ship(view: TycoonView) -> bool:
    """Whether the pile is ready, and nobody is on the way to the Market."""
    return PRODUCTION not in view.areas and MARKET not in view.areas and sum(view.pile) >= view.rules.least_shipment


def _truck_work(view: TycoonView, actions: Sequence[Action], needs: dict[int, int], rng: Random) -> Action:
    """Advance the truck that is soonest due, favouring what is needed and not on the docks; start one if it must."""
    if actions[-1].verb == "start":
        wanted = [start for start in actions if PLACE[start.what] in needs]
        return _any_of([start for start in wanted if not view.docks[PLACE[start.what]]] or wanted or actions, rng)
    best, most = list[Action](), -inf
    for advance, truck in zip(ADVANCE, view.trucks, strict=True):
        if truck:
            material, timers = truck
            worth = (0 if material not in needs else 2 if view.docks[material] else 20) - timers
            if worth > most:
                best, most = [advance], worth
            elif worth == most:
                best.append(advance)
    return _any_of(best, rng)


def _any_of(actions: Sequence[Action], rng: Random) -> Action:
    return actions[0] if len(actions) == 1 else rng.choice(actions)


def _returns(view: TycoonView) -> tuple[float, ...]:
    """A guess at what a dollar in each colour gains at the next shipment, dividends included."""
    values = view.potentials if view.rules.demand_lifts == "potential" else view.prices
    favourite = view.shares.index(max(view.shares)) if any(view.shares) else None
    gizmos = [view.bag[colour] + view.pile[colour] + OWN_GIZMOS * (colour == favourite) for colour in _COLOURS]
    even_share = sum(gizmos) / len(COLOURS) or 1
    rungs = [min(3, AVERAGE_RUNG * count / even_share) for count in gizmos]
    return tuple(_worth(view.rules, rungs[c], values[c], view.prices[c]) / view.prices[c] - 1 for c in _COLOURS)


def _worth(rules: Rules, rung: float, slider: int, price: int) -> float:
    """A share's price and dividend after a shipment, if demand moves this `slider` from about this `rung` (0 to 3)."""
    worths = _worths_by_rung(rules.demand_steps, rules.dividend, rules.lowest_price, slider, price)
    below = min(int(rung), 2)
    return worths[below] + (rung - below) * (worths[below + 1] - worths[below])


@lru_cache(maxsize=4096)
def _worths_by_rung(steps: tuple[int, ...], dividend: int, lowest: int, slider: int, price: int) -> tuple[float, ...]:
    """A share's price and dividend after a shipment, if its colour is not drawn, drawn, second and first."""
    prices = [max(slider + step, lowest) for step in steps]
    first, second, third, other, absent = (after + dividend * (after > price) for after in prices)
    return absent, (third + other) / 2, second, first


def _holding_pays(view: TycoonView) -> bool:
    """Whether demand and dividends make a share of this seat's own colour worth more after an average shipment."""
    price = view.prices[view.seat]
    return _worth(view.rules, AVERAGE_RUNG, price, price) > price


def _raid(view: TycoonView) -> int | None:
    """If a sale drops a price: the dearest rival's colour of which this seat can buy a share, only to sell it again."""
    if not view.rules.sell_drop or sum(view.shares) > view.shares[view.seat]:
        return None
    rivals = [c for c in _COLOURS if c != view.seat and view.board[c] not in (None, view.seat) and view.spare_shares[c]]
    worth_raiding = [c for c in rivals if view.rules.lowest_price < view.prices[c] <= view.money]
    return max(worth_raiding, key=view.prices.__getitem__, default=None)


TRADER = Tycoon("trader")
HOLDER = Tycoon("buy-and-hold", builds="own", invests="hold")
SAVER = Tycoon("saver", builds="own", invests="never")
FREE_RIDER = Tycoon("free rider", builds="nothing", invests="hold")
SABOTEUR = Tycoon("saboteur", builds="spite", invests="hold", batch=1)
HOARDER = Tycoon("hoarder", builds="others", invests="never", batch=1, keeps=True)
