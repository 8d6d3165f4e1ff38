"""The leads that a duel has to tell apart, and how a sprint moves between them."""

from functools import lru_cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from designlab.die_race.solvers.basic import BasicGame
from designlab.errors import TooLarge
from designlab.odds import Distribution

MAX_POSITIONS = 250_000_000
MAX_BLOCKS = 100_000
MAX_MATRIX_ENTRIES = 12_000_000
MAX_STEPS = 25_000_000_000

Chances = NDArray[np.float64]
Lead = NDArray[np.int64]
"""Some leads, in ascending order: how far the player to move is ahead of their rival."""


class Leads:
    """The range of leads that a duel must tell apart, which depends on the `live` fuel: that in the deck and piles.

    It runs from -widest[live] to +widest[live]. A lead cannot be more than the fuel that has gone could have scored,
    with any head start. And once it is more than the live fuel could score, the game is decided: all such leads count
    as the smallest of them. Neither cut loses anything. A duel that is past the limit raises `TooLarge`.
    """

    def __init__(self, game: BasicGame) -> None:
        self.game = game
        self.sprints = [Distribution.from_weights({0: 1})]
        self.reach = [0] * (game.fuel + 1)
        """The furthest that so much fuel can go, in any number of sprints."""
        self._matrices: dict[tuple[int, int, int], Any] = {}
        self._transposed: dict[tuple[int, int, int], Any] = {}
        self._set_sizes()
        for dice in range(1, game.most_dice + 1):  # smallest first, so that too large is refused at once
            self.sprints.append(game.sprint(dice))
            for fuel in range(dice, game.fuel + 1):
                self.reach[fuel] = max(self.reach[fuel], self.reach[fuel - dice] + self.sprints[dice].outcomes[-1])
            self._set_sizes()

    def of(self, live: int) -> Lead:
        """The leads that matter while so much fuel is live."""
        return np.arange(-self.widest[live], self.widest[live] + 1)

    def row(self, live: int, lead: int) -> int:
        """The place of a lead among those that matter while so much fuel is live."""
        return max(-self.widest[live], min(lead, self.widest[live])) + self.widest[live]

    def transition(self, live: int, live_after: int, dice: int = 0) -> Any:
        """A sparse matrix of the chance that a sprint turns each lead (a row) into each lead after it."""
        from scipy.sparse import csr_array

        if (live, live_after, dice) not in self._matrices:
            sprint, edge = self.sprints[dice], self.widest[live_after]
            after = np.clip(self.of(live)[:, None] + sprint.outcomes, -edge, edge) + edge
            chances = np.tile([weight / sprint.total for weight in sprint.weights], len(after))
            starts = np.arange(0, after.size + 1, after.shape[1], dtype=np.int32)
            matrix = csr_array((chances, after.ravel().astype(np.int32), starts), shape=(len(after), 2 * edge + 1))
            matrix.sum_duplicates()
            self._matrices[live, live_after, dice] = matrix
        return self._matrices[live, live_after, dice]

    def carry(self, chances: Chances, live: int, live_after: int, dice: int = 0) -> Chances:
        """The chance of each lead after a sprint, from the chance of each before it."""
        key = live, live_after, dice
        if key not in self._transposed:
            self._transposed[key] = self.transition(*key).T
        carried: Chances = self._transposed[key] @ chances
        return carried

    def _set_sizes(self) -> None:
        """Set `widest` and `positions` from the sprints known so far, and raise `TooLarge` if they pass a limit."""
        game = self.game
        head = abs(game.opening[1])
        self.widest = [min(self.reach[game.fuel - live] + head, self.reach[live] + 1) for live in range(game.fuel + 1)]
        widths = [2 * widest + 1 for widest in self.widest]
        tables = sum(width * comb(live + 2, 2) for live, width in enumerate(widths))
        self.positions = tables * game.ending_bomb * len(game.ticks)
        outcomes = sum(len(sprint.outcomes) for sprint in self.sprints)
        if (
            self.positions > MAX_POSITIONS
            or self.positions * outcomes > MAX_STEPS
            or comb(game.fuel + 2, 2) * game.ending_bomb > MAX_BLOCKS
            or sum(widths) * outcomes > MAX_MATRIX_ENTRIES
        ):
            raise TooLarge(
                f"This duel is past the solver's limit, which is {MAX_POSITIONS:,} positions (about 60 fuel cards "
                "under the written rules), or fewer where sprints have many different results. Use less fuel, "
                "fewer dice in a sprint, smaller scores or an earlier ending bomb, or simulate."
            )


@lru_cache(maxsize=2)
def leads_of(game: BasicGame) -> Leads:
    """The `Leads` of a game. Its matrices are kept for the next pass over the same game."""
    return Leads(game)
