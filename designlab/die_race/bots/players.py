"""The bots that need no teaching: a habit, a network as it stands, and perfect play for the basic duel."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import Self

import numpy as np

from designlab.die_race.bots.lineup import CompiledBot
from designlab.die_race.bots.styles import Style
from designlab.die_race.engine.actions import SCAVENGE, Action, Sprint
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.duel import Duel, solve_duel
from designlab.errors import whole
from designlab.odds.draws import MAX_PIECES
from designlab.play.game import Adaptive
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


@dataclass(frozen=True)
class Perfect(Adaptive):
    """A bot that makes the solved best move. It refuses all but the basic game for two players."""

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        duel = _duel(view.setup)
        dice = duel.best_move(**duel.game.state_of(view)._asdict(), lead=view.lead)
        return Sprint(dice) if dice else SCAVENGE

    def for_rules(self, rules: Rules) -> Self:
        solve_duel(rules)
        return self

    def __str__(self) -> str:
        return "perfect"


@lru_cache(maxsize=1)
def _duel(setup: Setup) -> Duel:
    return solve_duel(setup.rules)
