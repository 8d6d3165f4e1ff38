"""Compiles the games ahead of time, so that no question waits for it: `python -m designlab.launch.compiling`."""

from random import Random

from designlab import production
from designlab.catalogue import BOXES
from designlab.die_race import Rules
from designlab.die_race.bots.players import shipped_weights
from designlab.die_race.bots.self_taught import practise
from designlab.production.alike_shipments import AlikeShipments


def compile_games() -> None:
    """Use each way into compiled code once: a game move by move, a match, a lesson, and Production's others."""
    for box in BOXES.values():
        game = box.start(rules := box.rules_type(), Random(1))
        if isinstance(rules, production.Rules):
            box.default_bot(game.view(game.current_player), game.legal_actions(), Random(1))
            AlikeShipments(rules, (1,) * len(production.COLOURS)).play(range(1))
        box.match(rules, box.default_bot).play(range(1))
    practise(shipped_weights(), Rules, rounds=1, rng=Random(1), rate=0, doubt=0)


if __name__ == "__main__":
    compile_games()
