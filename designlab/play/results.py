"""What `simulate` gives: the main estimates, and the games themselves as tables."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np

from designlab.errors import InputError, expect
from designlab.model import Estimate
from designlab.play.box import Box
from designlab.play.game import Bot
from designlab.play.match import Match
from designlab.play.simulation import KEPT_GAMES, blocks
from designlab.play.tally import OfGame, Tally, score_of, win_of
from designlab.play.trials import Block
from designlab.words import name_of, number, percent

if TYPE_CHECKING:
    import pandas as pd

_YES_OR_NO = (OfGame.TIE, OfGame.STALLED, OfGame.COMEBACK)


@dataclass(frozen=True, repr=False)
class Simulation:
    """The result of `simulate`. Each number is an `Estimate`: a float with `.low` and `.high`."""

    games: int
    wins: tuple[Estimate, ...]
    """By seat. A shared win is split."""
    tie: Estimate
    """The chance of a tie for first, before any tie-breaker."""
    turns: Estimate
    stalled: int
    """Games that would not end, and were stopped. Their leaders count as the winners."""
    tally: Tally
    """Every other measure."""
    _match: Match = field(compare=False)
    _blocks: Sequence[Block] = field(compare=False)

    def to_frame(self) -> pd.DataFrame:
        """A row for each game and seat, both counted from 0: `win`, `score`, and then the game's own measures."""
        import pandas as pd

        columns = Block.joined(self._all_blocks()).columns
        games = pd.DataFrame({str(name): column for name, column in columns.items() if isinstance(name, str)})
        seats = range(len(self.wins))
        wins, scores = (np.column_stack([games.pop(of(seat)) for seat in seats]).ravel() for of in (win_of, score_of))
        whole = {name: int for name, column in games.items() if (column % 1 == 0).all()}
        games = games.astype(whole | dict.fromkeys(map(str, _YES_OR_NO), bool))
        own = {"seat": np.tile(seats, self.games), "win": wins, "score": scores.astype(int)}
        by_seat = pd.DataFrame({"game": games.index.repeat(len(seats)), **own})
        return by_seat.join(games.rename(columns=lambda name: name.replace(" ", "_")), on="game")

    def events(self) -> pd.DataFrame:
        """A row for each event of the same games, in order: `game`, `turn`, `seat`, `event`, and the scores then.

        Each game adds columns of its own, such as the card drawn or the dice of a sprint.
        """
        import pandas as pd

        games = (game for block in self._all_blocks() for game in self._match.events(block))
        return pd.DataFrame({"game": number, **row} for number, game in enumerate(games) for row in game)

    def __repr__(self) -> str:
        return "\n".join([self._title, *(f"  {name}: {value}" for name, value in self._figures.items())])

    def _repr_html_(self) -> str:
        rows = "".join(f"<tr><th>{escape(k)}</th><td>{escape(v)}</td></tr>" for k, v in self._figures.items())
        return f"<p><b>{escape(self._title)}</b></p><table>{rows}</table>"

    @property
    def _title(self) -> str:
        return f"{self.games:,} simulated games of {self._match.rules.title}, seed {self.tally.seed} (95% intervals)"

    @property
    def _figures(self) -> dict[str, str]:
        names = list(map(name_of, self._match.bots))
        rates = {f"Player {seat + 1} ({name}) wins": self.wins[seat] for seat, name in enumerate(names)}

        def in_full(value: Estimate, show: Callable[[float], str]) -> str:
            return f"{show(value)} ({show(value.low)} to {show(value.high)})"

        figures = {name: in_full(rate, percent) for name, rate in (rates | {"Tie for first": self.tie}).items()}
        figures["Turns"] = in_full(self.turns, number)
        return figures | ({"Games that stalled": f"{self.stalled:,}"} if self.stalled else {})

    def _all_blocks(self) -> Sequence[Block]:
        if self.games > KEPT_GAMES:
            raise InputError(f"A table can have {KEPT_GAMES:,} games, and this simulation has {self.games:,}.")
        return self._blocks


def simulate(
    box: Box, rules: Any, bots: Sequence[Bot] | None, games: int, seed: int, workers: int | None
) -> Simulation:
    """Play `games` games between the bots, one for each seat; by default, the box's first in all of them."""
    box.rules_type.require(rules)
    if bots is None:
        bots = [box.default_bot] * dict(rules)["players"]
    expect("bots", bots, list | tuple, "a list with one bot for each seat")
    match, tally, kept = box.match(rules.seating(len(bots)), bots), Tally(seed), []
    for block in blocks(match, games, seed, workers):
        tally.add(block.columns, len(block.seeds))
        kept += [block] if games <= KEPT_GAMES else []
    wins = tuple(tally.wins(seat) for seat in range(len(bots)))
    tie, turns, stalled = tally.rate(OfGame.TIE), tally.mean(OfGame.TURNS), tally.counts[OfGame.STALLED][True]
    return Simulation(tally.games, wins, tie, turns, stalled, tally, match, kept)
