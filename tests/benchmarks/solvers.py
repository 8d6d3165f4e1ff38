"""The duel against a memoised recursion, race odds against enumeration in Fractions, and how both grow."""

import os
import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from importlib import import_module
from multiprocessing import get_context
from tempfile import TemporaryDirectory
from time import process_time

from designlab.die_race import Rules, race_odds, solve_duel, solve_solo
from tests.die_race.solvers import plain


def recursion(fuel_cards):
    """The written rules only, with nothing in the way: a fairer rival than the tests' general twin."""
    odds = [None, *map(plain.sprint_odds(Rules.basic(), float), range(1, 7))]

    @cache
    def value(fuel, drawn, pile, rival, lead, actions):
        if not actions:
            return 1 - value(fuel, drawn, rival, pile, -lead, 2)
        bomb = (4 - drawn) / (fuel + 4 - drawn)
        best = bomb * (lead >= 0 if drawn == 2 else value(fuel, drawn + 1, 0, 0, lead, actions - 1))
        if fuel:
            best += (1 - bomb) * value(fuel - 1, drawn, pile + 1, rival, lead, actions - 1)
        for n in range(1, min(pile, 6) + 1):
            best = max(best, sum(p * value(fuel, drawn, pile - n, rival, lead + d, actions - 1) for d, p in odds[n]))
        return best

    began = process_time()
    return value(fuel_cards, 0, 0, 0, 0, 2), process_time() - began


def duel(fuel):
    solved = solve_duel(Rules.basic(fuel=fuel))
    return solved.first_player_wins, solved.positions


def race(fuel, players):
    return race_odds(Rules.basic(fuel=fuel), (3,) * players).wins


def enumeration(fuel, players):
    return plain.race_wins(Rules.basic(fuel=fuel), (3,) * players)[0]


def solo(fuel):
    return solve_solo(Rules.basic(fuel=fuel)).distance


def measure(work, *arguments):
    import_module("scipy.sparse")
    Rules()  # the first rules build the parser of formulas
    with TemporaryDirectory() as folder:
        os.environ["DESIGNLAB_CACHE"] = folder
        began = process_time()
        result = work(*arguments)
        seconds = process_time() - began
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return result, seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def cold(work, *arguments):
    """(result, CPU seconds, the process's peak MB), in a new process with an empty cache."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(measure, work, *arguments).result()


def main():
    (expected, baseline), _, _ = cold(recursion, 14)
    duels = {fuel: cold(duel, fuel) for fuel in (14, 20, 30, 40, 50, 60)}
    assert abs(duels[14][0][0] - expected) < 1e-12
    _, seconds, peak = duels[40]
    print(
        f"- Duel, 44 cards, with its policy and writing it to disk: {seconds:.2f} s and {peak:,.0f} MB, against "
        f"{baseline:.2f} s for a memoised recursion on 18 cards: **{seconds / baseline:.2f} of the time**"
    )
    theirs, baseline, _ = cold(enumeration, 40, 3)
    ours, seconds, _ = cold(race, 40, 3)
    assert all(abs(mine - other) < 1e-12 for mine, other in zip(ours, theirs, strict=True))
    print(
        f"- Race odds, three players, every measure: {seconds * 1000:.0f} ms against {baseline:.2f} s to enumerate "
        f"the wins in Fractions, **{baseline / seconds:.0f}× faster**"
    )
    print("\n| Solver | Fuel cards | CPU seconds | Peak MB of the process |\n|---|---|---|---|")
    for fuel, ((_, positions), seconds, peak) in duels.items():
        print(f"| Duel, {positions / 1e6:.1f} million positions | {fuel} | {seconds:.2f} | {peak:,.0f} |")
    for name, work, sizes, *rest in (
        ("Race odds, 4 players", race, (40, 100, 400), 4),
        ("Solo", solo, (40, 300, 1300)),
    ):
        for fuel in sizes:
            _, seconds, peak = cold(work, fuel, *rest)
            print(f"| {name} | {fuel:,} | {seconds:.2f} | {peak:,.0f} |")


if __name__ == "__main__":
    main()
