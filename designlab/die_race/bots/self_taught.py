"""The player that teaches itself any rules. Run this module to teach the shipped players again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from random import Random

import numpy as np

from designlab.die_race.bots.features import features
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.engine.actions import Action
from designlab.die_race.engine.game import deal
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.model.cache import Store, all_remembered
from designlab.play.learner import Learned, learn
from designlab.play.network import Network

GAMES_FROM_NOTHING, GAMES_TO_ADAPT, GAMES_SHIPPED = 50_000, 12_000, 100_000
MOST_ADAPTING = 3
"""It plays `GAMES_TO_ADAPT` for each rule that differs, up to this many."""

PARTNERS = tuple(SprintAt(fuel) for fuel in range(2, 7))
FOLDER = Path(__file__).with_name("players")
PLAYERS: Store[tuple[Rules, Learned]] = Store("self-taught", keep=16)


@dataclass(frozen=True)
class SelfTaught:
    """Learns the rules that it is given by playing itself, starting from the nearest that it knows already.

    That takes some seconds, once. Without `learn`, it plays at once as the nearest of the shipped players.
    """

    learn: bool = True
    seed: int = 1

    def for_rules(self, rules: Rules) -> Learned:
        rules = _essentials(rules)
        if self.learn and rules not in shipped():
            return PLAYERS.get((rules, self.seed), lambda: (rules, self._adapted(rules)))[1]
        known = min(shipped(), key=partial(_distance, rules))
        return shipped()[known] if known == rules else _stranger(shipped()[known])

    def _adapted(self, rules: Rules) -> Learned:
        known = {**shipped(), **dict(all_remembered("self-taught"))}
        nearest = min(known, key=partial(_distance, rules))
        return teach(
            rules, GAMES_TO_ADAPT * max(1, min(_distance(rules, nearest), MOST_ADAPTING)), self.seed, known[nearest]
        )

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        action: Action = self.for_rules(view.rules)(view, actions, rng)
        return action

    def __str__(self) -> str:
        return "self-taught"


def teach(rules: Rules, games: int, seed: int = 1, start: Learned | None = None) -> Learned:
    return learn(partial(deal, rules), features, games, seed, partners=PARTNERS, start=start)


@cache
def _stranger(player: Learned) -> Learned:
    return replace(player, name="self-taught (under other rules)")


def _essentials(rules: Rules) -> Rules:
    """With the usual in place of what no player need learn. Another start is only another position."""
    idle = rules.idle() | {"head_start", "starting_fuel", "first_turn_actions"}
    idle |= {"last_space"} if rules.past_the_end == "keep_counting" else set()
    return rules.with_changes(**{name: Rules.model_fields[name].default for name in idle})


def _distance(rules: Rules, other: Rules) -> int:
    return len(rules.differences(other)) + 2 * (rules.players != other.players)


def _standard_rules() -> dict[str, Rules]:
    decks = {"full": Rules(), "basic": Rules.basic()}
    return {f"{name}-{n}.npz": rules.with_changes(players=n) for name, rules in decks.items() for n in (2, 3, 4)}


@cache
def shipped() -> dict[Rules, Learned]:
    players = {}
    for name, rules in _standard_rules().items():
        with np.load(FOLDER / name) as file:
            *weights, games = (file[f"arr_{n}"] for n in range(len(file.files)))
        half = len(weights) // 2
        players[rules] = Learned(features, Network(weights[:half]), Network(weights[half:]), int(games))
    return players


if __name__ == "__main__":
    player = teach(Rules(), GAMES_FROM_NOTHING)
    for name, rules in _standard_rules().items():  # each goes on from the first
        taught = teach(rules, GAMES_SHIPPED, start=player)
        player = taught if rules == Rules() else player
        weights = [part.astype(np.float16) for part in (*taught.actor.weights, *taught.critic.weights)]
        np.savez_compressed(FOLDER / name, *weights, np.array(taught.games))
        print(f"Wrote {name}", flush=True)
