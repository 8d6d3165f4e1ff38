"""Running a trial: its games are played once, in blocks, on any number of workers, and kept for whoever asks next."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from multiprocessing import parent_process
from statistics import fmean
from time import thread_time
from typing import Annotated, Any, NamedTuple

from designlab.errors import whole
from designlab.model import Setting, progress
from designlab.model import cache as disk
from designlab.model.question import BUDGET, FIRST_LOOK
from designlab.play.tally import Tally
from designlab.play.trials import Block, Play, Trial, assembled, plays_of

MAX_GAMES = 100_000_000
MAX_SEED = 2**32 - 1
KEPT_GAMES = 128_000
"""Games past these are played afresh for each question, so that one vast run cannot empty the cache."""
BLOCKS_IN_MEMORY = 64
WORTH_WORKERS_SECONDS = 0.4

Games = Annotated[
    int,
    Setting(
        "Simulated games",
        f"Four times the games halves each interval. Left as it is, up to {BUDGET} times as many are played to reach "
        "a verdict.",
        limits=(10, MAX_GAMES),
    ),
]
Seed = Annotated[int, Setting("Seed", "The same seed gives the same games.", limits=(0, MAX_SEED))]


def run(trial: Trial, games: int, seed: int, workers: int | None = None) -> Tally:
    """The tally of a trial's first so many games for a seed. Only those that are not yet kept are played.

    By default a short run stays in this process, and a longer one uses every core, or the backend set with
    `joblib.parallel_config`. The result is the same either way.
    """
    tally = Tally(seed)
    for block in blocks(trial, games, seed, workers):
        tally.add(block.columns, len(block.seeds))
    return tally


class _Task(NamedTuple):
    play: Play
    seeds: range
    entry: str | None
    """The name under which its block is kept, if it is."""


def blocks(trial: Trial, games: int, seed: int, workers: int | None = None) -> Iterator[Block]:
    """The same games as `run` tallies, in order, a block at a time. Game i of a seed is always the same game."""
    games, seed = whole("games", games, 1, MAX_GAMES), whole("seed", seed, 0, MAX_SEED)
    if workers not in (None, -1):
        whole("workers", workers, 1, 10_000)
    plays = [(play, disk.entry_name(play)) for play in plays_of(trial)]
    seeds = range(seed * MAX_GAMES, seed * MAX_GAMES + games)
    at_once = FIRST_LOOK * max(1, max(BLOCKS_IN_MEMORY, 4 * _cores(workers or 1)) // len(plays))
    for first in range(0, games, at_once):
        tasks = [
            _Task(play, some, f"{name}-{some.start}-{len(some)}" if name and start < KEPT_GAMES else None)
            for start in range(first, min(first + at_once, games), FIRST_LOOK)
            for some in [seeds[start : start + FIRST_LOOK]]
            for play, name in plays
        ]
        with progress.part(first / games, min(first + at_once, games) / games):
            played = iter(_fetch(tasks, workers))
        for _ in tasks[:: len(plays)]:
            yield assembled(trial, played)


def _fetch(tasks: Sequence[_Task], workers: int | None) -> list[Block]:
    """The block of each task, from the cache or else newly played and kept."""
    with disk.claiming({task.entry for task in tasks if task.entry}):
        found: list[Any] = [task.entry and disk.read(task.entry) for task in tasks]
        missing = [place for place, block in enumerate(found) if not block]
        played = _play([tasks[place] for place in missing], [block.seconds for block in found if block], workers)
        for done, block in enumerate(played):
            found[missing[done]] = block
            if entry := tasks[missing[done]].entry:
                disk.write(entry, block)
    return found


def _play(tasks: Sequence[_Task], seconds_each: list[float], workers: int | None) -> Iterator[Block]:
    """Play here for as long as the pace so far shows that what is left is not worth sending to workers."""
    for done, task in enumerate(tasks):
        left = len(tasks) - done
        is_long = left > 1 and seconds_each and left * fmean(seconds_each) > WORTH_WORKERS_SECONDS
        if workers not in (None, 1) or (workers is None and is_long):
            with progress.part(done / len(tasks), 1):
                yield from _play_on_workers(tasks[done:], workers or -1)
            return
        progress.report(done / len(tasks), "Simulating")
        yield (block := _timed(task.play, task.seeds))
        seconds_each.append(block.seconds)


def _play_on_workers(tasks: Sequence[_Task], workers: int) -> Iterator[Block]:
    """On a cancel it hands out no more tasks, and lets those in hand finish.

    joblib's own way to abort kills the workers, which other panels may be using.
    """
    from joblib import Parallel, delayed

    cancelled: progress.Cancelled | None = None
    wanted = (delayed(_timed)(task.play, task.seeds) for task in tasks if not cancelled)
    for done, block in enumerate(Parallel(n_jobs=workers, return_as="generator", batch_size=1)(wanted), 1):
        yield block
        try:
            progress.report(done / len(tasks), "Simulating")
        except progress.Cancelled as stop:
            cancelled = stop
    if cancelled:
        raise cancelled


def _timed(play: Play, seeds: range) -> Block:
    """The block, with this thread's own time on it, since other panels may have had most of the clock's."""
    _give_way()
    began = thread_time()
    return replace(play.play(seeds), seconds=thread_time() - began)


def _cores(workers: int) -> int:
    if workers > 0:
        return workers
    from joblib import effective_n_jobs

    return int(effective_n_jobs(workers))


@cache
def _give_way() -> None:
    """A worker process lets the browser and the kernels go first, so that sliders stay smooth."""
    if parent_process() and os.name == "posix":
        os.nice(4)
