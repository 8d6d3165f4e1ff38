"""Perfect play for the basic duel."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Self

from designlab.die_race.engine.actions import SCAVENGE, Action, Sprint
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.duel import Duel, solve_duel
from designlab.play.game import Adaptive


@dataclass(frozen=True)
class Perfect(Adaptive):
    """A bot that makes the solved best move. It refuses all but the basic game for two players."""

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        dice = _duel(view.setup).best_move(
            fuel_left=view.deck_size - view.bombs_in_deck,
            bombs_drawn=view.bombs_drawn,
            pile=len(view.pile),
            rival_pile=view.pile_sizes[1 - view.seat],
            lead=view.lead,
            actions_left=view.actions_left,
            turn=view.turn,
        )
        return Sprint(dice) if dice else SCAVENGE

    def for_rules(self, rules: Rules) -> Self:
        solve_duel(rules)
        return self

    def __str__(self) -> str:
        return "perfect"


@lru_cache(maxsize=1)
def _duel(setup: Setup) -> Duel:
    return solve_duel(setup.rules)
