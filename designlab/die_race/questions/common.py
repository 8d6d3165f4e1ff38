"""What the questions about Die Race 2000 share."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, wraps
from typing import Annotated, Any

from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.box import BOX
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import Cover, basic_rules, left_out
from designlab.model import Answer, Setting
from designlab.play import Bot
from designlab.words import listing

DECK = ("fuel", "bombs", "ending_bomb", "max_dice")
SCORING = ("die_faces", "wild_faces", "score")
DOUBTS = ("after_bomb",)
"""The open rule that bears on every game."""
TABLE_SIZES = (2, 3, 4)
BEST = "self-taught"

BotName = Annotated[str, Setting("Bot", "Who plays.", choices={name: name for name in (BEST, *BOX.bots)})]
Learn = Annotated[
    bool, Setting("Learn these rules first", "Otherwise the self-taught player plays as under the standard rules.")
]
Ask = Callable[..., Answer]


def player(name: str, rules: Rules, learn: bool) -> Bot:
    return SelfTaught(learn).for_rules(rules) if name == BEST else BOX.bots[name]


def covering(cover: Cover, opening: str = "") -> Callable[[Ask], Ask]:
    """For a question whose method allows only for these rules: ask it without the others, and say which they are.

    The headline goes on from any `opening`.
    """

    @lru_cache(maxsize=8)  # a sweep asks again and again under the same rules
    def narrowed(rules: Rules) -> tuple[Rules, list[str]]:
        return basic_rules(rules, cover), left_out(rules, cover)

    def decorate(ask: Ask) -> Ask:
        @wraps(ask)
        def labelled(rules: Rules, **params: Any) -> Answer:
            covered, omitted = narrowed(rules)
            answer = ask(covered, **params)
            if not (omitted or opening):
                return answer
            answer = answer.noting(f"Left out of this answer: {listing(omitted)}." if omitted else "")
            return replace(answer, headline=opening + answer.headline)

        return labelled

    return decorate
