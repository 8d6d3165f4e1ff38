"""The mix of rules that the shipped player is taught under, and the command that teaches it from nothing:

python -m designlab.die_race.bots.curriculum

The mix has no house rules. Those are what `SelfTaught` is taught for.
"""

from contextlib import suppress
from random import Random
from typing import Any

import numpy as np

from designlab.die_race.bots.features import FEATURES
from designlab.die_race.bots.players import SHIPPED
from designlab.die_race.bots.self_taught import practise
from designlab.die_race.cards import Card
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.errors import InputError
from designlab.play.network import blank_weights

ROUNDS, RATE, DOUBT = 8_000, 0.003, 0.06
VERSIONS, STANDARD_SHARE, BASIC_SHARE = 160, 0.5, 0.15
"""The changed versions in the mix, and the shares of the games that are under version 1.1 and the basic game."""
PLAYERS = (2, 2, 2, 2, 3, 3, 4, 4)
STARTS: list[tuple[float, str, tuple[Any, ...]]] = [
    (0.15, "head_start", ((0, 1, 2, 3), (0, 2, 3, 4), (0, 4, 8, 12))),
    (0.05, "starting_fuel", ((0, 1, 1, 1), (0, 0, 1, 1))),
    (0.15, "first_turn_actions", ((1,), (1, 1))),
]
CHANGES: list[tuple[float, str, tuple[Any, ...]]] = [
    (0.30, "fuel", tuple(range(6, 65, 2))),
    (0.15, "bombs", (3, 5, 6)),
    (0.15, "ending_bomb", (2, 4)),
    (0.20, "actions_per_turn", (1, 3, 3, 4)),
    (0.25, "max_dice", (2, 3, 4, 5, 7, 8)),
    (0.15, "score", ("value * count", "count * dice", "value * count * count", "sum(roll) * dice")),
    (0.30, "tie_break", tuple(TIE_BREAKS)),
    (0.20, "after_bomb", ("turn_ends",)),
    (0.12, "roll_fuel", ("when_drawn",)),
    (0.15, "bomb_hits", ("drawer", "others")),
    (0.25, "last_sprint", (True,)),
    (0.10, "bomb_spacing", ("one_per_pile",)),
    (0.06, "past_the_end", ("stop", "first_wins")),
    (0.10, "nitrous_use", ("before_roll",)),
    (0.10, "dynamite_picks", ("victim",)),
    (0.10, "returned_scrap", ("no_bombs",)),
    (0.25, "supplies", ((), (), (*Rules().supplies, *Card.examples().values()))),
]
"""(the chance that a rule is changed, its name, its other values)."""


def _version(rng: Random, changes: list[tuple[float, str, tuple[Any, ...]]], **fixed: Any) -> Rules:
    while True:
        with suppress(InputError):  # such as drawing on for a bomb that is not there
            chosen = {name: rng.choice(values) for chance, name, values in changes if rng.random() < chance}
            return Rules(players=rng.choice(PLAYERS), **chosen | fixed)


def teach_from_nothing(rounds: int = ROUNDS) -> np.ndarray:
    """The weights of a player taught under the mix. Features that it never met get none, for a lesson to fill in."""
    rng, blank = Random(1), blank_weights(FEATURES, np.random.default_rng(1))
    standard, basic = [_version(rng, STARTS) for _ in range(24)], [Rules.basic(players=players) for players in PLAYERS]
    changed = [_version(rng, STARTS + CHANGES) for _ in range(VERSIONS)]
    shares = (STANDARD_SHARE, BASIC_SHARE, 1 - STANDARD_SHARE - BASIC_SHARE)

    def rules() -> Rules:
        return rng.choice(rng.choices((standard, basic, changed), shares)[0])

    weights = practise(blank, rules, rounds, rng, RATE, DOUBT).weights
    return np.where(weights == blank, 0, weights)


if __name__ == "__main__":
    np.save(SHIPPED, teach_from_nothing().astype(np.float16))
