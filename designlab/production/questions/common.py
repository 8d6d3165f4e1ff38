"""What the simulated questions about Production share."""

from dataclasses import dataclass
from typing import Annotated

from designlab.model import Estimate, Setting
from designlab.model.words import number
from designlab.play import Bot
from designlab.play.match import Match, Results
from designlab.play.reports import mirror_match
from designlab.play.tally import score_of, win_of
from designlab.production.box import BOX
from designlab.production.rules import Rules

DEFAULT_BOT = next(iter(BOX.bots))
EverySeat = Annotated[str, Setting("Bot in every seat", choices={name: name for name in BOX.bots})]


def table_of(bot: str, rules: Rules) -> Match:
    return mirror_match(BOX, rules, BOX.bots[bot])


@dataclass(frozen=True)
class Guest:
    """One game of a bot at a table of another. The seed picks its seat, so that a run takes them all in turn.

    It adds the guest's "win", its "money", and its "lead" over the average rival.
    """

    rules: Rules
    bot: Bot
    rival: Bot

    def __call__(self, seed: int) -> Results:
        players = self.rules.players
        mine = seed % players
        game = Match(BOX.start, self.rules, [self.bot if seat == mine else self.rival for seat in range(players)])(seed)
        money = game[score_of(mine)]
        rivals = sum(game[score_of(seat)] for seat in range(players) if seat != mine) / (players - 1)
        return {**game, "win": game[win_of(mine)], "money": money, "lead": money - rivals}


def noise(estimate: Estimate, of: float = 0) -> str:
    return "" if estimate.side(of) else " (within noise)"


def dollars_more(change: Estimate) -> str:
    """
    >>> dollars_more(Estimate(-2.5, -6, 1))
    '$2.5 less (within noise)'
    """
    return f"${number(abs(change))} {'less' if change < 0 else 'more'}{noise(change)}"
