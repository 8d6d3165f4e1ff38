"""Answers to the questions that a designer asks of any game."""

from typing import Any

from designlab.model import Answer, Chart
from designlab.model.words import number, ordinal, percent, plural
from designlab.play.game import Bot, Box
from designlab.play.match import Challenge, Match, SideBySide
from designlab.play.simulation import run
from designlab.play.tally import Tally


def mirror_match(box: Box, rules: Any, bot: Bot) -> Match:
    """The same bot in every seat."""
    return Match(box.start, rules, (bot,) * rules.players)


def every_seat(bot: object) -> tuple[str, ...]:
    """The strategies of a mirror match."""
    return (f"Every seat: the {bot} bot",)


def stall_notice(tally: Tally) -> str:
    """A warning, if any game of any trial in the tally stalled."""
    worst = max(tally.rate(name) for name in tally.counts if name.rpartition(": ")[2] == "stalled")
    if not worst:
        return ""
    return f"Up to {percent(worst)} of the games stalled and were stopped; their leaders count as the winners."


def seat_balance(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    tally = run(mirror_match(box, rules, bot), games, seed)
    seats, fair = range(rules.players), 1 / rules.players
    wins = [tally.rate(f"win {seat}") for seat in seats]
    best = max(seats, key=wins.__getitem__)
    even = not any(rate.side(fair) for rate in wins)
    return Answer(
        f"With {rules.players} players the {ordinal(best + 1)} seat wins most: {percent(wins[best])} of "
        f"simulated games against a fair {percent(fair)}, which is {'within' if even else 'beyond'} noise.",
        {"First seat wins": wins[0], "Last seat wins": wins[-1], "Tie for first": tally.rate("tie")},
        [
            {"Seat": f"Player {seat + 1}", "Wins": wins[seat], "Average score": tally.mean(f"score {seat}")}
            for seat in seats
        ],
        Chart("bars", "Seat", "Wins", reference=("Fair share", fair)),
        tally.method,
        chances=("First seat wins", "Last seat wins", "Tie for first", "Wins"),
        strategies=every_seat(bot),
        notice=stall_notice(tally),
    )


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


def bot_ladder(box: Box, rules: Any, name: str, games: int, seed: int) -> Answer:
    """How one of the box's bots does against a table of each of the others."""
    bot, rivals = box.bots[name], [rival for other, rival in box.bots.items() if other != name]
    tally = run(SideBySide({str(r): Challenge(box.start, rules, bot, r) for r in rivals}), games, seed)
    wins = {str(rival): tally.rate(f"{rival}: win") for rival in rivals}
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
        strategies=(f"The {name} bot takes each seat in turn, on the same shuffle",),
        notice=stall_notice(tally),
    )
