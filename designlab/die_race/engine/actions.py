"""What a player can do, and what they are being asked.

A choice among many sets of cards or dice is made one card or die at a time, so that the buttons stay few.
Where doing nothing, or a plain scavenge, is legal, it is the first action on offer.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from designlab.die_race.engine.pieces import Supply
from designlab.model.words import plural


@dataclass(frozen=True, slots=True, eq=False)
class Scavenge:
    """Draw a card. `SCAVENGE` is the only one."""

    def __str__(self) -> str:
        return "Scavenge"

    def __reduce__(self) -> str:
        return "SCAVENGE"


@dataclass(frozen=True, slots=True)
class Sprint:
    """Spend fuel for this many dice."""

    dice: int

    def __str__(self) -> str:
        return f"Sprint with {plural(self.dice, 'die', 'dice')}"


@dataclass(frozen=True, slots=True)
class Use:
    """Use a card's ability, on the player in the `target` seat if it needs one."""

    card: Supply
    target: int | None = None

    def __str__(self) -> str:
        return f"Use {self.card}" + ("" if self.target is None else f" on Player {self.target + 1}")


@dataclass(frozen=True, slots=True)
class Pick:
    """Name a card to spend, keep, discard or return."""

    verb: str
    card: Supply
    copies: int = 1

    def __str__(self) -> str:
        return f"{self.verb} {self.card}" + (f" × {self.copies}" if self.copies > 1 else "")


@dataclass(frozen=True, slots=True)
class Choose:
    """Name the rival whom a rule is to hit."""

    target: int

    def __str__(self) -> str:
        return f"Choose Player {self.target + 1}"


@dataclass(frozen=True, slots=True)
class Reroll:
    """Pick up a die that shows this face."""

    face: int

    def __str__(self) -> str:
        return f"Pick up a {self.face}"


@dataclass(frozen=True, slots=True)
class Pass:
    """Use no card, or pick no more. Passes are equal whatever their label."""

    label: str = field(default="Pass", compare=False)

    def __str__(self) -> str:
        return self.label


Action = Scavenge | Sprint | Use | Pick | Choose | Reroll | Pass
Step = Literal[
    "act", "window", "spend", "boost", "roll", "reroll", "bomb", "keep", "discard", "return", "choose", "last_sprint"
]


class Task(NamedTuple):
    """What a player is asked. Only that player sees it, because it can give away a card."""

    step: Step
    number: int = 0
    """The dice of the sprint, the cards still to keep or discard, or the rerolls left."""
    cards: tuple[Supply, ...] = ()
    """The cards picked so far."""
    dice: tuple[int, ...] = ()
    """The dice picked up so far."""


SCAVENGE = Scavenge()
ACT = Task("act")
pick = lru_cache(maxsize=1024)(Pick)
"""Finding one takes a tenth of the time that making it does."""
