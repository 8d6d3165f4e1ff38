"""Whole games of Production between bots, played by the compiled engine."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from designlab.play.game import illegal
from designlab.play.match import Event, Match
from designlab.play.playout import streams
from designlab.play.trials import Block
from designlab.production.bots.loop import play_games
from designlab.production.bots.policy import BY_HOST
from designlab.production.bots.tycoon import as_records
from designlab.production.engine import state as s
from designlab.production.engine.game import Positions
from designlab.production.engine.measures import common_measures, own_measures


class ProductionMatch(Match):
    """Plans and the random bot play in compiled code. For a designer's own bot, the engine calls back to Python."""

    @property
    def is_compiled(self) -> bool:  # type: ignore[override]
        return all(as_records(bot)["plays"][0] != BY_HOST for bot in self.bots)

    def play(self, seeds: range) -> Block:
        games = self._played(seeds)
        columns = common_measures(self.rules, games) | own_measures(self.rules, games)
        return Block(seeds, {name: column.astype(float) for name, column in columns.items()})

    def events(self, block: Block) -> Iterator[list[Event]]:
        """An event for each action, from playing the games again."""
        for seed in block.seeds:
            self._played(range(seed, seed + 1), events := list[Event]())
            yield events

    def _played(self, seeds: range, events: list[Event] | None = None) -> Any:
        """The finished games of these seeds. Each action is added to any `events`, with the scores that it led to."""
        positions, players = Positions(self.rules, s.new_games(self.rules, len(seeds))), self.rules.players
        positions.is_narrated[:] = events is not None
        rngs = [] if self.is_compiled else [streams(seed)[1] for seed in seeds]

        def host(asked: int, number: int, choice: int, _: int) -> int | None:
            if asked == s.DECIDES:
                seat, actions = positions.seat.item(number), positions.actions(number)
                action = self.bots[seat](positions.view(number, seat), legal := tuple(actions), rngs[number])
                if action not in legal:
                    raise illegal(action, legal)
                return actions[action]
            if asked == s.CHOSE and events is not None:
                action = next(action for action, code in positions.actions(number).items() if code == choice)
                events.append({"turn": positions.turns.item(), "seat": positions.seat.item(), "event": action.verb})
                events[-1]["action"] = str(action)
            if events:
                events[-1] |= {f"score_{seat}": positions.scores.item(0, seat) for seat in range(players)}
            return None

        mixes, seating = np.stack([as_records(bot) for bot in self.bots]), np.tile(range(players), (len(seeds), 1))
        play_games(host, positions.games, seeds.start, mixes, seating)
        return positions.games
