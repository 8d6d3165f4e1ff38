"""The strong player: the mix of plans that the search finds for the rules in play."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from random import Random

from designlab.model.cache import remembered
from designlab.play.game import Adaptive
from designlab.production.bots.search import Search
from designlab.production.bots.tycoon import Mix, Tycoon
from designlab.production.engine.actions import Action
from designlab.production.engine.view import TycoonView
from designlab.production.rules import Rules

SHIPPED = Path(__file__).with_name("shipped_mixes.json")
ROUNDS = 8


@dataclass(frozen=True)
class SelfTaught(Adaptive):
    """Plays the mix of plans that no other plan was found to beat, under the rules that it is given.

    Mixes are shipped for the standard rules and a few others. For any more it searches, once, for some seconds.
    Unless it `searches`, it makes do with the shipped mix for the most similar rules.
    """

    searches: bool = True

    def __str__(self) -> str:
        return "self-taught"

    def __call__(self, view: TycoonView, actions: Sequence[Action], rng: Random) -> Action:
        return self.for_rules(view.rules)(view, actions, rng)

    @lru_cache(maxsize=32)  # noqa: B019
    def for_rules(self, rules: Rules) -> Mix:
        """The mix for these rules: its `plans`, and the `chances` with which it picks each."""
        shipped, known = shipped_mixes()
        rules = rules.as_usual("fair_gap", *rules.idle())
        nearest = min(shipped, key=lambda other: len(rules.differences(other)))
        if rules == nearest or not self.searches:
            return shipped[nearest]
        return remembered(("production mix", rules), lambda: Search(rules).run(shipped[nearest], known, ROUNDS))


@cache
def shipped_mixes() -> tuple[dict[Rules, Mix], list[Tycoon]]:
    """The mixes that long searches found, by their rules; and all their plans, with others that did well on the way."""
    stored = json.loads(SHIPPED.read_text(encoding="utf-8"))
    plans = [Tycoon(**fields) for fields in stored["plans"]]
    mixes = {
        Rules(**mix["rules"]): Mix(tuple(plans[number] for number in mix["plans"]), tuple(mix["chances"]))
        for mix in stored["mixes"]
    }
    return mixes, plans
