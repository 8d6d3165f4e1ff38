"""Running a trial: its games are played once, in blocks, and kept for whoever asks next."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial
from itertools import islice
from threading import Event
from typing import Annotated

from designlab.errors import whole
from designlab.model import Setting, cache, progress
from designlab.model.question import BUDGET, FIRST_LOOK
from designlab.play.tally import Tally
from designlab.play.trials import Block, Play, Trial, assembled, plays_of

MAX_GAMES = 100_000_000
MAX_SEED = 2**32 - 1
KEPT_GAMES = 128_000
"""Games past these are played afresh for each question, so that one vast run cannot empty the cache."""
BLOCK_GAMES = 32 * FIRST_LOOK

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

    Compiled games are shared among `workers` threads, by default one for each core. The result is the same for any.
    """
    tally = Tally(seed)
    for block in blocks(trial, games, seed, workers):
        tally.add(block.columns, len(block.seeds))
    return tally


def blocks(trial: Trial, games: int, seed: int, workers: int | None = None) -> Iterator[Block]:
    """The same games as `run` tallies, in order, a block at a time. Game i of a seed is always the same game."""
    games, seed = whole("games", games, 1, MAX_GAMES), whole("seed", seed, 0, MAX_SEED)
    threads = (os.cpu_count() or 1) if workers in (None, -1) else whole("workers", workers, 1, 10_000)
    plays = [(play, play.is_worth_keeping and cache.entry_name(play)) for play in plays_of(trial)]
    seeds, starts = range(seed * MAX_GAMES, seed * MAX_GAMES + games), range(0, games, BLOCK_GAMES)
    tasks = (
        partial(_fetch, play, seeds[start : start + BLOCK_GAMES], name if name and start < KEPT_GAMES else "")
        for start in starts
        for play, name in plays
    )
    count = len(starts) * len(plays)
    is_shared = threads > 1 and count > 1 and all(play.is_compiled for play, _ in plays)
    played = _on_threads(tasks, count, threads) if is_shared else _one_by_one(tasks, count)
    with closing(played):
        for _ in starts:
            yield assembled(trial, played)


def _fetch(play: Play, seeds: range, name: str) -> Block:
    """The games of these seeds: from the cache if they are kept there under the `name`, or else newly played."""

    def part(some: range) -> Block:
        return cache.under(name and f"{name}-{some.start}-{len(some)}", partial(play.play, some))

    size = FIRST_LOOK * (8 if play.is_compiled else 1)  # so that a run of twice the games can keep those of this one
    return Block.joined(progress.each(part, [seeds[n : n + size] for n in range(0, len(seeds), size)], "Simulating"))


def _one_by_one(tasks: Iterator[Callable[[], Block]], count: int) -> Generator[Block]:
    for done, task in enumerate(tasks):
        with progress.part(done / count, (done + 1) / count):
            block = task()
        yield block


def _on_threads(tasks: Iterator[Callable[[], Block]], count: int, threads: int) -> Generator[Block]:
    """The tasks' blocks in order, with a few worked out ahead. The threads stop when the caller does."""
    stopped = Event()

    def watch(_done: float, _doing: str) -> None:
        if stopped.is_set():
            raise progress.Cancelled

    def watched(task: Callable[[], Block]) -> Block:
        with progress.watching(watch):
            return task()

    with progress.part(0, 1 / count):
        first = next(tasks)()  # alone, so that any compiling is done and reported once
    yield first
    with ThreadPoolExecutor(threads) as pool:
        ahead: deque[Future[Block]] = deque()
        try:
            for done in range(1, count):
                ahead += [pool.submit(watched, task) for task in islice(tasks, 2 * threads - len(ahead))]
                progress.report(done / count, "Simulating")
                while wait([ahead[0]], timeout=0.2).not_done:
                    progress.report(done / count, "Simulating")
                yield ahead.popleft().result()
        finally:
            stopped.set()
            pool.shutdown(cancel_futures=True)
