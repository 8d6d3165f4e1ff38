"""The Die Race engine against a bare loop, one core against two, and memory against the number of games."""

import os
import subprocess
import sys
import tempfile
from random import Random
from statistics import median
from time import perf_counter, process_time

from designlab.die_race import Rules, SelfTaught, Sprint, SprintAt, simulate
from designlab.words import name_of

ROUNDS = 5
PEAK_MEMORY = """
import resource, sys
from designlab.die_race import Rules, simulate
simulate(Rules(), games=int(sys.argv[1]), workers=1)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def bare_loop(games):
    """The basic game for two who sprint at 3, with no rules, views, bots or measures but the first seat's wins."""
    rng, wins = Random(1), 0
    for _ in range(games):
        deck = [False] * 40 + [True] * 4
        rng.shuffle(deck)
        piles, positions, bombs, actions = [0, 0], [0, 0], 0, 0
        while bombs < 3:
            seat = actions // 2 % 2
            actions += 1
            if piles[seat] == 3:
                roll = [rng.randint(1, 6) for _ in range(3)]
                positions[seat] += 3 * max(value * roll.count(value) for value in roll)
                piles[seat] = 0
            elif deck.pop():
                bombs, piles = bombs + 1, [0, 0]
            else:
                piles[seat] += 1
        wins += seat == 0 if positions[0] == positions[1] else positions[0] > positions[1]
    return wins / games


def seconds(clock, work, *args, **kwargs):
    began = clock()
    work(*args, **kwargs)
    return clock() - began


def in_python(view, actions, rng):
    """A designer's own bot. It scavenges until it holds three fuel."""
    return Sprint(view.dice_ready) if view.dice_ready >= 3 and Sprint(view.dice_ready) in actions else actions[0]


def against_the_bare_loop(bot, games):
    rules, bots = Rules(), [bot] * 2
    simulate(rules, bots, games=500, seed=0, workers=1)
    rates = [
        (
            20_000 / seconds(process_time, bare_loop, 20_000),
            games / seconds(process_time, simulate, rules, bots, games, n, 1),
        )
        for n in range(1, ROUNDS + 1)
    ]
    bare, engine = map(median, zip(*rates, strict=True))
    ratio = median(engine / bare for bare, engine in rates)
    print(f"- Full deck, {name_of(bot)} bots: {engine:,.0f} games/s a core, {ratio:.3f} of a bare loop's {bare:,.0f}")


def two_cores(games=200_000):
    one, two = (seconds(perf_counter, simulate, Rules(), games=games, workers=workers) for workers in (1, 2))
    print(f"- {games:,} games: {one:.1f} s on one core, {two:.1f} s on two, {one / two:.2f} times as fast")


def memory():
    peaks = {
        games: float(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games)]))
        for games in (10_000, 100_000, 1_000_000)
    }
    print("- Peak memory: " + ", ".join(f"{peak:.0f} MB for {games:,} games" for games, peak in peaks.items()))


def main():
    with tempfile.TemporaryDirectory() as cache:
        os.environ["DESIGNLAB_CACHE"] = cache
        against_the_bare_loop(SprintAt(3), 100_000)
        against_the_bare_loop(SelfTaught(), 40_000)
        against_the_bare_loop(in_python, 2_000)
        two_cores()
        memory()


if __name__ == "__main__":
    main()
