"""Doomsday Race: games per second on one core, the exact clock against sampling it, and time to a first estimate."""

import os
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from designlab import Distribution
from designlab.doomsday import Rules, clock, simulate
from designlab.doomsday.box import BOX
from designlab.doomsday.questions import simulated
from tests.topics import questions_in

GAMES = 1_000
HELD_OUT = 8


def seconds(work, *arguments, **settings):
    began = process_time()
    work(*arguments, **settings)
    return process_time() - began


def only_shuffle_and_draw(rules, games):
    """The baseline: run down the same deck at 2 to 4 cards a turn, with no cards played."""
    rng = Random(1)
    names = [card.name for card in rules.deck for _ in range(card.count)]
    for _ in range(games):
        pile = rng.sample(names, rules.cards - rules.players * rules.opening_hand)
        pile += rng.sample(names, rules.cards - HELD_OUT)
        while pile:
            del pile[-rng.randint(2, 4) :]


def main():
    rules = Rules()
    simulate(rules, games=10, workers=1)  # imports scipy
    baseline = seconds(only_shuffle_and_draw, rules, 20 * GAMES) / (20 * GAMES)
    print("| Doomsday Race | Games per second | Time against the baseline |\n|---|---|---|")
    print(f"| Baseline: shuffle and draw only | {1 / baseline:,.0f} | 1× |")
    for name, players in [*((name, 2) for name in BOX.bots), ("planner", 4)]:
        each = seconds(simulate, rules, [BOX.bots[name]] * players, GAMES, workers=1) / GAMES
        print(f"| {players} {name} bots | {1 / each:,.0f} | {each / baseline:.0f}× |")

    draws = Distribution.from_weights({2: 1, 3: 1, 4: 1})
    exact = seconds(lambda: [clock(rules, draws, HELD_OUT) for _ in range(100)]) / 100
    turn = clock(rules, draws, HELD_OUT).turn
    needed = round((1.96 * turn.spread() / 0.01) ** 2)
    sampled = seconds(only_shuffle_and_draw, rules, needed)
    print(
        f"\nThe exact clock takes {exact * 1_000:.1f} ms. Sampling its mean to ±0.01 turns takes {needed:,} "
        f"baseline games, which is {sampled / exact:,.0f}× as long."
    )

    with TemporaryDirectory() as cold:
        os.environ["DESIGNLAB_CACHE"] = cold
        first = {question.name: seconds(question, games=10) for question in questions_in(simulated)}
    slowest = max(first, key=first.get)
    print(f"\nThe slowest first estimate (10 games) is that of `{slowest}`: {first[slowest]:.2f} s.")


if __name__ == "__main__":
    main()
