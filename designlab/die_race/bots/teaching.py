"""Teaches the shipped networks from nothing. Run it after a change to what they are told.

python -m designlab.die_race.bots.teaching [player] [chances]
"""

import sys
from itertools import count
from random import Random

from designlab.die_race.bots.curriculum import random_rules
from designlab.die_race.bots.features import features
from designlab.die_race.bots.self_taught import PARTNERS, WEIGHTS
from designlab.die_race.engine.game import Race, deal
from designlab.play.learner import learn
from designlab.play.luck import Luck

PLAYER_GAMES = 600_000
RULES_AT_ONCE, GAMES_PER_RULES = 24, 200
"""So many rule sets take turns, and each gives way to a new one after so many games."""


def teach_player() -> None:
    """Writes the actor and the critic of `SelfTaught`."""
    rng, dealt = Random(1), count()
    in_use = [random_rules(rng) for _ in range(RULES_AT_ONCE)]

    def deal_any(luck: Luck) -> Race:
        if not next(dealt) % GAMES_PER_RULES:
            in_use[:] = [*in_use[1:], random_rules(rng)]
        return deal(rng.choice(in_use), luck)

    player = learn(deal_any, features, PLAYER_GAMES, partners=PARTNERS)
    player.actor.save(WEIGHTS / "actor.npz")
    player.critic.save(WEIGHTS / "critic.npz")


if __name__ == "__main__":
    for part in sys.argv[1:] or ["player", "chances"]:
        {"player": teach_player}[part]()
