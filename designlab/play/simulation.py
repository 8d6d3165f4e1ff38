"""Running a trial many times, on any number of workers, with the same result."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from multiprocessing import parent_process
from time import perf_counter, thread_time
from typing import Annotated, Any

from designlab.errors import InputError, expect, whole
from designlab.model import Estimate, Setting, progress
from designlab.play.game import Bot, Box
from designlab.play.match import Match, Trial, results
from designlab.play.tally import OfGame, Tally

MAX_GAMES = 100_000_000
MAX_SEED = 2**32 - 1
BATCH_SECONDS = 0.1
LEAST_BATCH = 200
"""A network is quickest on at least this many games at once, so a batch may take up to a second to have them."""
WORTH_WORKERS_SECONDS = 0.4

Games = Annotated[int, Setting("Simulated games", "Four times the games halves each interval.", limits=(10, MAX_GAMES))]
Seed = Annotated[int, Setting("Seed", "The same seed gives the same games.", limits=(0, MAX_SEED))]


def run(trial: Trial, games: int, seed: int, workers: int | None = None) -> Tally:
    """Tally `games` trials. Game i of a seed is always the same game, whoever plays it out.

    By default a short run stays in this process, and a longer one uses every core, or the backend set with
    `joblib.parallel_config`.
    """
    games, seed = whole("games", games, 1, MAX_GAMES), whole("seed", seed, 0, MAX_SEED)
    if workers not in (None, -1):
        whole("workers", workers, 1, 10_000)
    tally, began, seconds_each = Tally(seed), perf_counter(), 0.0
    while not tally.games or (tally.games < games and perf_counter() - began < BATCH_SECONDS):
        part, seconds_each = _batch(trial, seed, range(tally.games, min(games, 2 * tally.games + 1)))
        tally.merge(part)
    if workers is None:
        workers = -1 if (games - tally.games) * seconds_each > WORTH_WORKERS_SECONDS else 1
    if tally.games < games:
        _play_the_rest(trial, tally, games, workers, seconds_each)
    return tally


def _play_the_rest(trial: Trial, tally: Tally, games: int, workers: int, seconds_each: float) -> None:
    """Each batch is sized by the pace of the last to finish.

    On a cancel it hands out no more, and lets those in hand finish: joblib's own way to abort kills the workers,
    which other panels may be using.
    """
    from joblib import Parallel, delayed

    cancelled: progress.Cancelled | None = None

    def tasks(first: int) -> Iterator[Any]:
        while first < games and not cancelled:
            size = max(1, round(BATCH_SECONDS / seconds_each), min(LEAST_BATCH, round(1 / seconds_each)))
            yield delayed(_batch)(trial, tally.seed, range(first, min(first + size, games)))
            first += size

    for done in Parallel(n_jobs=workers, return_as="generator_unordered", batch_size=1)(tasks(tally.games)):
        part, seconds_each = done
        tally.merge(part)
        try:
            progress.report(tally.games / games, "Simulating")
        except progress.Cancelled as stop:
            cancelled = stop
    if cancelled:
        raise cancelled


def _batch(trial: Trial, seed: int, numbers: range) -> tuple[Tally, float]:
    """Also the time that each took: this thread's own, because other panels may have had most of the clock's."""
    _give_way()
    tally, began = Tally(seed), thread_time()
    tally.add(*results(trial, [seed * MAX_GAMES + number for number in numbers]))
    return tally, max(thread_time() - began, 0.001) / tally.games


@cache
def _give_way() -> None:
    """A worker process lets the browser and the kernels go first, so that sliders stay smooth."""
    if parent_process() and hasattr(os, "nice"):
        os.nice(4)


@dataclass(frozen=True)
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


def seated(rules: Any, players: int) -> Any:
    """The rules for this many players, unless they were already set for another number."""
    if rules.players not in (players, type(rules).model_fields["players"].default):
        raise InputError(f"The rules are for {rules.players} players, but {players} are given.")
    return rules.with_changes(players=players)


def simulate(
    box: Box, rules: Any, bots: Sequence[Bot] | None, games: int, seed: int, workers: int | None
) -> Simulation:
    """Play `games` games between the bots, one for each seat; by default, the game's best."""
    box.rules_type.require(rules)
    if bots is None:
        bots = [next(iter(box.bots.values()))] * dict(rules)["players"]
    expect("bots", bots, list | tuple, "a list with one bot for each seat")
    if any(isinstance(bot, type) for bot in bots):
        raise InputError("Give bots, not their classes: SprintAt(3), not SprintAt.")
    tally = run(Match(box.start, seated(rules, len(bots)), tuple(bots)), games, seed, workers)
    wins = tuple(tally.wins(seat) for seat in range(len(bots)))
    stalled = tally.counts[OfGame.STALLED][True]
    return Simulation(tally.games, wins, tally.rate(OfGame.TIE), tally.mean(OfGame.TURNS), stalled, tally)
