"""What a player can do, and what they are being asked.

A choice among many sets of cards or dice is made one card or die at a time, so that the buttons stay few.
Where doing nothing, or a plain scavenge, is legal, it is the first action on offer.
"""

from collections.abc import Generator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from designlab.die_race.engine.pieces import Supply
from designlab.model.words import plural


@dataclass(frozen=True, slots=True, eq=False)
class Scavenge:
    """Draw a card. `SCAVENGE` is the only one."""

    def __str__(self) -> str:
        return "Scavenge"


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


Action = Scavenge | Sprint | Use | Pick | Reroll | Pass
Step = Literal["act", "window", "spend", "boost", "roll", "reroll", "bomb", "keep", "discard", "return"]


class Task(NamedTuple):
    """What a player is asked. Only that player sees it, because it can give away a card."""

    step: Step
    number: int = 0
    """The dice of the sprint, the cards still to keep or discard, or the rerolls left."""
    cards: tuple[Supply, ...] = ()
    """The cards picked so far."""
    dice: tuple[int, ...] = ()
    """The dice picked up so far."""


Ask = tuple[int, tuple[Action, ...], Task]
Steps = Generator[Ask, Any, None]

SCAVENGE = Scavenge()
ACT, WINDOW = Task("act"), Task("window")

sprint_with = lru_cache(maxsize=None)(Sprint)
pick_up_a = lru_cache(maxsize=1024)(Reroll)
pick = lru_cache(maxsize=1024)(Pick)


@lru_cache(maxsize=1024)
def picks_of(step: Step, cards: tuple[Supply, ...]) -> tuple[Pick, ...]:
    return tuple(pick(step.capitalize(), card) for card in cards)


def plain_actions(max_dice: int, totals: int) -> tuple[Action, ...]:
    """A scavenge, and each sprint that a pile with these `totals` can pay for."""
    return SCAVENGE, *(sprint_with(dice) for dice in range(1, max_dice + 1) if totals >> dice & 1)
