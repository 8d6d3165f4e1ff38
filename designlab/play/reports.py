"""The lines and sentences that every game's answers share, on seats, length and skill."""

from collections.abc import Sequence
from typing import Any

from designlab.model import Answer, Chart, Estimate, Method
from designlab.model.answer import Aim
from designlab.model.estimate import Verdict, verdict
from designlab.play.tally import OfGame, Tally
from designlab.words import Number, name_of, number, ordinal, percent, plural, rough_percent

SKILL_SHOWS = 0.03
"""Skill counts if it moves a player's wins further than this from a fair share."""
AIMS = {
    "Seat gap": Aim("less", "the fairest seats"),
    "Tie for first": Aim("less", "the fewest ties"),
    "Average turns": Aim("less", "the shortest game"),
    "Comebacks": Aim("more", "the most comebacks"),
    "Worth of skill": Aim("more", "the most reward for skill"),
}
"""For the scorecard of any game."""


def every_seat(bot: object) -> tuple[str, ...]:
    """The `strategies` of an answer from games with this bot in every seat."""
    return (f"By seat: {name_of(bot)}" if isinstance(bot, tuple) else f"Every seat: the {name_of(bot)} bot",)


def stall_notice(games: Tally | Method) -> str:
    """A warning, if any of these games stalled."""
    if not (worst := games.stalls if isinstance(games, Tally) else games.stalled):
        return ""
    return f"Up to {percent(worst)} of the games stalled and were stopped; their leaders count as the winners."


def in_points(chance: Number) -> str:
    """The size of a difference between two chances, such as "7.8 points"."""
    return plural(round(float(chance) * 100, 1), "point")


def simulated(tally: Tally, bot: object, *parts: Any, notice: str = "", **details: Any) -> Answer:
    """An answer from games with this bot in every seat, unless `strategies` says who played.

    The `parts` are its headline, metrics, rows and chart.
    """
    details = {"strategies": every_seat(bot), "method": tally.method, "notice": stall_notice(tally), **details}
    return Answer(*parts, **details).noting(notice)


def seat_name(seat: int) -> str:
    """A seat, counted from 0, as First, Second and so on."""
    return ordinal(seat + 1).capitalize()


def seats_verdict(seat_gap: Number, rules: Any) -> Verdict:
    """Whether this gap between the best seat's wins and the worst's is "over" the designer's line for fair seats."""
    return verdict(seat_gap, rules.fair_gap / 100)


def seats_decision(seat_gap: Number, rules: Any) -> str:
    """What to do about that gap; empty while it is too early to say."""
    decisions = {"over": "Even out the seats", "under": "The seats are fair", "borderline": "The seats are borderline"}
    return decisions.get(seats_verdict(seat_gap, rules), "")


def seats_reason(wins: Sequence[Number], table: object) -> str:
    """A sentence on the best and the worst seat of one table, which is named like "3 experts"."""
    best, *_, worst = sorted(range(len(wins)), key=lambda seat: -wins[seat])
    return (
        f"With {table}, the {ordinal(best + 1)} seat wins {rough_percent(wins[best])} and the {ordinal(worst + 1)} "
        f"{rough_percent(wins[worst])}."
    )


def fair_seats(rules: Any) -> str:
    """The assumption behind a verdict on seats."""
    return f"Seats are fair if the best and the worst win within {in_points(rules.fair_gap / 100)} of each other"


def length_headline(mean: Number, short: Number, long: Number, players: int) -> str:
    """For games of `mean` turns, of which 1 in 10 is as `short` as that and 1 in 10 as `long`."""
    games = "simulated games" if isinstance(mean, Estimate) else "games"
    return (
        f"Allow for {plural(round(mean), 'turn')} in all, {number(round(float(mean) / players, 1))} for each of "
        f"{players} players. Eight {games} in ten take from {number(short)} to {number(long)} turns."
    )


def length_answer(tally: Tally, bot: object, players: int) -> Answer:
    """How many turns the games of this tally took."""
    mean, (short, long) = tally.mean(OfGame.TURNS), (tally.quantile(OfGame.TURNS, q) for q in (0.1, 0.9))
    return simulated(
        tally,
        bot,
        length_headline(mean, short, long, players),
        {
            "Average turns": mean,
            "Short (1 in 10)": short,
            "Long (1 in 10)": long,
            "Lead changes": tally.mean(OfGame.LEAD_CHANGES),
            "Comebacks": tally.rate(OfGame.COMEBACK),
            "Winning margin": tally.mean(OfGame.MARGIN),
        },
        [
            {"Turns": n, "Chance": tally.chance(OfGame.TURNS, n), "At most": tally.at_most(OfGame.TURNS, n)}
            for n in tally.distribution(OfGame.TURNS).outcomes
        ],
        Chart("bars", "Turns", "Chance"),
        chances=("Chance", "At most", "Comebacks"),
        assumptions=("A comeback is a win by a player who was behind halfway through the moves that score",),
    )


def skill_decision(worth: Number) -> str:
    """What to do if skill is worth this share of the wins; empty while that may be on either side of the line."""
    decisions = {"over": "Keep the rules: skill counts", "under": "Give players more to decide"}
    return (decisions | {"borderline": "Skill counts only just"}).get(verdict(worth, SKILL_SHOWS), "")
