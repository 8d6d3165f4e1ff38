"""What a designer asks of any game: its seats, its length, its skill and its cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from designlab.model import Answer, Chart, Estimate, Method, Question, Setting, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import gap, highest, side
from designlab.play.game import Bot, Box
from designlab.play.match import Challenge, mirror_match
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, Tally
from designlab.play.trials import SideBySide, Trial
from designlab.words import Number, number, ordinal, percent, plural

FAIR_GAP = 0.02
"""Seats are fair if the best wins less than this much more often than the worst."""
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
Report = Callable[[Box, Any, Any, int, int], Answer]
"""(box, rules, bot, games, seed) -> the answer."""


def every_seat(bot: object) -> tuple[str, ...]:
    """The `strategies` of an answer from games with this bot in every seat."""
    return (f"Every seat: the {bot} bot",)


def stall_notice(tally: Tally) -> str:
    """A warning, if any game of any trial in the tally stalled."""
    if not (worst := tally.stalls):
        return ""
    return f"Up to {percent(worst)} of the games stalled and were stopped; their leaders count as the winners."


def noise(estimate: Estimate, of: float = 0) -> str:
    """Words to follow a figure that cannot yet be told from `of`."""
    return "" if estimate.side(of) else " (within noise)"


def in_points(chance: Number) -> str:
    """The size of a difference between two chances, such as "7.8 points"."""
    return plural(round(float(chance) * 100, 1), "point")


def simulated(tally: Tally, bot: object, *parts: Any, notice: str = "", **details: Any) -> Answer:
    """An answer from games with this bot in every seat, unless `strategies` says who played.

    The `parts` are its headline, metrics, rows and chart.
    """
    details = {"strategies": every_seat(bot), "method": tally.method, "notice": stall_notice(tally), **details}
    return Answer(*parts, **details).noting(notice)


def bot_setting(box: Box, label: str = "Bot in every seat") -> Setting:
    """A menu of the box's bots."""
    return Setting(label, choices={name: name for name in box.bots})


def question_for(box: Box, report: Report, name: str, title: str, games: int, **options: Any) -> Question:
    """A report as a question about one game, with a menu of its bots. `options` are those of `question`."""

    def ask(rules: Any, bot: str = next(iter(box.bots)), games: Games = games, seed: Seed = 1) -> Answer:
        return report(box, rules, box.bots[bot], games, seed)

    ask.__name__ = name
    ask.__annotations__ |= {"rules": box.rules_type, "bot": Annotated[str, bot_setting(box, "Bot")]}
    return question(title, **options)(ask)


def seat_name(seat: int) -> str:
    """A seat, counted from 0, as First, Second and so on."""
    return ordinal(seat + 1).capitalize()


def seats_answer(wins: Sequence[Number], tie: Number, turns: Number, method: Method, **details: Any) -> Answer:
    """Whether the seats of one table are fair, however their wins were found."""
    seat_gap = gap(wins)
    metrics = {"First seat wins": wins[0], "Last seat wins": wins[-1], "Seat gap": seat_gap, "Tie for first": tie}
    return Answer(
        seats_reason(wins),
        {**metrics, "Average turns": turns},
        [{"Seat": f"Player {seat + 1}", "Wins": chance} for seat, chance in enumerate(wins)],
        Chart("bars", "Seat", "Wins", reference=("Fair share", 1 / len(wins))),
        method,
        chances=(*metrics, "Wins"),
        assumptions=(f"Seats are fair if the best and the worst win within {in_points(FAIR_GAP)} of each other",),
        **details,
    ).deciding(seats_decision(seat_gap))


def seats_decision(seat_gap: Number) -> str:
    """What to do about this gap between the best seat's wins and the worst's; empty while it may be on either side."""
    return {1: "Even out the seats", 0: "", -1: "Leave the seats as they are"}[side(seat_gap, FAIR_GAP)]


def seats_reason(wins: Sequence[Number]) -> str:
    """A sentence on the best and the worst seat of one table."""
    seat_gap, games = gap(wins), "simulated games" if isinstance(wins[0], Estimate) else "games"
    best, *_, worst = sorted(range(len(wins)), key=lambda seat: -wins[seat])
    fair = "" if side(seat_gap, FAIR_GAP) > 0 else f"; a gap under {in_points(FAIR_GAP)} is fair"
    return (
        f"With {len(wins)} players the {ordinal(best + 1)} seat wins {percent(wins[best])} of {games} and the "
        f"{ordinal(worst + 1)} {percent(wins[worst])}{fair}."
    )


def seat_balance(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    """A `Report` on whether the seats are fair."""
    tally = run(mirror_match(box, rules, bot), games, seed)
    wins = [tally.wins(seat) for seat in range(rules.players)]
    details = {"strategies": every_seat(bot), "notice": stall_notice(tally)}
    answer = seats_answer(wins, tally.rate(OfGame.TIE), tally.mean(OfGame.TURNS), tally.method, **details)
    return replace(answer, rows=[{**row, "Average score": tally.score(seat)} for seat, row in enumerate(answer.rows)])


def game_length(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    """A `Report` on how many turns a game takes."""
    return length_answer(run(mirror_match(box, rules, bot), games, seed), bot, rules.players)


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


def bot_ladder(
    box: Box, rules: Any, bot: Bot, games: int, seed: int, against: Callable[[Bot], Trial] | None = None
) -> Answer:
    """A `Report` on how a bot does against a table of each of the box's others.

    `against(rival)` gives its games at such a table, with its "win". By default they are a `Challenge`.
    """
    against = against or partial(Challenge, box.start, rules, bot, luck=box.luck)
    rivals, fair = [rival for rival in box.bots.values() if rival != bot], 1 / rules.players
    tally = run(SideBySide({rival: against(rival) for rival in rivals}), games, seed)
    wins = {str(rival): tally[rival].rate("win") for rival in rivals}
    hardest, easiest = min(wins, key=wins.__getitem__), max(wins, key=wins.__getitem__)
    return simulated(
        tally,
        bot,
        f"The {bot} bot wins {percent(wins[easiest])} of simulated games against {easiest} bots and "
        f"{percent(wins[hardest])} against {hardest} bots, where {percent(fair)} is a fair share.",
        {"Against the hardest": wins[hardest], "Against the easiest": wins[easiest]},
        [{"Rival": rival, "Wins": rate} for rival, rate in wins.items()],
        Chart("bars", "Rival", "Wins", reference=("Fair share", fair)),
        chances=("Wins", "Against the hardest", "Against the easiest"),
        assumptions=(f"Skill counts if it wins {in_points(SKILL_SHOWS)} more than a fair share",),
        strategies=(f"The {bot} bot takes each seat in turn, on the same shuffle",),
    ).deciding(skill_decision(highest(list(wins.values())).rescaled(plus=-fair)))


def skill_decision(worth: Number) -> str:
    """What to do if skill is worth this share of the wins; empty while that may be on either side of the line."""
    decisions = {1: "Keep the rules: skill counts", 0: "", -1: "Give players more to decide"}
    return decisions[side(worth, SKILL_SHOWS)]


def card_ranking(
    tally: Tally, bot: Bot, reason: str, cards: Mapping[str, Row], chart: Chart, ends: Sequence[str], **details: Any
) -> Answer:
    """Cards in the order of a game's own measure of their worth: the chart's `y`, with its reference as a yardstick.

    The `reason` words the best `{card}` and its `{worth}` for the headline, and the caller adds a decision.
    `ends` names the metrics for the best card and the worst.
    """
    assert isinstance(chart.y, str) and chart.reference
    worth = {name: value for name, row in cards.items() if isinstance(value := row[chart.y], Estimate)}
    best, *_ = ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    rows: list[Row] = [{"Card": name, **cards[name]} for name in dict.fromkeys([*ranked, *cards])]
    yardstick, usual = chart.reference
    return simulated(
        tally,
        bot,
        f"{reason.format(card=best, worth=percent(worth[best]))}, against {percent(usual)} for {yardstick.lower()}.",
        dict(zip(ends, (worth[best], worth[ranked[-1]]), strict=True)) | details.pop("metrics", {}),
        rows,
        replace(chart, rows=rows[: len(ranked)]),
        chances=(chart.y, *ends, *details.pop("chances", ())),
        **details,
    )
