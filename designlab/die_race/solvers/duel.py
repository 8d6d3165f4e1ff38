"""Two players who both play to win, solved by backward induction.

A position is seen from the mover's side, and its value is the mover's chance to win:

    value = max(scavenge, sprint with 1, ..., sprint with min(pile, max_dice))
    scavenge = P(fuel) * after(fuel_left - 1, pile + 1) + P(bomb) * after(bombs_drawn + 1, no piles)
    sprint with n = sum over distances d of  P(n dice go d) * after(pile - n, lead + d)

`after` is the value with one action fewer or, after the turn's last action, 1 - the rival's value with the
piles swapped and the lead reversed. The ending bomb gives 1 when ahead, 0 when behind and the tie rule's
chance when level.

Positions with the same `fuel_left` and the same fuel `held` in both piles together share their `Leads`, and
are solved at once as a block: an array indexed by [lead, pile, bombs_drawn, tick - 1].
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import SCAVENGE, BasicGame, DuelState
from designlab.die_race.solvers.leads import Chances, Lead, Leads, leads_of
from designlab.errors import InputError, NotCovered
from designlab.model import Method, progress
from designlab.model.cache import Store
from designlab.play.solver import AS_GOOD

Moves = NDArray[np.uint8]
BY_THE_DUEL_SOLVER = Method.solved("the chance to win, by the duel solver")


@dataclass(frozen=True, eq=False)
class Duel:
    """The solved basic game for two. Of equally good moves, it takes the one that spends least."""

    game: BasicGame
    first_player_wins: float
    positions: int
    """How many were solved."""
    moves: list[list[Moves]] = field(repr=False)
    """By [fuel_left][held][pile, bombs_drawn, actions_left - 1, lead], with a lead of 0 in the middle."""

    def best_move(
        self,
        *,
        fuel_left: int,
        bombs_drawn: int,
        pile: int,
        rival_pile: int,
        lead: int,
        actions_left: int,
        turn: int = 0,
    ) -> int:
        """The fuel to sprint with, or 0 to scavenge. `lead` is below 0 when behind; `turn` matters only if it is 1."""
        try:
            if min(fuel_left, bombs_drawn, pile, rival_pile, actions_left - 1) < 0:
                raise IndexError
            block = self.moves[fuel_left][pile + rival_pile]
            edge = block.shape[-1] // 2
            return block.item(
                pile, bombs_drawn, self.game.tick(actions_left, turn) - 1, max(-edge, min(lead, edge)) + edge
            )
        except (IndexError, TypeError):
            raise InputError(
                f"No game under these rules has {fuel_left=}, {bombs_drawn=}, {pile=}, {rival_pile=}, {lead=} "
                f"and {actions_left=}."
            ) from None

    def policy(self, state: DuelState, lead: Lead) -> Moves:
        """Its move at each of the leads that matter in a position."""
        block = self.moves[state.fuel_left][state.pile + state.rival_pile]
        by_lead: Moves = block[state.pile, state.bombs_drawn, state.actions_left - 1]
        return by_lead


DUELS: Store[Duel] = Store("duel", keep=3)


def solve_duel(rules: Rules) -> Duel:
    """Solve the basic game for two players who each maximise their chance to win.

    >>> round(solve_duel(Rules.basic(fuel=10)).first_player_wins, 9)
    0.611178663
    """
    game = duel_game(rules)
    return DUELS.get((game,), lambda: _solve(leads_of(game)))


def duel_game(rules: Rules) -> BasicGame:
    """The basic game of these rules. It raises `NotCovered` unless the duel solver covers them."""
    game = BasicGame.of(rules)
    if rules.players != 2:
        raise NotCovered(
            f"The duel is solved for 2 players, not {rules.players}. Use rules.with_changes(players=2); "
            "race_odds and simulate cover more players."
        )
    return game


def _drawer_wins_tie(game: BasicGame, fuel_left: int) -> float:
    """The chance that a level game goes to whoever drew the ending bomb."""
    if game.tie_break == "next_bomb":
        return sum(game.next_bomb_draws(fuel_left)[1::2])  # the rival draws first
    return 0.5 if game.tie_break == "shared" else 1.0


class Layer:
    """The solved positions that have `fuel_left` in the deck. Making one solves them.

    `below` is the `after` of the layer with one fuel less, which is where drawing a fuel card leads.
    """

    def __init__(self, leads: Leads, fuel_left: int, below: list[Chances]) -> None:
        self.leads, self.game, self.fuel_left, self.below = leads, leads.game, fuel_left, below
        self.after: list[Chances] = []
        """By the fuel in both piles, a block of the mover's chances once their action is done but not yet counted."""
        self.moves: list[Moves] = []
        self._bomb_chance = np.array([[self.game.bomb_chance(fuel_left, b)] for b in range(self.game.ending_bomb)])
        self.after_a_bomb = self._after_a_bomb()
        for held in range(self.game.fuel - fuel_left + 1):
            self._solve_block(held)

    def scavenge(self, held: int) -> Chances:
        """The chances to win of a mover who scavenges, for every position with `held` fuel in the two piles."""
        bomb = self.leads.transition(self.fuel_left + held, self.fuel_left)
        block = np.repeat(_times(bomb, self.after_a_bomb * self._bomb_chance)[:, None], held + 1, axis=1)
        if self.fuel_left:
            fuel = np.broadcast_to(1 - self._bomb_chance, block.shape[1:]).copy()  # whole rows multiply faster
            block += self.below[held + 1][:, 1:] * fuel
        return block

    def sprint(self, held: int, dice: int) -> Chances:
        """The chances to win of a mover who sprints with `dice`, for those positions where their pile can pay."""
        live = self.fuel_left + held
        return _times(self.leads.transition(live, live - dice, dice), self.after[held - dice])

    def options(self, state: DuelState, lead: int) -> dict[int, float]:
        """The mover's chance to win, for each legal move."""
        held, rest = state.pile + state.rival_pile, (state.bombs_drawn, state.actions_left - 1)
        row = self.leads.row(state.fuel_left + held, lead)
        moves = {SCAVENGE: self.scavenge(held).item(row, state.pile, *rest)}
        for dice in range(1, min(state.pile, self.game.max_dice) + 1):
            moves[dice] = self.sprint(held, dice).item(row, state.pile - dice, *rest)
        return moves

    def _solve_block(self, held: int) -> None:
        """Solve the block with `held` fuel in the two piles, and add it to `after` and `moves`."""
        best = self.scavenge(held)
        moves = np.full(best.shape, SCAVENGE, np.uint8)
        sprint = np.zeros_like(best)  # whole blocks compare faster; a smaller pile keeps a sprint already counted
        to_beat = np.empty_like(best)
        for dice in range(1, min(held, self.game.max_dice) + 1):
            sprint[:, dice:] = self.sprint(held, dice)
            is_better = sprint > np.add(best, AS_GOOD, out=to_beat)
            np.maximum(moves, is_better.view(np.uint8) * np.uint8(dice), out=moves)
            np.maximum(best, sprint, out=best)
        self.after.append(_after_an_action(self.game, best))
        self.moves.append(np.moveaxis(moves, 0, -1).copy())

    def _after_a_bomb(self) -> Chances:
        """The chances of a mover who draws a bomb, by [lead, bombs drawn before it, actions_left - 1].

        A bomb empties the piles, so the only next move is to scavenge, perhaps into the next bomb.
        """
        game, lead = self.game, self.leads.of(self.fuel_left)
        chances = np.empty((len(lead), 1, game.ending_bomb, len(game.ticks)))
        chances[:, 0, -1] = np.where(lead == 0, _drawer_wins_tie(game, self.fuel_left), lead > 0)[:, None]
        for drawn in range(game.ending_bomb - 1, 0, -1):
            bomb = self._bomb_chance[drawn]
            fuel = self.below[1][:, 1:, drawn] if self.fuel_left else 0
            chances[:, :, drawn - 1] = _after_an_action(game, bomb * chances[:, :, drawn] + (1 - bomb) * fuel, True)
        return chances[:, 0]


def layers(leads: Leads, up_to: int) -> Iterator[Layer]:
    """The layers from an empty deck up to this much fuel left. Each needs only the one before it."""
    below: list[Chances] = []
    for fuel_left in range(up_to + 1):
        progress.report(1 - (1 - fuel_left / (up_to + 1)) ** 3, "Solving the duel")
        layer = Layer(leads, fuel_left, below)
        below = layer.after
        yield layer


def _solve(leads: Leads) -> Duel:
    """Solve every layer, and keep only the moves."""
    moves, (state, lead) = [], leads.game.opening
    for layer in layers(leads, state.fuel_left):
        moves.append(layer.moves)
    return Duel(leads.game, max(layer.options(state, lead).values()), leads.positions, moves)


def _after_an_action(game: BasicGame, values: Chances, bombed: bool = False) -> Chances:
    """From a block of chances with a move to make, the chances of the player whose action has just led there."""
    after = np.roll(values, 1)  # one tick on; where the turn passes to the rival instead, that is replaced
    for tick in range(len(game.ticks)):
        state, passes = game.after_action(DuelState(0, 0, 0, 0, tick + 1), bombed=bombed)
        if passes:
            after[..., tick] = 1 - values[::-1, ::-1, ..., state.actions_left - 1]
    return after


def _times(transition: Any, block: Chances) -> Chances:
    """Multiply a block by a matrix from `Leads.transition`, along its axis of leads."""
    moved: Chances = transition @ block.reshape(len(block), -1)
    return moved.reshape(-1, *block.shape[1:])
