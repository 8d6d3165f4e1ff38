"""What two given ways of playing come to, found by following every game forwards from the start.

The chance of being in each position flows along the move chosen there, to the positions after it. Only those
that are reached are visited, which makes this far quicker than solving.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import SCAVENGE, DuelState
from designlab.die_race.solvers.duel import Moves, duel_game, solve_duel
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.leads import Chances, Lead, Leads, leads_of
from designlab.model import progress
from designlab.model.cache import Store

Policy = Callable[[DuelState, Lead], int | Moves]
"""The move for each of these leads, or one move for them all."""


def play_out(leads: Leads, policies: Sequence[Policy], starts: Sequence[float] = (1, 0)) -> Finish:
    """How games between two players end. `starts` is each one's chance to go first."""
    game, forwards = leads.game, _ForwardPass(leads, policies)
    state, lead = game.opening
    for player, chance in enumerate(starts):
        forwards.add(player, state, chance * (np.arange(len(leads.of(game.fuel))) == leads.row(game.fuel, lead)))
    for fuel_left in range(game.fuel, -1, -1):
        progress.report(1 - fuel_left / (game.fuel + 1), "Following every game")
        for drawn in range(game.ending_bomb):
            for held in range(game.fuel - fuel_left, -1, -1):
                forwards.play(fuel_left, drawn, held)
    return Finish(game, forwards.finish, forwards.turns)


FINISHES: Store[Finish] = Store("perfect finish", keep=16)
CHANCES: Store[float] = Store("matchup", keep=256)


def perfect_finish(rules: Rules) -> Finish:
    """How games end when both players are perfect."""
    game = duel_game(rules)
    return FINISHES.get((game,), lambda: play_out(leads_of(game), [solve_duel(rules).policy] * 2))


def against_perfect(rules: Rules, policy: Policy) -> float:
    """The chance to beat perfect play, going first in half of the games. The policy's `repr` is its cache key.

    Perfect play does not adapt: it makes the moves that are best against a perfect rival.
    """
    game = duel_game(rules)

    def follow() -> float:
        policies = policy, solve_duel(rules).policy
        return play_out(leads_of(game), policies, starts=(0.5, 0.5)).wins(game.tie_break)[0]

    return CHANCES.get((game, repr(policy)), follow)


class _ForwardPass:
    """Carries the chances of a duel forwards: from the positions that are `waiting` for a move to the `finish`."""

    def __init__(self, leads: Leads, policies: Sequence[Policy]) -> None:
        self.leads, self.game, self.policies = leads, leads.game, policies
        self.waiting = defaultdict[tuple[int, int, int], dict[tuple[int, DuelState], Chances]](dict)
        """By (fuel left, bombs drawn, fuel in both piles), and then by (the player to move, their position)."""
        self.finish = Finish.no_chances(self.game, players=2)
        self.turns = 1.0

    def add(self, player: int, state: DuelState, chances: Chances) -> None:
        """Add to the chances, by lead, that this player is to move in this position."""
        block = self.waiting[state.fuel_left, state.bombs_drawn, state.pile + state.rival_pile]
        block[player, state] = block[player, state] + chances if (player, state) in block else chances

    def play(self, fuel_left: int, drawn: int, held: int) -> None:
        """Make the move in every waiting position with this deck and this much fuel in the two piles."""
        live, bomb = fuel_left + held, self.game.bomb_chance(fuel_left, drawn)
        lead = self.leads.of(live)
        bombed: dict[tuple[int, int], Chances] = {}
        for (player, state), chances in self.waiting.pop((fuel_left, drawn, held), {}).items():
            _, _, pile, rival_pile, actions = state
            for move, part in _by_move(self.policies[player](state, lead), chances):
                if move != SCAVENGE:
                    moved = self.leads.carry(part, live, live - move, move)
                    self._end_action(player, DuelState(fuel_left, drawn, pile - move, rival_pile, actions), moved)
                    continue
                earlier = bombed.get((player, actions))
                bombed[player, actions] = part * bomb if earlier is None else earlier + part * bomb
                if fuel_left:
                    with_fuel = DuelState(fuel_left - 1, drawn, pile + 1, rival_pile, actions)
                    self._end_action(player, with_fuel, part * (1 - bomb))
        for (player, actions), chances in bombed.items():
            after_bomb = DuelState(fuel_left, drawn + 1, 0, 0, actions)
            self._explode(player, after_bomb, self.leads.carry(chances, live, fuel_left))

    def _explode(self, player: int, state: DuelState, chances: Chances) -> None:
        """Follow the games in which this player has just drawn a bomb. The ending bomb settles them by the lead."""
        if state.bombs_drawn < self.game.ending_bomb:
            self._end_action(player, state, chances, bombed=True)
            return
        level, finish = len(chances) // 2, self.finish[player, :, state.fuel_left]
        finish[1 << player] += chances[level + 1 :].sum()
        finish[1 << (1 - player)] += chances[:level].sum()
        finish[0b11] += chances[level]

    def _end_action(self, player: int, state: DuelState, chances: Chances, *, bombed: bool = False) -> None:
        """Count the action. If that ends the turn, the rival is to move, and sees each lead reversed."""
        state, passes = self.game.after_action(state, bombed=bombed)
        if passes:
            self.turns += chances.sum()
            player, chances = 1 - player, chances[::-1]
        self.add(player, state, chances)


def _by_move(moves: int | Moves, chances: Chances) -> Iterator[tuple[int, Chances]]:
    """(move, the chances at the leads where it is made), for each move that is made in some game."""
    if isinstance(moves, int):
        yield moves, chances
        return
    made = np.bincount(moves, chances).nonzero()[0].tolist()
    for move in made:
        yield move, chances if len(made) == 1 else chances * (moves == move)
