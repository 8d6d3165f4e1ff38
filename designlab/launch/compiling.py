"""Compiles the games ahead of time, so that no question waits for it: `python -m designlab.launch.compiling`."""

from random import Random

from designlab.catalogue import BOXES
from designlab.die_race import Rules
from designlab.die_race.bots.players import shipped_weights
from designlab.die_race.bots.self_taught import practise


def compile_games() -> None:
    """Use each way into compiled code once: a game move by move, a match, and a lesson."""
    for box in BOXES.values():
        box.start(rules := box.rules_type(), Random(1))
        box.match(rules, box.default_bot).play(range(1))
    practise(shipped_weights(), Rules, rounds=1, rng=Random(1), rate=0, doubt=0)


if __name__ == "__main__":
    compile_games()
