"""A game at the table, between people and bots, with undo."""

from collections.abc import Sequence
from typing import Any

from designlab.play.game import Bot, Box
from designlab.play.match import streams


class Table:
    """`seats` holds a bot, or None for a person. The seed and the people's moves determine everything."""

    def __init__(self, box: Box, rules: Any, seats: Sequence[Bot | None], seed: int) -> None:
        self.box, self.rules, self.seats, self.seed = box, rules, tuple(seats), seed
        self.moves: list[Any] = []
        self._replay()

    def play(self, action: Any) -> None:
        """Make the current person's move, and let the bots answer."""
        self.game.apply(action)
        self.moves.append(action)
        self._let_bots_play()

    def undo(self) -> None:
        """Take back the last move that a person made."""
        del self.moves[-1:]
        self._replay()

    def choices(self) -> list[tuple[Any, str]]:
        """Each legal action, with its odds in words."""
        if self.game.is_terminal():
            return []
        view = self.game.view(self.game.current_player)
        return [(action, self.box.odds(view, action)) for action in self.game.legal_actions()]

    def _replay(self) -> None:
        chance, self._rng = streams(self.seed)
        self.game = self.box.start(self.rules, chance)
        self.game.log = []
        self._let_bots_play()
        for action in self.moves:
            self.game.apply(action)
            self._let_bots_play()

    def _let_bots_play(self) -> None:
        game = self.game
        while not game.is_terminal() and (bot := self.seats[game.current_player]):
            game.apply(bot(game.view(game.current_player), game.legal_actions(), self._rng))
