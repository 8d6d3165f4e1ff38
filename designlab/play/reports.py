"""What a designer asks of any game: its seats, its length, its skill and its cards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from designlab.model import Answer, Chart, Estimate, Method, Question, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import Verdict, gap, highest, verdict
from designlab.play.box import Box, Players
from designlab.play.game import Bot
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, Tally
from designlab.play.trials import SideBySide, Trial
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
Report = Callable[[Box, Any, Any, int, int], Answer]
"""(box, rules, bot, games, seed) -> the answer."""


def every_seat(bot: object) -> tuple[str, ...]:
    """The `strategies` of an answer from games with this bot in every seat."""
    return (f"By seat: {name_of(bot)}" if isinstance(bot, tuple) else f"Every seat: the {name_of(bot)} bot",)


def stall_notice(games: Tally | Method) -> str:
    """A warning, if any of these games stalled."""
    if not (worst := games.stalls if isinstance(games, Tally) else games.stalled):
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


def question_for(box: Box, report: Report, name: str, title: str, games: int, **options: Any) -> Question:
    """A report as a question about one game, with a menu of its bots. `options` are those of `question`."""

    def ask(rules: Any, bot: str = next(iter(box.bots)), games: Games = games, seed: Seed = 1) -> Answer:
        return report(box, rules, bot, games, seed)

    ask.__name__ = name
    ask.__annotations__ |= {"rules": box.rules_type, "bot": Annotated[str, box.bot_setting()]}
    return question(title, **options)(ask)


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


def seat_balance(box: Box, rules: Any, bot: Players, games: int, seed: int) -> Answer:
    """A `Report` on whether the seats are fair."""
    tally = run(box.match(rules, bot), games, seed)
    wins = [tally.wins(seat) for seat in range(rules.players)]
    metrics = {"Seat gap": gap(wins), "First seat wins": wins[0], "Last seat wins": wins[-1]}
    metrics["Tie for first"] = tally.rate(OfGame.TIE)
    return simulated(
        tally,
        bot,
        seats_reason(wins, f"{rules.players} players"),
        metrics | {"Average turns": tally.mean(OfGame.TURNS)},
        [{"Seat": f"Player {n + 1}", "Wins": won, "Average score": tally.score(n)} for n, won in enumerate(wins)],
        Chart("bars", "Seat", "Wins", reference=("Fair share", 1 / len(wins))),
        chances=(*metrics, "Wins"),
        assumptions=(fair_seats(rules),),
    ).deciding(seats_decision(gap(wins), rules))


def game_length(box: Box, rules: Any, bot: Players, games: int, seed: int) -> Answer:
    """A `Report` on how many turns a game takes."""
    return length_answer(run(box.match(rules, bot), games, seed), bot, rules.players)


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
    box: Box, rules: Any, bot: Any, games: int, seed: int, against: Callable[[Bot], Trial] | None = None
) -> Answer:
    """A `Report` on how a bot does against a table of each of the box's others.

    `against(rival)` gives its games at such a table, with its "win". By default they are a `Challenge`.
    """
    bot = box.seated(bot, 1)[0]
    against = against or partial(box.challenge, rules, bot)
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
    decisions = {"over": "Keep the rules: skill counts", "under": "Give players more to decide"}
    return (decisions | {"borderline": "Skill counts only just"}).get(verdict(worth, SKILL_SHOWS), "")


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
