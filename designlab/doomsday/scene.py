"""The table as one racer sees it, and the odds beside each of their choices."""

from collections import Counter
from collections.abc import Iterable

from designlab.doomsday.cards import Card
from designlab.doomsday.hands import holding_chance
from designlab.doomsday.moves import Move, View, player, providers
from designlab.play.scene import Marker, Piece, Scene, Track, Zone, face_down
from designlab.words import percent, plural

_ATTACK, _TANK = "#c0392b", "#b9770e"
_COLOURS = {"negate": "#6a51a3", "slow": _ATTACK, "slow_all": _ATTACK, "gain_tp": _TANK, "siphon": _TANK, "burn": _TANK}


def scene(view: View) -> Scene:
    seats = range(len(view.speeds))
    length = 100 * (max(view.speeds) // 100 + 1)
    zones = [
        Zone("Deck", face_down(view.deck)),
        Zone("Discards", _face_up(view, view.discards[-1:]), note=plural(len(view.discards), "card")),
        Zone("Played this turn", _face_up(view, (play.card for play in view.played)), note="These meet requisites"),
    ]
    if view.pending:
        zones.append(Zone("Waiting for a response", _face_up(view, (play.card for play in view.pending))))
    for seat in seats:
        zones += _areas(view, seat)
    speeds = Track("Speed", length, tuple(Marker(view.speeds[seat], seat) for seat in seats))
    return Scene(_status(view), (speeds,), tuple(zones))


def _status(view: View) -> str:
    if view.over:
        return f"The race is over after {plural(view.turn, 'turn')}"
    if view.pending:
        seat, card, target = view.pending[-1]
        return f"Turn {view.turn}: {player(seat)} plays {card}" + ("" if target is None else f" on {player(target)}")
    minutes = view.rules.minutes
    timer = f"minute {view.runouts + 1} of {minutes}" if view.runouts < minutes else "time is up"
    return f"Turn {view.turn}: {player(view.driver)} drives, {timer}, {plural(view.deck, 'card')} in the deck"


def _areas(view: View, seat: int) -> list[Zone]:
    mine = seat == view.seat
    hand = _face_up(view, view.hand) if mine else face_down(view.hand_sizes[seat])
    dashboard = _face_up(view, view.dashboard) if mine else face_down(view.dashboard_sizes[seat])
    return [
        Zone("Hand", hand, note=f"{plural(view.actions[seat], 'action')} left", seat=seat),
        Zone("Dashboard", dashboard, seat=seat),
        Zone("Tank", face_down(view.tanks[seat]), note=f"{view.tanks[seat]} of {view.rules.tank_size} TP", seat=seat),
    ]


def _face_up(view: View, names: Iterable[str]) -> tuple[Piece, ...]:
    cards = [(view.card(name), count) for name, count in Counter(names).items()]
    return tuple(Piece(card.name, count, card.text, _COLOURS.get(card.effect, "")) for card, count in cards)


def odds(view: View, move: Move) -> str:
    if move.kind == "stow":
        return view.card(move.card).text
    if view.pending:
        answered = view.card(view.pending[-1].card)
        verb = "negates only the effect of " if view.rules.negation_stops == "effect" else "negates "
        return f"{verb if move.card else ''}{answered.name}: {answered.text}"
    if not move.card:
        return f"keeps {plural(view.actions[view.seat], 'action')}"
    card = view.card(move.card)
    burnt = f" ({card.amount * (view.tanks[view.seat] - card.cost)} in all)" if card.effect == "burn" else ""
    return card.text + burnt + _risk(view, card)


def _risk(view: View, card: Card) -> str:
    """A card's risks in words. Rivals choose what they keep, so the chance is that for a random hand."""
    ready = [
        seat
        for seat in view.rivals(view.seat)
        if view.actions[seat] and (view.dashboard_sizes[seat] or seat == view.driver or view.rules.off_turn_hand)
    ]
    seen = view.hand + view.dashboard + view.discards
    negations = sum(
        answer.count - seen.count(answer.name)
        for answer in view.glossary.cards.values()
        if answer.effect == "negate" and any(_could_play(view, seat, answer) for seat in ready)
    )
    only_effect = view.rules.negation_stops == "effect"
    if not negations or (only_effect and card.effect == "none"):
        return "; cannot be negated"
    unseen = view.rules.cards - len(seen)
    chance = holding_chance(unseen, min(view.rules.hand_size, unseen), negations)
    return f"; {percent(chance)} of random hands could negate {'its effect' if only_effect else 'it'}"


def _could_play(view: View, seat: int, card: Card) -> bool:
    is_met = not card.needs or bool(providers(view.played, card.needs, seat, view.rules.proxy))
    return is_met and card.cost <= view.tanks[seat]
