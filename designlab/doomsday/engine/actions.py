"""What a racer can do."""

from collections.abc import Iterable
from functools import cache
from typing import Literal, NamedTuple

_LABELS = {
    "stow": "Put {} on the dashboard",
    "play": "Play {}",
    "turn_up": "Turn up {}",
    "end": "End my turn",
    "allow": "Let it happen",
    "wait": "Play nothing now",
}


@cache
def player(seat: int) -> str:
    return f"Player {seat + 1}"


class RacerMove(NamedTuple):
    """A card is played from the hand, or turned up from the dashboard. The last three kinds are ways to pass."""

    kind: Literal["stow", "play", "turn_up", "end", "allow", "wait"]
    card: str = ""
    target: int | None = None

    def __str__(self) -> str:
        return _LABELS[self.kind].format(self.card) + ("" if self.target is None else f" on {player(self.target)}")


PLAYS: tuple[Literal["play", "turn_up"], ...] = ("play", "turn_up")
END, ALLOW, WAIT = RacerMove("end"), RacerMove("allow"), RacerMove("wait")


class Play(NamedTuple):
    """A card that is face up and paid for, but that a rival may yet negate."""

    seat: int
    card: str
    target: int | None


def providers(played: Iterable[Play], requisite: str, seat: int, proxy: bool) -> set[int]:
    """The seats whose play in this turn meets a requisite of `seat`'s."""
    return {play.seat for play in played if play.card == requisite and (proxy or play.seat == seat)}
