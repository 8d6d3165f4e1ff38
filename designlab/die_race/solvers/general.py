"""Best play under any rules that are small enough."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random

from designlab.die_race.engine.race import Race, deal
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.matchup import perfect_finish
from designlab.errors import NotCovered, TooLarge
from designlab.model.cache import Store
from designlab.play import solver
from designlab.play.game import Deal, win_shares
from designlab.play.luck import Seeded

QUICK_STEPS = 400_000
"""A question tries no more moves than this, some seconds' worth, before it simulates instead."""
QUICK_CARDS = 30
"""Nor does it try at all with a larger deck than this."""
SAMPLED_POSITIONS = 4_000
"""How many positions of random games are looked at, to guess the size of a game."""


@dataclass(frozen=True)
class Solved:
    """The result of best play by everyone. The numbers are exact but for rounding."""

    wins: tuple[float, ...]
    """By seat. A shared win is split."""
    tie: float
    """The chance of a tie for first, before any tie-breaker."""
    turns: float
    method: str


SOLVED: Store[Solved] = Store("solved", keep=64)
ATTEMPTS: Store[list[Solved]] = Store("solved if quick", keep=64)
"""Each holds one solution or none, so that a failed attempt is remembered too."""


def solve(rules: Rules) -> Solved:
    """Solve a race in which every player maximises their chance to win, with the piles face up.

    A game with more than about 8 fuel cards is refused, unless it is the basic duel.

    >>> round(solve(Rules.basic(fuel=4, tie_break="later_seat")).wins[0], 4)
    0.453
    """
    with suppress(NotCovered):
        finish = perfect_finish(rules)
        return Solved(finish.wins(rules.tie_break), finish.tie, float(finish.turns), "the duel solver")
    return SOLVED.get((rules,), partial(_by_general_solver, rules, solver.MAX_STEPS))


def solve_if_quick(rules: Rules) -> Solved | None:
    """What the general solver makes of these rules, or None if that would take more than some seconds."""

    def attempt() -> list[Solved]:
        with suppress(NotCovered):
            return [_by_general_solver(rules, QUICK_STEPS)]
        return []

    return next(iter(ATTEMPTS.get((rules,), attempt)), None) if rules.cards <= QUICK_CARDS else None


def _by_general_solver(rules: Rules, steps: int) -> Solved:
    *wins, tie, turns = solution(partial(deal, rules), steps).values
    return Solved(tuple(wins), tie, turns, "the general solver, with piles face up")


def solution(dealt: Deal, steps: int = solver.MAX_STEPS) -> solver.Solution:
    """The general solver's solution of a race. Its values are each seat's wins, the chance of a tie, and the turns."""
    if _rough_size(dealt) > steps:
        raise TooLarge(
            "These rules are too large to solve. The limit is about 8 fuel cards, or 60 in the basic duel. "
            "Use fewer cards, dice or players, or simulate."
        )
    return solver.solve(dealt, _payoff, steps)


def _rough_size(dealt: Deal) -> float:
    """A guess at how many moves solving would try, from how seldom random games meet a position twice."""
    rng, seen = Random(0), Counter[Hashable]()
    for _ in range(SAMPLED_POSITIONS):
        race = dealt(Seeded(rng))
        while actions := race.legal_actions():
            seen[race.key()] += 1
            race.apply(rng.choice(actions))
        if seen.total() >= SAMPLED_POSITIONS:
            break
    return float(10 ** (3 + 10 * list(seen.values()).count(1) / max(seen.total(), 1)))


def _payoff(race: Race) -> list[float]:
    """What a finished race is worth: each seat's share of the win, whether it was tied, and its turns."""
    return [*win_shares(race), race.positions.count(max(race.positions)) > 1, race.turns]
