"""Whole games between bots, as trials, and what is measured of every game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import ne
from random import Random
from typing import Any

import numpy as np

from designlab.errors import InputError
from designlab.play.game import Bot, Game, Measures, event_row, ready, win_shares
from designlab.play.playout import play_out, replay, streams
from designlab.play.tally import OfGame, score_of, win_of
from designlab.play.trials import Block, Columns, Play, Query, as_columns

Event = dict[str, Any]
"""Something that happened in a game, as a row of a table: an `event_row`, with any columns of the game's own."""


def design_measures(game: Game) -> Measures:
    """The measures that every finished game has: those of `OfGame`, and each seat's win and score."""
    final, halfway = game.standings[-1], game.standings[len(game.standings) // 2]
    best, second = sorted(final, reverse=True)[:2]
    leaders = [scores.index(top) for scores in game.standings if scores.count(top := max(scores)) == 1]
    measures: Measures = {
        OfGame.TIE: best == second,
        OfGame.TURNS: game.turns,
        OfGame.STALLED: game.stalled,
        OfGame.MARGIN: best - second,
        OfGame.LEAD_CHANGES: sum(map(ne, leaders, leaders[1:])),
        OfGame.COMEBACK: max(halfway) not in [halfway[seat] for seat in game.winners()],
    }
    for seat, share in enumerate(win_shares(game)):
        measures[win_of(seat)], measures[score_of(seat)] = share, final[seat]
    return measures


@dataclass
class Match(Play):
    """One game for each seed between these bots, in seat order.

    This plays them in Python. A compiled game has a subclass, with a `play` and `events` of its own.
    """

    start: Callable[[Any, Random], Game]
    rules: Any
    bots: Sequence[Bot]

    def __post_init__(self) -> None:
        if len(self.bots) != self.rules.players:
            raise InputError(f"The rules are for {self.rules.players} players, but {len(self.bots)} bots came.")
        if any(isinstance(bot, type) for bot in self.bots):
            raise InputError("Give bots, not their classes: SprintAt(3), not SprintAt.")
        if not all(callable(bot) for bot in self.bots):
            raise InputError("A bot must be a function of (view, actions, rng) that returns one of the actions.")
        self.bots = tuple(ready(bot, self.rules) for bot in self.bots)

    def play(self, seeds: range) -> Block:
        measures, moves = [], []
        for chance, choices in map(streams, seeds):
            game = self.start(self.rules, chance)
            moves.append(play_out(game, self.bots, choices))
            measures.append(design_measures(game) | game.measures())
        return Block(seeds, as_columns(measures), moves)

    def events(self, block: Block) -> Iterator[list[Event]]:
        """The events of each game of one of its blocks: one for each action, which is a tuple led by its kind."""
        for seed, moves in zip(block.seeds, block.moves, strict=True):
            game, events = self.start(self.rules, streams(seed)[0]), list[Event]()
            for action in replay(game, moves):
                events[-1:] = [event_row(game, 0, "") | last for last in events[-1:]]  # with the scores that it led to
                events.append({"turn": game.turns, "seat": game.current_player, "event": action[0]})
                events[-1]["action"] = str(action)
            yield events[:-1] + [event_row(game, 0, "") | last for last in events[-1:]]


class Challenge(Query):
    """One bot against a table of another. It takes each seat in turn, on the same shuffle.

    "win" and "score" are its averages over the seats, so a bot as good as its rivals wins 1 / players.
    """

    def __init__(self, match: Callable[[Any, Sequence[Bot]], Match], rules: Any, bot: Bot, rival: Bot) -> None:
        seats = range(rules.players)
        self.matches = [match(rules, [bot if seat == mine else rival for seat in seats]) for mine in seats]

    def sources(self) -> Sequence[Match]:
        return self.matches

    def measure(self, blocks: Sequence[Block]) -> Columns:
        def averaged(measure: Callable[[int], str]) -> Any:
            return np.mean([block.columns[measure(seat)] for seat, block in enumerate(blocks)], axis=0)

        return {"win": averaged(win_of), "score": averaged(score_of), OfGame.STALLED: averaged(lambda _: "stalled")}
