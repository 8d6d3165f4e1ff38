"""What the questions about Die Race 2000 share."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, wraps
from typing import Annotated, Any, NamedTuple

from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.bots.strong import Strong
from designlab.die_race.box import BOX
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import Cover, basic_rules, left_out
from designlab.errors import InputError
from designlab.model import Answer, Method, Setting
from designlab.odds.draws import MAX_PIECES
from designlab.play import Bot
from designlab.play.match import Match, mirror_match
from designlab.play.reports import every_seat
from designlab.play.simulation import run
from designlab.words import listing

DECK = ("fuel", "bombs", "ending_bomb", "max_dice")
SCORING = ("die_faces", "wild_faces", "score")
DOUBTS = ("after_bomb",)
"""The open rule that bears on every game."""
BEST = "self-taught"
STALL_PROBE = 32
"""The games that an exact answer plays, to see whether house rules keep a race from ending."""

BotName = Annotated[str, Setting("Bot", "Who plays.", choices={name: name for name in (BEST, *BOX.bots)})]
Habits = Annotated[
    tuple[int, ...],
    Setting(
        "Or sprint at",
        "In place of the bot, each seat sprints on holding this much fuel, as in 3, 4. The last is for the rest.",
        limits=(1, MAX_PIECES),
    ),
]
Learn = Annotated[
    bool,
    Setting("Practise these rules first", "The self-taught player adapts at once. Practice takes some seconds more."),
]
Ask = Callable[..., Answer]


def player(name: str, rules: Rules, learn: bool) -> Bot:
    """The bot of this name, ready for these rules."""
    return SelfTaught(learn).for_rules(rules) if name == BEST else BOX.bots[name]


class Players(NamedTuple):
    """Who plays, from a question's settings: one bot in every seat, or else a habit for each seat."""

    bot: str = BEST
    habits: tuple[int, ...] = ()
    learn: bool = False

    @property
    def play_to_win(self) -> bool:
        """Whether they are the best there are, so that perfect play may take their place where it is known."""
        return self.bot == BEST and not self.habits

    def sprint_at(self, seats: int) -> tuple[int, ...]:
        """The fuel that each seat sprints at, or nothing if they do not play by habit."""
        bot = BOX.bots[self.bot]
        habits = self.habits or ((bot.fuel,) if isinstance(bot, SprintAt) else ())
        return (habits + habits[-1:] * seats)[:seats]

    def match(self, rules: Rules) -> Match:
        """Their games under these rules, which every question shares."""
        if habits := self.sprint_at(rules.players):
            return Match(BOX.start, rules, [SprintAt(fuel) for fuel in habits], BOX.luck)
        return mirror_match(BOX, rules, player(self.bot, rules, self.learn))

    def strategies(self, rules: Rules) -> tuple[str, ...]:
        """How they play, in words."""
        if not (habits := self.sprint_at(rules.players)):
            return every_seat(self.bot)
        who = f"Everyone sprints at {habits[0]}" if len(set(habits)) == 1 else f"The seats sprint at {listing(habits)}"
        return f"{who} fuel", *(["Each card is used at its first chance"] if rules.supplies else [])


def with_stalls(method: Method, rules: Rules) -> Method:
    """The method of an answer that played no games, with the share of a few games that stall under house rules."""
    if rules.house_rules:
        with suppress(InputError):
            return replace(
                method, stalled=run(Match(BOX.start, rules, [Strong()] * rules.players), STALL_PROBE, 1).stalls
            )
    return method


def covering(cover: Cover, opening: str = "") -> Callable[[Ask], Ask]:
    """A decorator for a question whose method allows only for some rules: it drops the others, and names them.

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
            answer = replace(answer, method=with_stalls(answer.method, rules)) if rules.house_rules else answer
            if not (omitted or opening):
                return answer
            answer = answer.noting(f"Left out of this answer: {listing(omitted)}." if omitted else "")
            return replace(answer, headline=opening + answer.headline)

        return labelled

    return decorate
