"""How games end, before any tie-breaker, and what each tie rule makes of that."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from designlab.die_race.solvers.basic import HABITS, BasicGame
from designlab.die_race.solvers.leads import Chances
from designlab.errors import InputError, NotCovered
from designlab.play.game import rivals_of
from designlab.words import listing


@dataclass(frozen=True, eq=False)
class Finish:
    """How games end. `chances[drawer, leaders, fuel_left]` is by the ending bomb's drawer and the furthest seats.

    `leaders` is a set of seats, with bit n for seat n.
    """

    game: BasicGame
    chances: Chances
    turns: float
    """On average."""

    @staticmethod
    def no_chances(game: BasicGame, players: int) -> Chances:
        """An array of `chances` in which no game has ended yet."""
        return np.zeros((players, 2**players, game.fuel + 1))

    @property
    def tie(self) -> float:
        """The chance of a tie for first."""
        return float(sum(chances.sum() for _, _, chances in self._ties()))

    @property
    def final_bomb(self) -> tuple[float, ...]:
        """The chance to draw the ending bomb, by seat."""
        return tuple(self.chances.sum(axis=(1, 2)).tolist())

    @property
    def outsider(self) -> float:
        """The chance of a tie that leaves out the ending bomb's drawer, whom the written rule then crowns."""
        return float(sum(chances.sum() for drawer, tied, chances in self._ties() if drawer not in tied))

    @property
    def extra_draws(self) -> float:
        """The average number of cards that tied players draw to find the next bomb; 0 if there are no ties."""
        draws = self._next_bomb_draws @ np.arange(1, self.game.fuel + 2)
        return float(sum(chances @ draws for _, _, chances in self._ties()) / self.tie) if self.tie else 0.0

    def wins(self, tie_break: str) -> tuple[float, ...]:
        """Each seat's chance to win under this tie rule. A shared win is split."""
        wins = [self.chances[:, 1 << seat].sum() for seat in range(len(self.chances))]
        for _, winner, chance in self._ties_broken_by(tie_break):
            wins[winner] += chance
        return tuple(float(chance) for chance in wins)

    def changes_hands(self, tie_break: str) -> float:
        """The part of all wins that this rule gives to someone other than the written rule's winner."""
        return float(sum(chance for drawer, winner, chance in self._ties_broken_by(tie_break) if winner != drawer))

    def _ties(self) -> Iterator[tuple[int, list[int], Chances]]:
        """Each kind of tie, as (drawer, the tied in the order in which they would draw, chances by fuel left)."""
        for drawer, by_leaders in enumerate(self.chances):
            order = (*rivals_of(drawer, len(self.chances)), drawer)
            for leaders, chances in enumerate(by_leaders):
                if leaders.bit_count() > 1:
                    yield drawer, [seat for seat in order if leaders >> seat & 1], chances

    def _ties_broken_by(self, tie_break: str) -> Iterator[tuple[int, int, float]]:
        """How a tie rule settles the tied games, as (drawer, winner, chance)."""
        if tie_break not in (known := HABITS["tie_break"] or ()):
            raise NotCovered(f"This solver covers the tie rules {listing(known)}, not {tie_break!r}.")
        for drawer, tied, chances in self._ties():
            if tie_break == "final_bomb" or (tie_break == "tied_drawer" and drawer in tied):
                yield drawer, drawer, chances.sum()
            elif tie_break == "later_seat":
                yield drawer, max(tied), chances.sum()
            elif tie_break == "next_bomb":
                by_draw = chances @ self._next_bomb_draws
                yield from ((drawer, seat, by_draw[place :: len(tied)].sum()) for place, seat in enumerate(tied))
            else:
                yield from ((drawer, seat, chances.sum() / len(tied)) for seat in tied)

    @cached_property
    def _next_bomb_draws(self) -> Chances:
        """By the fuel left, the chance that a tie-breaking bomb is the first card drawn, the second, and so on."""
        if self.game.bombs == self.game.ending_bomb:
            raise InputError("Drawing for the next bomb needs a spare bomb, but the game ends on the last one.")
        fuel = self.game.fuel
        return np.array([self.game.next_bomb_draws(left) + [0] * (fuel - left) for left in range(fuel + 1)])
