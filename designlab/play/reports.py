"""Answers to the questions that a designer asks of any game."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from designlab.model import Answer, Chart, Estimate, Method
from designlab.model.answer import within
from designlab.model.words import Number, number, ordinal, percent, plural
from designlab.play.game import Bot, Box
from designlab.play.match import Challenge, Match, Results, SideBySide
from designlab.play.simulation import run
from designlab.play.tally import Tally

FAIR_ENOUGH = 0.02


def mirror_match(box: Box, rules: Any, bot: Bot, more: Callable[[Any], Results] | None = None) -> Match:
    """The same bot in every seat."""
    return Match(box.start, rules, (bot,) * rules.players, more)


def every_seat(bot: object) -> tuple[str, ...]:
    """The strategies of a mirror match."""
    return (f"Every seat: the {bot} bot",)


def stall_notice(tally: Tally) -> str:
    """A warning, if any game of any trial in the tally stalled."""
    if not (worst := tally.stalls):
        return ""
    return f"Up to {percent(worst)} of the games stalled and were stopped; their leaders count as the winners."


def seat_name(seat: int) -> str:
    return ordinal(seat + 1).capitalize()


def seat_gap(wins: Sequence[Number]) -> Number:
    """Between the best seat's wins and the worst's."""
    best, worst = max(wins), min(wins)
    gap = within(round(float(best - worst), 12), best, worst)
    return Estimate(gap, max(gap.low, 0), gap.high) if isinstance(gap, Estimate) else gap


def seats_answer(wins: Sequence[Number], tie: Number, turns: Number, method: Method, **details: Any) -> Answer:
    """Whether the seats are fair, however their wins were found."""
    fair, gap = 1 / len(wins), seat_gap(wins)
    best, worst = (ordinal(wins.index(pick(wins)) + 1) for pick in (max, min))
    shares = (
        f"the {best} seat wins {percent(max(wins))} and the {worst} {percent(min(wins))}, where {percent(fair)} is fair"
    )
    if isinstance(gap, Estimate) and not gap.low:
        verdict = f"No seat has an edge beyond noise: with {len(wins)} players {shares}."
    elif gap < FAIR_ENOUGH:
        verdict = f"The seats are fair enough: with {len(wins)} players {shares}."
    else:
        verdict = f"The {worst} seat needs help: with {len(wins)} players {shares}."
    metrics = {"First seat wins": wins[0], "Last seat wins": wins[-1], "Seat gap": gap, "Tie for first": tie}
    return Answer(
        verdict,
        {**metrics, "Average turns": turns},
        [{"Seat": f"Player {seat + 1}", "Wins": chance} for seat, chance in enumerate(wins)],
        Chart("bars", "Seat", "Wins", reference=("Fair share", fair)),
        method,
        chances=(*metrics, "Wins"),
        assumptions=(f"Seats within {FAIR_ENOUGH * 100:.0f} points of each other are fair enough",),
        **details,
    )


def seat_balance(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    tally = run(mirror_match(box, rules, bot), games, seed)
    wins = [tally.wins(seat) for seat in range(rules.players)]
    details = {"strategies": every_seat(bot), "notice": stall_notice(tally)}
    answer = seats_answer(wins, tally.rate("tie"), tally.mean("turns"), tally.method, **details)
    return replace(answer, rows=[{**row, "Average score": tally.score(seat)} for seat, row in enumerate(answer.rows)])


def game_length(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    tally = run(mirror_match(box, rules, bot), games, seed)
    turns = tally.distribution("turns")
    return Answer(
        f"A simulated game lasts {plural(tally.mean('turns'), 'turn')} on average, all players together; "
        f"8 in 10 take from {number(turns.quantile(0.1))} to {number(turns.quantile(0.9))}.",
        {
            "Average turns": tally.mean("turns"),
            "Lead changes": tally.mean("lead changes"),
            "Comebacks": tally.rate("comeback"),
            "Winning margin": tally.mean("margin"),
        },
        [{"Turns": length, "Chance": tally.chance("turns", length)} for length in turns.outcomes],
        Chart("bars", "Turns", "Chance"),
        tally.method,
        chances=("Chance", "Comebacks"),
        assumptions=("A comeback is a win by a player who was behind halfway through the changes of score",),
        strategies=every_seat(bot),
        notice=stall_notice(tally),
    )


def bot_ladder(box: Box, rules: Any, name: str, games: int, seed: int, bot: Bot | None = None) -> Answer:
    """How one of the box's bots, or `bot` in its place, does against a table of each of the others."""
    bot, rivals = bot or box.bots[name], [rival for other, rival in box.bots.items() if other != name]
    tally = run(SideBySide({r: Challenge(box.start, rules, bot, r) for r in rivals}), games, seed)
    wins = {str(rival): tally[rival].rate("win") for rival in rivals}
    hardest, easiest = min(wins, key=wins.__getitem__), max(wins, key=wins.__getitem__)
    return Answer(
        f"The {name} bot wins {percent(wins[hardest])} of simulated games against its hardest rival "
        f"({hardest}) and {percent(wins[easiest])} against its easiest ({easiest}); "
        f"an equal would win {percent(1 / rules.players)}.",
        {"Against the hardest": wins[hardest], "Against the easiest": wins[easiest]},
        [{"Rival": rival, "Wins": rate} for rival, rate in wins.items()],
        Chart("bars", "Rival", "Wins", reference=("Fair share", 1 / rules.players)),
        tally.method,
        chances=("Wins", "Against the hardest", "Against the easiest"),
        strategies=(f"The {bot} bot takes each seat in turn, on the same shuffle",),
        notice=stall_notice(tally),
    )
