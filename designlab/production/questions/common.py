"""What the questions about Production share."""

from dataclasses import dataclass
from typing import Annotated

from designlab.play import Bot
from designlab.play.match import Match, mirror_match
from designlab.play.reports import bot_setting
from designlab.play.tally import score_of, win_of
from designlab.play.trials import Results
from designlab.production.bots.tycoon import HOLDER
from designlab.production.box import BOX
from designlab.production.rules import Rules
from designlab.words import Number

DEFAULT_BOT = str(HOLDER)
EverySeat = Annotated[str, bot_setting(BOX)]
WORTH_HAVING = 0.1
"""A smaller average change in a price, in dollars, is no real difference."""


def table_of(bot: str, rules: Rules) -> Match:
    return mirror_match(BOX, rules, BOX.bots[bot])


def dollars(amount: Number) -> str:
    """An amount to the cent, as in −$1.50."""
    return f"{'−' if round(float(amount), 2) < 0 else ''}${abs(float(amount)):,.2f}"


@dataclass(frozen=True)
class Guest:
    """One game of a bot at a table of another, in the seat that the seed picks. Adds its "win", "money" and "lead"."""

    rules: Rules
    bot: Bot
    rival: Bot = HOLDER

    def __call__(self, seed: int) -> Results:
        seats, mine = range(self.rules.players), seed % self.rules.players
        game = Match(BOX.start, self.rules, [self.bot if seat == mine else self.rival for seat in seats])(seed)
        money, rivals = game[score_of(mine)], [game[score_of(seat)] for seat in seats if seat != mine]
        return {**game, "win": game[win_of(mine)], "money": money, "lead": money - sum(rivals) / len(rivals)}
