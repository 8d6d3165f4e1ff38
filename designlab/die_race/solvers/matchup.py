"""What two given ways of playing come to, found by following every game forwards from the start.

The chance of being in each position flows along the move chosen there, to the positions after it. Only those
that are reached are visited, which makes this far quicker than solving.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import SCAVENGE, Spot
from designlab.die_race.solvers.duel import Moves, duel_game, solve_duel
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.leads import Chances, Lead, Leads, leads_of
from designlab.die_race.solvers.solo import Solo
from designlab.model import progress
from designlab.model.cache import Store
from designlab.play.solver import AS_GOOD

K = TypeVar("K")


Policy = Callable[[Spot, Lead], int | Moves]
"""The move for each of these leads, or one move for them all."""

ABANDON = 255
"""In place of a move: follow these games no further."""


def perfect(rules: Rules) -> Policy:
    moves = solve_duel(rules).moves

    def policy(spot: Spot, lead: Lead) -> Moves:
        block = moves[spot.fuel_left][spot.pile + spot.rival_pile]
        by_lead: Moves = block[spot.pile, spot.bombs_drawn, spot.actions_left - 1]
        return by_lead

    return policy


@dataclass(frozen=True)
class AsIfAlone:
    """A policy for the duel that plays for the best average distance, and never looks at the rival."""

    solo: Solo

    def __call__(self, spot: Spot, lead: Lead) -> int:
        return self.solo.moves[spot.fuel_left][spot.bombs_drawn][spot.pile]


def play_out(leads: Leads, policies: Sequence[Policy], starts: Sequence[float] = (1, 0)) -> Finish:
    """How games between two players end. `starts` is each one's chance to go first."""
    game, flow = leads.game, _Flow(leads, policies)
    spot, lead = game.opening
    for player, chance in enumerate(starts):
        flow.add(player, spot, chance * (np.arange(len(leads.of(game.fuel))) == leads.row(game.fuel, lead)))
    for fuel_left in range(game.fuel, -1, -1):
        progress.report(1 - fuel_left / (game.fuel + 1), "Following every game")
        for drawn in range(game.ending_bomb):
            for held in range(game.fuel - fuel_left, -1, -1):
                flow.play(fuel_left, drawn, held)
    return Finish(game, flow.finish, flow.turns)


FINISHES: Store[Finish] = Store("perfect finish", keep=16)
CHANCES: Store[float] = Store("matchup", keep=256)


def perfect_finish(rules: Rules) -> Finish:
    """How games end when both players are perfect."""
    game = duel_game(rules)
    return FINISHES.get((game,), lambda: play_out(leads_of(game), [perfect(rules)] * 2))


def against_perfect(rules: Rules, policy: Policy) -> float:
    """The chance to beat perfect play, going first in half of the games. The policy's `repr` is its cache key.

    Perfect play does not adapt: it makes the moves that are best against a perfect rival.
    """
    game = duel_game(rules)

    def follow() -> float:
        return play_out(leads_of(game), [policy, perfect(rules)], starts=(0.5, 0.5)).wins(game.tie_break)[0]

    return CHANCES.get((game, repr(policy)), follow)


def play_differs(rules: Rules, tie_break: str) -> float:
    """The chance that a perfect game has a move which perfect play under another tie rule would not make."""
    game = duel_game(rules)

    def follow() -> float:
        ours, theirs = perfect(rules), perfect(rules.with_changes(tie_break=tie_break))

        def agreed(spot: Spot, lead: Lead) -> Moves:
            moves = ours(spot, lead)
            return np.where(moves == theirs(spot, lead), moves, np.uint8(ABANDON))

        differs = 1 - float(play_out(leads_of(game), [agreed] * 2).chances.sum())
        return differs if differs > AS_GOOD else 0.0

    return 0.0 if tie_break == game.tie_break else CHANCES.get((game, "differs", tie_break), follow)


class _Flow:
    """The chances of the positions that wait their turn, by lead, and of the games that have ended."""

    def __init__(self, leads: Leads, policies: Sequence[Policy]) -> None:
        self.leads, self.game, self.policies = leads, leads.game, policies
        self.waiting: defaultdict[tuple[int, int, int], dict[tuple[int, Spot], Chances]] = defaultdict(dict)
        self.finish = Finish.blank(self.game, players=2)
        self.turns = 1.0

    def add(self, player: int, spot: Spot, chances: Chances) -> None:
        _gather(self.waiting[spot.fuel_left, spot.bombs_drawn, spot.pile + spot.rival_pile], (player, spot), chances)

    def play(self, fuel_left: int, drawn: int, held: int) -> None:
        """Make the move in every waiting position with this deck and this much fuel in the two piles."""
        live, bomb = fuel_left + held, self.game.bomb_chance(fuel_left, drawn)
        lead = self.leads.of(live)
        bombed: dict[tuple[int, int], Chances] = {}
        for (player, spot), chances in self.waiting.pop((fuel_left, drawn, held), {}).items():
            _, _, pile, rival_pile, actions = spot
            for move, part in _by_move(self.policies[player](spot, lead), chances):
                if move != SCAVENGE:
                    moved = self.leads.carry(part, live, live - move, move)
                    self._end_action(player, Spot(fuel_left, drawn, pile - move, rival_pile, actions), moved)
                    continue
                _gather(bombed, (player, actions), part * bomb)
                if fuel_left:
                    self._end_action(
                        player, Spot(fuel_left - 1, drawn, pile + 1, rival_pile, actions), part * (1 - bomb)
                    )
        for (player, actions), chances in bombed.items():
            self._explode(player, Spot(fuel_left, drawn + 1, 0, 0, actions), self.leads.carry(chances, live, fuel_left))

    def _explode(self, player: int, spot: Spot, chances: Chances) -> None:
        if spot.bombs_drawn < self.game.ending_bomb:
            self._end_action(player, spot, chances, bombed=True)
            return
        level, finish = len(chances) // 2, self.finish[player, :, spot.fuel_left]
        finish[1 << player] += chances[level + 1 :].sum()
        finish[1 << (1 - player)] += chances[:level].sum()
        finish[0b11] += chances[level]

    def _end_action(self, player: int, spot: Spot, chances: Chances, *, bombed: bool = False) -> None:
        spot, passes = self.game.after_action(spot, bombed=bombed)
        if passes:
            self.turns += chances.sum()
            player, chances = 1 - player, chances[::-1]
        self.add(player, spot, chances)


def _by_move(moves: int | Moves, chances: Chances) -> Iterator[tuple[int, Chances]]:
    """The chances split by the move made, without the moves that nobody gets to make."""
    if isinstance(moves, int):
        yield moves, chances
        return
    made = np.bincount(moves, chances).nonzero()[0].tolist()
    for move in made:
        if move != ABANDON:
            yield move, chances if len(made) == 1 else chances * (moves == move)


def _gather(totals: dict[K, Chances], key: K, chances: Chances) -> None:
    if key in totals:
        totals[key] += chances
    else:
        totals[key] = chances
