"""Trials: what is played for each seed, and the table of measures that comes of it.

A `Play` plays games, and its results are kept. A `Query` plays nothing of its own: it works out a table from those
of other trials. So every question that needs the same games gets them from one playing.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import nan
from typing import Any

import numpy as np

from designlab.play.playout import Moves
from designlab.play.tally import Array, Change, Part

Results = Mapping[Any, float]
"""The measures of one game, by name."""
Columns = dict[Any, Array]
"""The measures of several games, by name. A game that left a measure out has NaN for it."""


@dataclass(frozen=True)
class Block:
    """The games of some consecutive seeds: their measures and, where they can be played again, their moves."""

    seeds: range
    columns: Columns
    moves: Sequence[Moves] = ()

    @classmethod
    def joined(cls, blocks: Sequence["Block"]) -> "Block":
        """Consecutive blocks as one."""
        if len(blocks) == 1:
            return blocks[0]
        columns = {
            name: np.concatenate([each.columns.get(name, np.full(len(each.seeds), nan)) for each in blocks])
            for name in dict.fromkeys(name for each in blocks for name in each.columns)
        }
        moves = [game for each in blocks for game in each.moves]
        return cls(range(blocks[0].seeds.start, blocks[-1].seeds.stop), columns, moves)


def as_columns(games: Sequence[Results]) -> Columns:
    """The measures of these games, turned from a row for each game into a column for each measure."""
    names = dict.fromkeys(name for game in games for name in game)
    return {name: np.array([game.get(name, nan) for game in games], float) for name in names}


class Play(ABC):
    """A trial that plays games. It must be picklable, and its fields must be all that its results depend on."""

    is_compiled = False
    """Whether it runs no Python, and so is best played thousands of games at a time, on every core."""
    is_worth_keeping = True
    """False if its games are played again about as fast as they would be stored."""

    @abstractmethod
    def play(self, seeds: range) -> Block:
        """Play one game, or one set of games, for each seed."""


class Query(ABC):
    """A trial whose measures are worked out from those of other trials, on the same seeds."""

    @abstractmethod
    def sources(self) -> Sequence["Trial"]:
        """The trials that it reads."""

    @abstractmethod
    def measure(self, blocks: Sequence[Block]) -> Columns:
        """Its own measures, from a block of each source."""


Trial = Play | Query | Callable[[int], Results]
"""The plainest is a function from a seed to the measures of a game."""


@dataclass(frozen=True)
class _EachSeed(Play):
    function: Callable[[int], Results]

    def play(self, seeds: range) -> Block:
        return Block(seeds, as_columns([self.function(seed) for seed in seeds]))


def plays_of(trial: Trial) -> list[Play]:
    """All that must be played for a trial, in the order in which `assembled` takes their blocks."""
    if isinstance(trial, Query):
        return [play for source in trial.sources() for play in plays_of(source)]
    return [trial if isinstance(trial, Play) else _EachSeed(trial)]


def assembled(trial: Trial, played: Iterator[Block]) -> Block:
    """A trial's own block, from one block of each of its `plays_of`."""
    if not isinstance(trial, Query):
        return next(played)
    blocks = [assembled(source, played) for source in trial.sources()]
    return Block(blocks[0].seeds, trial.measure(blocks))


@dataclass(frozen=True)
class Derived(Query):
    """The measures that `function` works out from each block of a trial, beside the trial's own unless `only`."""

    trial: Trial
    function: Callable[[Block], Columns]
    only: bool = False

    def sources(self) -> Sequence[Trial]:
        return [self.trial]

    def measure(self, blocks: Sequence[Block]) -> Columns:
        return ({} if self.only else blocks[0].columns) | self.function(blocks[0])


@dataclass(frozen=True)
class SideBySide(Query):
    """Several named trials on the same seeds. Their tally has each under its name: `tally[name].mean(measure)`.

    Each measure in `paired` also gets a `change`, its difference from the first trial. The luck that the two games
    share cancels in it, so it has a much narrower interval than the two apart.
    """

    trials: Mapping[Any, Trial]
    paired: Sequence[Hashable] = ()

    def sources(self) -> Sequence[Trial]:
        return list(self.trials.values())

    def measure(self, blocks: Sequence[Block]) -> Columns:
        joined: Columns = {}
        for name, block in zip(self.trials, blocks, strict=True):
            in_both = [measure for measure in self.paired if measure in block.columns and measure in blocks[0].columns]
            changes = {Change(measure): block.columns[measure] - blocks[0].columns[measure] for measure in in_both}
            joined |= {Part(name, measure): column for measure, column in (block.columns | changes).items()}
        return joined
