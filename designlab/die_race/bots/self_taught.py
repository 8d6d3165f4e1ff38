"""The one computer player for all rules: a shipped network, which can be polished on a designer's own rules."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from random import Random

from designlab.die_race.bots.features import features
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.engine.actions import Action
from designlab.die_race.engine.game import deal
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.model.cache import Store
from designlab.play.game import Adaptive
from designlab.play.learner import Learned, learn
from designlab.play.network import Network

POLISH_GAMES = 4_000
PARTNERS = tuple(SprintAt(fuel) for fuel in range(2, 7))
"""Simple players that it also practises against, so that it copes with more than its own style."""
WEIGHTS = Path(__file__).with_name("weights")
POLISHED: Store[Learned] = Store("polished player", keep=16)


@dataclass(frozen=True)
class SelfTaught(Adaptive):
    """A strong player that taught itself over a wide mix of rules, and is told the rules that it sits down to.

    With `learn`, it first practises any changed rules for some seconds. That always starts from the shipped player,
    so the same rules and `seed` give the same player on any machine, whatever it has learned before.
    """

    learn: bool = True
    seed: int = 1

    def for_rules(self, rules: Rules) -> Learned:
        rules = _essentials(rules)
        if not self.learn or rules == Rules(players=rules.players):
            return shipped_player()
        polish = partial(learn, partial(deal, rules), features, POLISH_GAMES, self.seed, partners=PARTNERS)
        return POLISHED.get((rules, self.seed), lambda: polish(start=shipped_player()))

    def __call__(self, view: View, actions: Sequence[Action], rng: Random) -> Action:
        action: Action = (self.for_rules(view.rules) if self.learn else shipped_player())(view, actions, rng)
        return action

    def __str__(self) -> str:
        return "self-taught"


@cache
def shipped_player() -> Learned:
    """The player as `teaching.py` left it."""
    return Learned(features, Network.load(WEIGHTS / "actor.npz"), Network.load(WEIGHTS / "critic.npz"))


def _essentials(rules: Rules) -> Rules:
    """The rules without the changes that need no practice. Another start, for one, is only another position."""
    idle = rules.idle() | {"head_start", "starting_fuel", "first_turn_actions"}
    idle |= {"last_space"} if rules.past_the_end == "keep_counting" else set()
    return rules.with_changes(**{name: Rules.model_fields[name].default for name in idle})
