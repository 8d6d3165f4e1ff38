"""What a player can do, and what they are being asked.

A choice among many sets of cards or dice is made one card or die at a time, so that the buttons stay few.
Where doing nothing, or a plain scavenge, is legal, it is the first action on offer. An action with
arguments is a tuple, which is quick to compare; its `verb` tells it from the others.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from designlab.die_race.engine.supplies import Supply
from designlab.words import plural


class Scavenge(NamedTuple):
    """Draw a card."""

    verb: str = "Scavenge"

    def __str__(self) -> str:
        return self.verb


class Sprint(NamedTuple):
    """Spend fuel for this many dice."""

    dice: int
    verb: str = "Sprint"

    def __str__(self) -> str:
        return f"Sprint with {plural(self.dice, 'die', 'dice')}"


class Use(NamedTuple):
    """Use a card's ability, on the player in the `target` seat if it needs one."""

    card: Supply
    target: int | None = None
    verb: str = "Use"

    def __str__(self) -> str:
        return f"Use {self.card}" + ("" if self.target is None else f" on Player {self.target + 1}")


class Pick(NamedTuple):
    """Name a card to spend, keep, discard or return."""

    verb: str
    card: Supply
    copies: int = 1

    def __str__(self) -> str:
        return f"{self.verb} {self.card}" + (f" × {self.copies}" if self.copies > 1 else "")


class Choose(NamedTuple):
    """Name the rival whom a rule is to hit."""

    target: int
    verb: str = "Choose"

    def __str__(self) -> str:
        return f"Choose Player {self.target + 1}"


class Reroll(NamedTuple):
    """Pick up a die that shows this face."""

    face: int
    verb: str = "Reroll"

    def __str__(self) -> str:
        return f"Pick up a {self.face}"


@dataclass(frozen=True, slots=True)
class Pass:
    """Use no card, or pick no more. Passes are equal whatever their label."""

    label: str = field(default="Pass", compare=False)

    def __str__(self) -> str:
        return self.label


Action = Scavenge | Sprint | Use | Pick | Choose | Reroll | Pass


class Task(NamedTuple):
    """What a player is asked. Only that player sees it, because it can give away a card."""

    step: str
    """One of `state.Task`, but for "last_call", which shows as a "window"."""
    number: int = 0
    """The dice of the sprint, the cards still to keep or discard, or the rerolls left."""
    cards: tuple[Supply, ...] = ()
    """The cards picked so far."""
    dice: tuple[int, ...] = ()
    """The dice picked up so far."""


SCAVENGE = Scavenge()
ACT = Task("act")
