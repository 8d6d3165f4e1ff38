"""A game at the table, between people and bots, with undo."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from designlab.model import progress
from designlab.play.adviser import Advice
from designlab.play.box import Box
from designlab.play.game import Bot, Game
from designlab.play.playout import streams


@dataclass(frozen=True)
class Table:
    """A game at the play table. `seats` has a bot or, for a person, None; the seed and their moves fix the rest."""

    box: Box
    rules: Any
    seats: Sequence[Bot | None]
    seed: int
    moves: tuple[Any, ...] = ()

    @cached_property
    def game(self) -> Game:
        """The game, replayed from the start up to a person's next decision or the end."""
        chance, rng = streams(self.seed)
        game, moves = self.box.start(self.rules, chance), list(reversed(self.moves))
        game.log = []
        while not game.is_terminal() and ((bot := self.seats[game.current_player]) or moves):
            game.apply(bot(game.view(game.current_player), game.legal_actions(), rng) if bot else moves.pop())
        return game

    def after(self, action: Any) -> Self:
        return replace(self, moves=(*self.moves, action))

    def undone(self) -> Self:
        """The table without the last move that a person made."""
        return replace(self, moves=self.moves[:-1])

    def choices(self) -> list[tuple[Any, str]]:
        """Each legal action, with its odds in words."""
        if self.game.is_terminal():
            return []
        view = self.game.view(self.game.current_player)
        return [(action, self.box.odds(view, action)) for action in self.game.legal_actions()]

    def advice(self) -> Advice | None:
        """The coach's advice on the decision at hand, if there is a decision and the game has a coach."""
        return self.box.coach(self.game) if self.box.coach and len(self.game.legal_actions()) > 1 else None

    def mistakes(self) -> list[tuple[Game, Any, Advice]]:
        """(position, move, advice) for each move by a person that was clearly not the best, costliest first."""
        earlier = [replace(self, moves=self.moves[:made]) for made in range(len(self.moves))]
        advised = zip(earlier, self.moves, progress.each(Table.advice, earlier, "Reviewing the game"), strict=True)
        found = [
            (table.game, move, advice) for table, move, advice in advised if advice and advice.is_clearly_worse(move)
        ]
        return sorted(found, key=lambda mistake: -mistake[2].cost[mistake[1]])
