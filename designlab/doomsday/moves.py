"""What a racer sees, and what they can do. A bot is a function of a `View`, the legal `Move`s and a random stream."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from designlab.doomsday.cards import Card, Glossary
from designlab.doomsday.rules import Rules
from designlab.play.game import rivals_of

_LABELS = {
    "stow": "Put {} on the dashboard",
    "play": "Play {}",
    "turn_up": "Turn up {}",
    "end": "End my turn",
    "allow": "Let it happen",
    "wait": "Play nothing now",
}


def player(seat: int) -> str:
    return f"Player {seat + 1}"


class Move(NamedTuple):
    """A card is played from the hand, or turned up from the dashboard. The last three kinds are ways to pass."""

    kind: Literal["stow", "play", "turn_up", "end", "allow", "wait"]
    card: str = ""
    target: int | None = None

    def __str__(self) -> str:
        return _LABELS[self.kind].format(self.card) + ("" if self.target is None else f" on {player(self.target)}")


PLAYS: tuple[Literal["play", "turn_up"], ...] = ("play", "turn_up")
END, ALLOW, WAIT = Move("end"), Move("allow"), Move("wait")


class Play(NamedTuple):
    """A card that is face up and paid for, but that a rival may yet negate."""

    seat: int
    card: str
    target: int | None


def providers(played: Iterable[Play], requisite: str, seat: int, proxy: bool) -> set[int]:
    """The seats whose play in this turn meets a requisite of `seat`'s."""
    return {play.seat for play in played if play.card == requisite and (proxy or play.seat == seat)}


class View(NamedTuple):
    """One seat's knowledge. Tanks lie face down, even to their owners."""

    rules: Rules
    glossary: Glossary
    seat: int
    hand: tuple[str, ...]
    dashboard: tuple[str, ...]
    driver: int
    """The seat whose turn it is."""
    turn: int
    speeds: tuple[int, ...]
    tanks: tuple[int, ...]
    actions: tuple[int, ...]
    """By seat, the actions left until that seat's next turn."""
    hand_sizes: tuple[int, ...]
    dashboard_sizes: tuple[int, ...]
    deck: int
    discards: tuple[str, ...]
    """The top card is the last."""
    runouts: int
    played: tuple[Play, ...]
    """This turn's cards that meet requisites."""
    pending: tuple[Play, ...]
    """An action, then each negation that answers the card before it."""
    over: bool

    def card(self, name: str) -> Card:
        return self.glossary.cards[name]

    def rivals(self, seat: int) -> tuple[int, ...]:
        return rivals_of(seat, len(self.speeds))
