"""A racer's cards; and the deck and the discards, which are also the bomb's timer."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

from designlab.doomsday.rules import Rules
from designlab.words import ordinal


@dataclass
class Racer:
    hand: list[str] = field(default_factory=list)
    dashboard: list[str] = field(default_factory=list)
    tank: list[str] = field(default_factory=list)
    speed: int = 0
    actions: int = 0


class Piles:
    """The top of each pile is the end of its list. A reshuffle of no cards is a deck that has run out again."""

    def __init__(self, rules: Rules, rng: Random, tell: Callable[[str], None]) -> None:
        self.rules, self._rng, self._tell = rules, rng, tell
        self.deck = [card.name for card in rules.deck for _ in range(card.count)]
        rng.shuffle(self.deck)
        self.discards: list[str] = []
        self.removed: list[str] = []
        self.taken = 0
        self.runouts = 0
        self.held_out: list[int] = []
        """For each reshuffle, the cards that were not in it."""
        self.time_up = False
        self.exploded = False

    def take(self) -> str | None:
        """The top card of the deck; none if the bomb has gone off, or if there are no cards left to shuffle."""
        if not self.deck and not self.exploded:
            self._reshuffle()
        if self.exploded or not self.deck:
            return None
        card = self.deck.pop()
        self.taken += 1
        if not self.deck:
            self._run_out()
        return card

    def take_for_tank(self) -> str | None:
        """The top discard, or the top of the deck if there is none."""
        if self.discards:
            return self.discards.pop()
        return None if self.runouts and self.rules.no_discards == "lost" else self.take()

    def _run_out(self) -> None:
        if self.time_up:
            return
        self.runouts += 1
        self._tell(f"The deck runs out for the {ordinal(self.runouts)} time.")
        self.time_up = self.runouts == self.rules.minutes
        self.exploded = self.time_up and self.rules.ending == "at_once"
        if self.rules.reshuffle == "at_once" and not self.exploded:
            self._reshuffle()

    def _reshuffle(self) -> None:
        self.deck, self.discards = self.discards, []
        self._rng.shuffle(self.deck)
        self.held_out.append(self.rules.cards - len(self.deck))
        while not self.deck and not self.time_up:
            self._run_out()
