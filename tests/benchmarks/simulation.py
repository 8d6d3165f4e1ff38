"""The Die Race engine against a bare loop, one core against two, and memory against the number of games."""

import os
import subprocess
import sys
import tempfile
from random import Random
from statistics import median
from time import perf_counter, process_time

from designlab.die_race import Rules, SprintAt, Strong, simulate
from designlab.die_race.questions.cards import card_worth

ROUNDS = 9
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


def against_the_bare_loop(bot):
    rules, bots = Rules(), [bot] * 2
    simulate(rules, bots, games=5000, seed=0, workers=1)
    rates = [
        (
            20_000 / seconds(process_time, bare_loop, 20_000),
            2000 / seconds(process_time, simulate, rules, bots, 2000, n, 1),
        )
        for n in range(1, ROUNDS + 1)
    ]
    bare, engine = map(median, zip(*rates, strict=True))
    ratio = median(engine / bare for bare, engine in rates)
    print(f"- Full deck, {bot} bots: {engine:,.0f} games/s a core, {ratio:.3f} of a bare loop's {bare:,.0f}")


def two_cores(games=40_000):
    simulate(Rules(), games=10_000, seed=0, workers=2)  # starts the workers
    one, two = (seconds(perf_counter, simulate, Rules(), games=games, workers=workers) for workers in (1, 2))
    print(f"- {games:,} games: {one:.1f} s on one core, {two:.1f} s on two (warm), {one / two:.2f} times as fast")


def memory():
    peaks = {
        games: float(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, str(games)]))
        for games in (1000, 10_000, 50_000)
    }
    print("- Peak memory: " + ", ".join(f"{peak:.0f} MB for {games:,} games" for games, peak in peaks.items()))


def main():
    with tempfile.TemporaryDirectory() as cache:
        os.environ["DESIGNLAB_CACHE"] = cache
        print(f"- First estimate of every card's worth, cold: {seconds(perf_counter, card_worth, games=10):.2f} s")
        against_the_bare_loop(SprintAt(3))
        against_the_bare_loop(Strong())
        two_cores()
        memory()


if __name__ == "__main__":
    main()
