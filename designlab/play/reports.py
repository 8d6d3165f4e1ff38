"""What a designer asks of any game: its seats, its length, its skill and its cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, Any

from designlab.model import Answer, Chart, Estimate, Method, Question, Setting, question
from designlab.model.answer import Row, within
from designlab.play.game import Bot, Box
from designlab.play.match import Challenge, Match, Results, SideBySide
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, Tally
from designlab.words import Number, number, ordinal, percent, plural

FAIR_ENOUGH = 0.02
Report = Callable[[Box, Any, Any, int, int], Answer]
"""Of a game, its rules, a bot, the number of games and a seed."""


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


def noise(estimate: Estimate, of: float = 0) -> str:
    return "" if estimate.side(of) else " (within noise)"


def simulated(tally: Tally, bot: object, *parts: Any, notice: str = "", **details: Any) -> Answer:
    """An answer from games with this bot in every seat, unless `strategies` says who played.

    The `parts` are its headline, metrics, rows and chart.
    """
    details = {"strategies": every_seat(bot), "method": tally.method, "notice": stall_notice(tally), **details}
    return Answer(*parts, **details).noting(notice)


def bot_setting(box: Box, label: str = "Bot in every seat") -> Setting:
    return Setting(label, choices={name: name for name in box.bots})


def question_for(box: Box, report: Report, name: str, title: str, games: int, **options: Any) -> Question:
    """A report as a question about one game, with a menu of its bots. `options` are those of `question`."""

    def ask(rules: Any, bot: str = next(iter(box.bots)), games: Games = games, seed: Seed = 1) -> Answer:
        return report(box, rules, box.bots[bot], games, seed)

    ask.__name__, vars(ask)["made_of"] = name, (box, report)  # for the cache, since the box may be a user's own
    ask.__annotations__ |= {"rules": box.rules_type, "bot": Annotated[str, bot_setting(box, "Bot")]}
    return question(title, **options)(ask)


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
    is_noise = isinstance(gap, Estimate) and not gap.low
    decision = "" if is_noise else "The seats are fair enough" if gap < FAIR_ENOUGH else f"The {worst} seat needs help"
    metrics = {"First seat wins": wins[0], "Last seat wins": wins[-1], "Seat gap": gap, "Tie for first": tie}
    return Answer(
        f"{decision or 'No seat has an edge beyond noise'}: with {len(wins)} players the {best} seat wins "
        f"{percent(max(wins))} and the {worst} {percent(min(wins))}, where {percent(fair)} is fair.",
        {**metrics, "Average turns": turns},
        [{"Seat": f"Player {seat + 1}", "Wins": chance} for seat, chance in enumerate(wins)],
        Chart("bars", "Seat", "Wins", reference=("Fair share", fair)),
        method,
        chances=(*metrics, "Wins"),
        assumptions=(f"Seats within {FAIR_ENOUGH * 100:.0f} points of each other are fair enough",),
        decision=decision,
        **details,
    )


def seat_balance(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    tally = run(mirror_match(box, rules, bot), games, seed)
    wins = [tally.wins(seat) for seat in range(rules.players)]
    details = {"strategies": every_seat(bot), "notice": stall_notice(tally)}
    answer = seats_answer(wins, tally.rate(OfGame.TIE), tally.mean(OfGame.TURNS), tally.method, **details)
    return replace(answer, rows=[{**row, "Average score": tally.score(seat)} for seat, row in enumerate(answer.rows)])


def game_length(box: Box, rules: Any, bot: Bot, games: int, seed: int) -> Answer:
    return length_answer(run(mirror_match(box, rules, bot), games, seed), bot, rules.players)


def length_answer(tally: Tally, bot: Bot, players: int) -> Answer:
    turns, mean = tally.distribution(OfGame.TURNS), tally.mean(OfGame.TURNS)
    short, long = turns.quantile(0.1), turns.quantile(0.9)
    swing = f" So a long game is {number(round(long / short, 1))} times a short one." if long >= 2 * short > 0 else ""
    return simulated(
        tally,
        bot,
        f"Allow for {plural(round(mean), 'turn')}, {number(round(mean / players, 1))} for each of {players} players, "
        f"on average; 8 in 10 simulated games take from {number(short)} to {number(long)}.{swing}",
        {
            "Average turns": mean,
            "Lead changes": tally.mean(OfGame.LEAD_CHANGES),
            "Comebacks": tally.rate(OfGame.COMEBACK),
            "Winning margin": tally.mean(OfGame.MARGIN),
        },
        [{"Turns": length, "Chance": tally.chance(OfGame.TURNS, length)} for length in turns.outcomes],
        Chart("bars", "Turns", "Chance"),
        chances=("Chance", "Comebacks"),
        assumptions=("A comeback is a win by a player who was behind halfway through the moves that score",),
    )


def bot_ladder(box: Box, rules: Any, bot: Bot, games: int, seed: int, name: str = "") -> Answer:
    """How a bot does against a table of each of the box's others. It stands in for the one of that `name`."""
    rivals, fair = [rival for other, rival in box.bots.items() if other != (name or str(bot))], 1 / rules.players
    tally = run(SideBySide({r: Challenge(box.start, rules, bot, r) for r in rivals}), games, seed)
    wins = {str(rival): tally[rival].rate("win") for rival in rivals}
    hardest, easiest = min(wins, key=wins.__getitem__), max(wins, key=wins.__getitem__)
    verdict = "Skill counts" if wins[easiest].side(fair) > 0 else "No sign of skill"
    return simulated(
        tally,
        bot,
        f"{verdict}: where an equal would win {percent(fair)}, the {name or bot} bot wins {percent(wins[easiest])} of "
        f"simulated games against its easiest rival, {easiest}{noise(wins[easiest], fair)}, and "
        f"{percent(wins[hardest])} against its hardest, {hardest}{noise(wins[hardest], fair)}.",
        {"Against the hardest": wins[hardest], "Against the easiest": wins[easiest]},
        [{"Rival": rival, "Wins": rate} for rival, rate in wins.items()],
        Chart("bars", "Rival", "Wins", reference=("Fair share", fair)),
        chances=("Wins", "Against the hardest", "Against the easiest"),
        strategies=(f"The {bot} bot takes each seat in turn, on the same shuffle",),
    )


def card_ranking(
    tally: Tally, bot: Bot, verdict: str, cards: Mapping[str, Row], chart: Chart, ends: Sequence[str], **details: Any
) -> Answer:
    """Cards in the order of a game's own measure of their worth: the chart's `y`, with its reference as a yardstick.

    `ends` names the metrics for the best card and the worst.
    """
    assert isinstance(chart.y, str) and chart.reference
    worth = {name: value for name, row in cards.items() if isinstance(value := row[chart.y], Estimate)}
    best, *_ = ranked = sorted(worth, key=worth.__getitem__, reverse=True)
    rows: list[Row] = [{"Card": name, **cards[name]} for name in dict.fromkeys([*ranked, *cards])]
    worst, (yardstick, usual) = ranked[-1], chart.reference
    return simulated(
        tally,
        bot,
        f"{verdict} {chart.y}: from {percent(worth[best])} with {best} to {percent(worth[worst])} with {worst}"
        f"{noise(worth[best], worth[worst].high)}, against {percent(usual)} with {yardstick.lower()}.",
        dict(zip(ends, (worth[best], worth[worst]), strict=True)) | details.pop("metrics", {}),
        rows,
        replace(chart, rows=rows[: len(ranked)]),
        chances=(chart.y, *ends, *details.pop("chances", ())),
        **details,
    )
