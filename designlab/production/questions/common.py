"""What the questions about Production share: their settings, their words, and the games that they ask of."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from designlab.model import Answer, Chart, Setting
from designlab.play import Bot
from designlab.play.match import Match
from designlab.play.reports import simulated
from designlab.play.tally import OfGame, Tally, score_of, win_of
from designlab.play.trials import Block, Columns, Derived, Results, Trial
from designlab.production.bots.tycoon import HOLDER
from designlab.production.box import BOX
from designlab.production.engine.measures import in_quarter
from designlab.production.quarters import MAX_GIZMOS
from designlab.production.rules import Rules
from designlab.words import Number, plural

DEFAULT_BOT = str(HOLDER)
EverySeat = Annotated[str, BOX.bot_setting()]
Shipment = Annotated[int, Setting("Gizmos shipped", limits=(1, MAX_GIZMOS), slider=(1, 30))]
DRAWING = ("extra_draw", "quarter_cube", "quarter_ends", "short_bag")
"""The rules for drawing from the bag."""
WORTH_HAVING = 0.1
"""A smaller average change in a price, in dollars, is no real difference."""
IN_TURN = "The bot on trial takes each seat in turn"
UNPROVEN = "This proves little about strong play: the bots follow rules of thumb, and none hits back or bargains."


def dollars(amount: Number) -> str:
    """An amount to the cent, as in −$1.50."""
    return f"{'−' if round(float(amount), 2) < 0 else ''}${abs(float(amount)):,.2f}"


def too_small(rules: Rules, shipment: int) -> str:
    """A caveat for the answer if the rules would not ship so few gizmos, and otherwise nothing."""
    if shipment >= rules.least_shipment:
        return ""
    return f"These rules ship no fewer than {plural(rules.least_shipment, 'gizmo')}, so this is a what-if."


def table_of(bot: str, rules: Rules) -> Match:
    """The games with the bot of this name in every seat."""
    return BOX.match(rules, bot)


def guest_at(rules: Rules, bot: Bot, rival: Bot = HOLDER) -> Trial:
    """The games of one bot at a table of another, with the guest's "win", "money" and "lead" over the average rival.

    The guest moves on a seat with each game.
    """
    games = BOX.match(rules, bot) if bot == rival else _Visit(rules, bot, rival)
    return Derived(games, partial(_guest_measures, rules.players))


@dataclass(frozen=True)
class _Visit:
    """A trial: one game with the bot in the seat that the seed picks, and its rival in the others."""

    rules: Rules
    bot: Bot
    rival: Bot

    def __call__(self, seed: int) -> Results:
        seats = range(self.rules.players)
        bots = [self.bot if seat == seed % len(seats) else self.rival for seat in seats]
        return {n: c.item() for n, c in Match(BOX.start, self.rules, bots).play(range(seed, seed + 1)).columns.items()}


def _guest_measures(players: int, block: Block) -> Columns:
    seats = np.array(block.seeds, np.int64) % players
    wins, scores = ([block.columns[of(seat)] for seat in range(players)] for of in (win_of, score_of))
    money = np.choose(seats, scores)
    return {"win": np.choose(seats, wins), "money": money, "lead": money - (sum(scores) - money) / (players - 1)}


def quarters_finished(rules: Rules, tally: Tally) -> list[int]:
    """The quarters, counted from 1, that at least one of these games played to the end."""
    return [quarter for quarter in range(1, rules.quarters + 1) if in_quarter(quarter, OfGame.TURNS) in tally]


def no_quarter_finished(tally: Tally, bot: str) -> Answer:
    """The answer to a question about quarters, when every game stalled in its first."""
    stalls = tally.rate(OfGame.STALLED)
    return simulated(
        tally,
        bot,
        "No simulated game finished a quarter.",
        {"Stalls": stalls},
        [{"Quarter": "First", "Stalls": stalls}],
        Chart("bars", "Quarter", "Stalls"),
        chances=("Stalls",),
        notice="No game finished its first quarter. Raise the turn limit, or change bots.",
    )
