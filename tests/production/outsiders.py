"""Bots from outside the family of plans, written in Python as a player who wants to win would write them."""

from dataclasses import dataclass
from functools import cache

from designlab.production.components import COLOURS, MARKET, PLACE, PRODUCTION
from designlab.production.conversion import buildable
from designlab.production.demand import demand_moves

EVERY_COLOUR = range(len(COLOURS))


@cache
def mean_moves(rules, bag, draw):
    """Each colour's exact average move, by its count. The bag is sorted, so that few are worked out."""
    moves = demand_moves(rules, dict(zip(COLOURS, bag, strict=True)), draw)
    return {count: float(move.mean()) for count, move in zip(bag, moves.values(), strict=True)}


def gains(view):
    """What a share of each colour gains if the pile ships, with any gizmos that it lacks spread evenly."""
    rules, short = view.rules, max(view.rules.least_shipment - sum(view.pile), 0)
    bag = [min(old + new + round(short / 6), 14) for old, new in zip(view.bag, view.pile, strict=True)]
    moves = mean_moves(rules, tuple(sorted(bag)), min(sum(view.pile) + short, 16) + rules.extra_draw)
    sliders = view.potentials if rules.demand_lifts == "potential" else view.prices
    rises = [sliders[c] + moves[bag[c]] - view.prices[c] for c in EVERY_COLOUR]
    return [rise + rules.dividend * min(max(rise, 0), 1) for rise in rises]


def theirs(view, colour):
    return view.rules.shares_per_colour - view.spare_shares[colour] - view.shares[colour]


def stock(view, colour):
    return min(buildable(view.costs[colour], view.materials), view.spare_gizmos[colour])


@dataclass(frozen=True)
class Shark:
    """Reads the exact odds, takes a cube every turn, hits any rival's big holding, and keeps the gizmos that it can.

    It buys once the pile is within `buys_within` of ready, or at `cheap` or less. If it `closes`, it buys when its own
    stock would fill the pile, and then fills it. It `crashes` the cheapest colour once it has stock for so many.
    """

    name: str
    buys_within: int = 0
    cheap: int = 4
    closes: bool = False
    crashes: int = 0
    margin: float = 1

    def __str__(self):
        return self.name

    def __call__(self, view, actions, rng):
        last, short = actions[-1], view.rules.least_shipment - sum(view.pile)
        if last.verb == "move":
            wanted = self.opening(view, short)
            chosen = [action for action in actions if action[:2] == wanted]
            if chosen or wanted or view.areas[view.seat] != "Raw Materials":
                return (chosen or [last])[0]
            trucks = [action for action in actions if action.verb == "advance"]
            return min(trucks, key=lambda action: view.trucks[PLACE[action.what]].timers, default=actions[0])
        if last.verb == "take":
            return min(actions[:-1], key=lambda action: view.materials[PLACE[action.what]])
        if last.verb == "build":
            is_closing = self.closes and 0 < short <= last.number and view.shares[PLACE[last.what]]
            return last if is_closing else actions[0]
        if last.verb == "keep":
            return actions[not view.shares[PLACE[last.what]] and (short < 0 or not self.crashes)]
        if last.verb == "factory":
            return max(actions, key=lambda action: view.board[PLACE[action.what]] == view.seat)
        return actions[0] if last.verb == "timers" else last

    def opening(self, view, short):
        """(verb, colour) for what it would like to do, wherever that is done; None to work the trucks."""
        gain, area = gains(view), view.areas[view.seat]
        held = [colour for colour in EVERY_COLOUR if view.shares[colour]]
        can_close = [colour for colour in EVERY_COLOUR if self.closes and 0 < short <= min(stock(view, colour), 7)]
        is_time = short <= self.buys_within or can_close
        unwanted = [c for c in held if gain[c] < 0 or (not is_time and view.prices[c] > self.cheap)]
        if area == MARKET or (short > 0 and any(gain[c] < 0 for c in held)):
            return ("sell", COLOURS[max(unwanted, key=view.shares.__getitem__)]) if unwanted else None
        buys = [
            c
            for c in can_close or EVERY_COLOUR
            if view.spare_shares[c] and view.prices[c] <= view.money and gain[c] > self.margin
            if is_time or view.prices[c] <= self.cheap
        ]
        if buys:
            return "buy", COLOURS[max(buys, key=lambda colour: gain[colour] / view.prices[colour])]
        if closing := [colour for colour in can_close if view.shares[colour]]:
            return "build", COLOURS[max(closing, key=view.shares.__getitem__)]
        edges = [view.shares[c] * (view.rules.players - 1) - theirs(view, c) for c in EVERY_COLOUR]
        is_ahead = sum(edge * each for edge, each in zip(edges, gain, strict=True)) > 0
        if short <= 0 and is_ahead and held:
            return "move", MARKET
        soft = [c for c in EVERY_COLOUR if stock(view, c) and view.potentials[c] > view.rules.lowest_price]
        if view.rules.build_drop and (hits := [c for c in soft if edges[c] <= -3]):
            return "build", COLOURS[min(hits, key=edges.__getitem__)]
        least = 1 if area == PRODUCTION else self.crashes
        if self.crashes and (crash := [c for c in soft if stock(view, c) >= least and not view.shares[c]]):
            return "build", COLOURS[min(crash, key=view.potentials.__getitem__)]
        return None


OUTSIDERS = (
    Shark("sniper"),
    Shark("closer", closes=True),
    Shark("crasher", crashes=10),
    Shark("early bird", buys_within=100, margin=0),
)
