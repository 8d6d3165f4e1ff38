"""What one racer knows."""

from typing import NamedTuple

from designlab.doomsday.cards import Card, Glossary
from designlab.doomsday.engine.actions import Play
from designlab.doomsday.rules import Rules
from designlab.play.game import rivals_of


class RacerView(NamedTuple):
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
