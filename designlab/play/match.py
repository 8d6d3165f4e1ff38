"""Whole games between bots, as trials, and what is measured of every game."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from operator import ne
from random import Random
from typing import Any

import numpy as np

from designlab.errors import InputError
from designlab.model import cache
from designlab.play.game import Bot, Box, Game, LuckMeter, Measures, is_comeback, win_shares
from designlab.play.playout import Moves, Playout, one_thread, play_together, ready, replay, streams
from designlab.play.simulation import MAX_GAMES, MAX_SEED
from designlab.play.tally import LuckFree, OfGame, score_of, win_of
from designlab.play.trials import Block, Columns, Play, Query, Results, as_columns

PILOT_SEEDS = range((MAX_SEED + 1) * MAX_GAMES, (MAX_SEED + 1) * MAX_GAMES + 32)
"""Games that no run can reach. They decide whether taking the luck out pays, so that choice cannot bias a run."""
LUCK_DECIMALS = 4
"""Luck is rounded, so that a tally of it stays small however many games it has."""


def design_measures(game: Game) -> Measures:
    """The measures that every finished game has: those of `OfGame`, and each seat's win and score.

    Where a game's own `measures` has one of these too, its own is taken.
    """
    final = game.standings[-1]
    best, second = sorted(final, reverse=True)[:2]
    leaders = [scores.index(top) for scores in game.standings if scores.count(top := max(scores)) == 1]
    measures: Measures = {
        OfGame.TIE: best == second,
        OfGame.TURNS: game.turns,
        OfGame.STALLED: game.stalled,
        OfGame.MARGIN: best - second,
        OfGame.LEAD_CHANGES: sum(map(ne, leaders, leaders[1:])),
        OfGame.COMEBACK: is_comeback(game.standings, game.winners()),
    }
    for seat, share in enumerate(win_shares(game)):
        measures[win_of(seat)], measures[score_of(seat)] = share, final[seat]
    return measures


@dataclass
class Match(Play):
    """One game for each seed between these bots, in seat order.

    With a `luck` meter, each seat's wins are also given with the game's luck taken out, unless some pilot games show
    that this would not narrow the intervals.
    """

    start: Callable[[Any, Random], Game]
    rules: Any
    bots: Sequence[Bot]
    luck: LuckMeter | None = None

    def __post_init__(self) -> None:
        if len(self.bots) != self.rules.players:
            raise InputError(f"The rules are for {self.rules.players} players, but {len(self.bots)} bots came.")
        if not all(callable(bot) for bot in self.bots):
            raise InputError("A bot must be a function of (view, actions, rng) that returns one of the actions.")
        self.bots = tuple(ready(bot, self.rules) for bot in self.bots)
        if self.luck and not cache.remembered(("luck pays", self), self._luck_pays):
            self.luck = None

    def __call__(self, seed: int) -> Results:
        """The measures of the game with this seed."""
        return {name: column.item() for name, column in self.play(range(seed, seed + 1)).columns.items()}

    def play(self, seeds: range) -> Block:
        start = self.luck.start if self.luck else self.start
        playouts = [Playout(start(self.rules, chance), self.bots, choices) for chance, choices in map(streams, seeds)]
        play_together(playouts)
        games = [playout.game for playout in playouts]
        columns = as_columns([design_measures(game) | game.measures() for game in games])
        if self.luck:
            with one_thread():
                by_seat = self.luck.measure(games).round(LUCK_DECIMALS).T
            columns |= {LuckFree(win_of(seat)): columns[win_of(seat)] - luck for seat, luck in enumerate(by_seat)}
        return Block(seeds, columns, [playout.moves for playout in playouts])

    def replayed(self, seed: int, moves: Moves) -> tuple[Any, Iterator[Any]]:
        """A kept game back at its start, and its actions, each of which is made as the next is asked for."""
        game = self.start(self.rules, streams(seed)[0])
        return game, replay(game, moves)

    def decisions(self, block: Block) -> Iterator[list[tuple[Any, Any]]]:
        """For each game of one of its blocks, the (view, action chosen) of every decision that had a choice."""
        for game, actions in map(self.replayed, block.seeds, block.moves):
            yield [(game.view(game.current_player), action) for action in actions if len(game.legal_actions()) > 1]

    def _luck_pays(self) -> bool:
        block, wins = self.play(PILOT_SEEDS), [win_of(seat) for seat in range(self.rules.players)]
        return bool(sum(block.luck_free(win).var() - block.columns[win].var() for win in wins) < 0)


def mirror_match(box: Box, rules: Any, bot: Bot) -> Match:
    """The `Match` with the same bot in every seat."""
    return Match(box.start, rules, (bot,) * rules.players, box.luck)


class Challenge(Query):
    """One bot against a table of another. It takes each seat in turn, on the same shuffle.

    "win" and "score" are its averages over the seats, so a bot as good as its rivals wins 1 / players.
    """

    def __init__(
        self, start: Callable[[Any, Random], Game], rules: Any, bot: Bot, rival: Bot, luck: LuckMeter | None = None
    ) -> None:
        seats = range(rules.players)
        self.matches = [Match(start, rules, [bot if seat == mine else rival for seat in seats], luck) for mine in seats]

    def sources(self) -> Sequence[Match]:
        return self.matches

    def measure(self, blocks: Sequence[Block]) -> Columns:
        def averaged(column: Callable[[int, Block], Any]) -> Any:
            return np.mean([column(seat, block) for seat, block in enumerate(blocks)], axis=0)

        columns: Columns = {
            "win": averaged(lambda seat, block: block.columns[win_of(seat)]),
            "score": averaged(lambda seat, block: block.columns[score_of(seat)]),
            OfGame.STALLED: averaged(lambda _, block: block.columns[OfGame.STALLED]),
        }
        if any(match.luck for match in self.matches):
            columns[LuckFree("win")] = averaged(lambda seat, block: block.luck_free(win_of(seat))).round(LUCK_DECIMALS)
        return columns
