"""Bots that can drive any deck. They judge a card by the lead, in speed, that it gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import inf
from random import Random

from designlab.doomsday.cards import Card, Glossary
from designlab.doomsday.moves import Move, View

TP_DISCOUNT = 0.5
"""A TP in the tank is worth this share of the best rate in the deck: the card to spend it may not come."""
DRAW_SHARE = 0.2
"""A card drawn early brings choice but no action, so it is worth this share of a typical card."""
PROXY_SHARE = 0.25
"""The share of a card's speed that the planner will give up to keep an action for a proxy."""


@lru_cache(maxsize=64)
def _rates(glossary: Glossary) -> tuple[float, float]:
    """A deck's average speed a card, and the most speed beyond that which any card gives for one TP."""
    cards = glossary.cards.values()
    typical = sum(card.speed * card.count for card in cards) / sum(card.count for card in cards)
    per_tp = [(card.speed - typical) / card.cost for card in cards if card.cost]
    return typical, max([0, *per_tp, *(card.amount for card in cards if card.effect == "burn")])


def lead_from(view: View, seat: int, card: Card, target: int | None, tp_price: float) -> float:
    """What the card adds to that seat's lead over the average rival, once it is paid for."""
    amount, rivals = card.amount, len(view.speeds) - 1
    gain: float = 0
    match card.effect:
        case "slow":
            gain = min(amount, _of_victim(view.speeds, seat, target)) / rivals
        case "slow_all":
            gain = sum(min(amount, view.speeds[rival]) for rival in view.rivals(seat)) / rivals
        case "gain_tp":
            gain = min(amount, _room(view, seat)) * tp_price
        case "siphon":
            gain = min(amount, _room(view, seat), _of_victim(view.tanks, seat, target)) * tp_price * (1 + 1 / rivals)
        case "burn":
            gain = view.tanks[seat] * (amount - tp_price)
        case "draw":
            gain = amount * DRAW_SHARE * _rates(view.glossary)[0]
    return card.speed + gain


def _of_victim(by_seat: tuple[int, ...], seat: int, target: int | None) -> int:
    """The target's speed or TP. Until a target is chosen, the most that any rival has."""
    return max(by_seat[:seat] + by_seat[seat + 1 :]) if target is None else by_seat[target]


def _room(view: View, seat: int) -> int:
    return view.rules.tank_size - view.tanks[seat]


def _target_speed(view: View, move: Move) -> int:
    """The speed of a move's target, or 0. It breaks a tie between attacks in favour of hitting the faster."""
    return 0 if move.target is None else view.speeds[move.target]


def _nearly_over(view: View) -> bool:
    """Whether the bomb is likely to go off before this seat plays another turn."""
    minutes_left = view.rules.minutes - view.runouts
    return minutes_left <= 0 or (minutes_left == 1 and view.deck <= view.rules.players * view.rules.actions)


@dataclass(frozen=True)
class FlatOut:
    """A bot that stows its slowest cards and plays its best at once. It saves neither actions nor TP."""

    def __call__(self, view: View, moves: Sequence[Move], rng: Random) -> Move:
        def gain(move: Move) -> tuple[float, int]:
            return lead_from(view, view.seat, view.card(move.card), move.target, 0), _target_speed(view, move)

        if moves[0].kind == "stow":
            return min(moves, key=gain)
        best = max(moves[:-1], key=gain, default=None)
        return best if best and gain(best)[0] >= 0 else moves[-1]

    def __str__(self) -> str:
        return "flat-out"


@dataclass(frozen=True)
class Planner:
    """A bot that puts a price on TP, saves an action to negate, and plays a requisite before the card needing it.

    A card whose requisite has not come goes on the dashboard, in the hope of a proxy; a `patient` bot keeps it
    in the hand.
    """

    patient: bool = False

    def __call__(self, view: View, moves: Sequence[Move], rng: Random) -> Move:
        price = self._tp_price(view)
        if moves[0].kind == "stow":
            return min(moves, key=lambda move: self._worth_in_hand(view, view.card(move.card), price))
        if not (plays := moves[:-1]):
            return moves[-1]
        if view.pending:
            return plays[-1] if self._worth_negating(view, price) else moves[-1]
        worth, _, best = max([(self._worth_now(view, move, price), _target_speed(view, move), move) for move in plays])
        return best if worth > self._worth_of_waiting(view) else moves[-1]

    def __str__(self) -> str:
        return "patient" if self.patient else "planner"

    def _tp_price(self, view: View) -> float:
        spendable = 0 if _nearly_over(view) else TP_DISCOUNT * _rates(view.glossary)[1]
        return max(spendable, view.rules.tp_speed)

    def _worth_in_hand(self, view: View, card: Card, price: float) -> float:
        """What it is worth to keep a card in the hand. Cards for a rival's turn rank lowest, to be stowed first."""
        if self._worth_later(view, card):
            return -inf
        if card.cost > view.rules.tank_size or _out_of_reach(view, card):
            return 0
        return self._worth(view, card, None, price)

    def _worth_now(self, view: View, move: Move, price: float) -> float:
        """What a move is worth, less the TP that its card would have become on the dashboard."""
        forgone = move.kind == "turn_up" and (len(view.dashboard) == 1 or view.rules.dashboard_to_tank == "each")
        forgone = forgone and view.tanks[view.seat] < view.rules.tank_size
        return self._worth(view, view.card(move.card), move.target, price) - price * forgone

    def _worth(self, view: View, card: Card, target: int | None, price: float) -> float:
        """The card's own worth, with that of the best card held that it unlocks."""
        worth = lead_from(view, view.seat, card, target, price) - card.cost * price
        may_unlock = card.name in view.glossary.requisites and view.actions[view.seat] > 1
        if may_unlock and all(play.card != card.name for play in view.played):
            cards = view.glossary.cards
            held = view.hand + view.dashboard
            worth += max([cards[name].speed for name in held if cards[name].needs == card.name], default=0)
        return worth

    def _worth_later(self, view: View, card: Card) -> float:
        """What this card promises in a rival's turn, if that is what it is for."""
        if card.effect == "negate":
            return max(1, _rates(view.glossary)[0]) / (len(view.speeds) - 1)
        if card.effect == "slow" and view.rules.attack_target == "driver":
            return card.amount / (len(view.speeds) - 1)
        if card.needs and view.rules.proxy and not self.patient:
            return 0 if card.needs in view.hand + view.dashboard + view.discards else PROXY_SHARE * card.speed
        return 0

    def _worth_of_waiting(self, view: View) -> float:
        """What the last action is worth if it is saved, while some rival has yet to drive."""
        if view.actions[view.seat] > 1 or (view.driver + 1) % len(view.speeds) == view.seat:
            return 0
        return max([self._worth_later(view, view.card(name)) for name in view.dashboard], default=0)

    def _worth_negating(self, view: View, price: float) -> bool:
        """Whether to negate the pending card: to stop a rival's strong or last card, or to rescue one's own."""
        seat, name, target = view.pending[0]
        stands = len(view.pending) % 2 == 1
        if stands == (seat == view.seat):
            return False
        card = view.card(name)
        at_stake = lead_from(view, seat, card, target, price) - card.speed * (view.rules.negation_stops == "effect")
        return at_stake > (_rates(view.glossary)[0] if view.actions[seat] and seat != view.seat else 0)


def _out_of_reach(view: View, card: Card) -> bool:
    """Whether every copy of the card's requisite is discarded, so that it cannot come before a reshuffle."""
    return bool(card.needs) and view.discards.count(card.needs) == view.card(card.needs).count
