"""The bots that need no teaching: a habit, and the shipped network."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from designlab.die_race.bots.lineup import CompiledBot
from designlab.die_race.bots.styles import Style
from designlab.errors import whole
from designlab.odds.draws import MAX_PIECES
from designlab.play.tally import Array

SHIPPED = Path(__file__).with_name("shipped.npy")


@cache
def shipped_weights() -> Array:
    """The network as `python -m designlab.die_race.bots.curriculum` left it."""
    return np.load(SHIPPED).astype(np.float32)  # type: ignore[no-any-return]


@dataclass(frozen=True)
class SprintAt(CompiledBot):
    """Sprints with all that it can as soon as it holds this much fuel, and uses each card at its first chance."""

    fuel: int
    style = Style.habit

    def __post_init__(self) -> None:
        whole("The fuel to sprint at", self.fuel, 1, MAX_PIECES)

    @property
    def numbers(self) -> tuple[int, ...]:  # type: ignore[override]
        return self.fuel, 0, 0, 0

    def __str__(self) -> str:
        return f"sprint at {self.fuel}"


@dataclass(frozen=True)
class Strong(CompiledBot):
    """The shipped player as it comes. It plays at once, but has not been taught any house rule."""

    @property
    def weights(self) -> Array:  # type: ignore[override]
        return shipped_weights()

    def __str__(self) -> str:
        return "strong"


@dataclass(frozen=True, eq=False)
class Taught(CompiledBot):
    """A network that has been taught some rules, in so many games. Another `style` overrules some of its moves."""

    weights: Array = field(repr=False)
    games: int = 0
    style: int = Style.network
    numbers: tuple[int, ...] = CompiledBot.numbers

    def __str__(self) -> str:
        return "stalling" if self.style == Style.staller else "self-taught"
