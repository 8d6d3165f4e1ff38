"""Questions about a table of players who each sprint at a number. They are exact where the rules allow."""

from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Annotated

import numpy as np

from designlab.die_race.engine.measures import OfRace
from designlab.die_race.questions.endings import Endings, under_habits
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.race import RaceOdds
from designlab.model import Answer, Chart, Question, Setting, question
from designlab.model.answer import Row, average
from designlab.odds.draws import MAX_PIECES
from designlab.play.reports import seat_gap, seat_name
from designlab.play.simulation import Games, Seed
from designlab.play.tally import OfGame, Tally, score_of
from designlab.words import Number, number, percent


def sprints_at(who: str, seat: int = 0) -> Setting:
    return Setting(f"{who} at", "Sprints on holding this much fuel.", limits=(1, MAX_PIECES), slider=(1, 8), seat=seat)


SEATS = ("players", "first", "second", "third", "fourth")
GAMES = 4_000
DISTANCE_ROWS = 40
Seats = tuple[int, ...]
"""The fuel that each player sprints at."""
Odds = RaceOdds | Tally


def about_habits(
    title: str, sprint_at: int = 3, main: Sequence[str] = SEATS
) -> Callable[[Callable[[Rules, Seats, Endings, Odds], Answer]], Question]:
    """Make a question, with a setting for each seat's habit, of a report on how such games end."""

    def make(report: Callable[[Rules, Seats, Endings, Odds], Answer]) -> Question:
        def ask(
            rules: Rules,
            first: Annotated[int, sprints_at("First seat sprints")] = sprint_at,
            second: Annotated[int, sprints_at("Second seat sprints")] = sprint_at,
            third: Annotated[int, sprints_at("Third seat sprints", 3)] = sprint_at,
            fourth: Annotated[int, sprints_at("Fourth seat (and later) sprints", 4)] = sprint_at,
            games: Games = GAMES,
            seed: Seed = 1,
        ) -> Answer:
            seats = (first, second, third, *[fourth] * rules.players)[: rules.players]
            return report(rules, seats, *under_habits(rules, seats, games, seed))

        ask.__name__ = report.__name__
        return question(title, main=main)(ask)

    return make


def answer_from(
    endings: Endings, headline: str, metrics: Mapping[str, Number], rows: list[Row], chart: Chart, *chances: str
) -> Answer:
    return Answer(
        headline, metrics, rows, chart, endings.method, chances, strategies=endings.strategies, notice=endings.notice
    )


@about_habits("Who wins from which seat?")
def race(rules: Rules, seats: Seats, endings: Endings, odds: Odds) -> Answer:
    wins = endings.wins[rules.tie_break]
    rows: list[Row] = [
        {
            "Seat": seat_name(seat),
            "Sprints at": held,
            "Wins": wins[seat],
            "Final bomb": endings.final_bomb[seat],
            "Never sprints": odds.rate(("never sprints", seat))
            if isinstance(odds, Tally)
            else odds.never_sprints[seat],
        }
        for seat, held in enumerate(seats)
    ]
    metrics = {
        "First seat wins": wins[0],
        "Seat gap": seat_gap(wins),
        "Tie for first": endings.tie,
        "Someone never sprints": odds.rate("someone never sprints")
        if isinstance(odds, Tally)
        else odds.someone_never_sprints,
    }
    headline = (
        f"Of {len(seats)} players, the first seat wins {percent(wins[0])} of games and the last {percent(wins[-1])}. "
        f"There is a tie for first in {percent(endings.tie)}."
    )
    chart = Chart("bars", "Seat", "Wins", y_title="Chance to win", reference=("Fair share", 1 / len(seats)))
    return answer_from(endings, headline, metrics, rows, chart, "Wins", "Final bomb", "Never sprints", *metrics)


@about_habits("Where do ties come from?")
def tie_causes(rules: Rules, seats: Seats, endings: Endings, odds: Odds) -> Answer:
    tie, outsider = endings.tie, endings.outsider
    on_zero = odds.rate("all on zero") if isinstance(odds, Tally) else odds.all_on_zero
    kinds = {
        "Everybody on 0": on_zero,
        "Bomb's drawer is tied": odds.rate("drawer tied")
        if isinstance(odds, Tally)
        else max(round(tie - on_zero - outsider, 14), 0),
        "Bomb's drawer is behind": outsider,
    }
    metrics = {"Tie for first": tie, "Everybody on 0": on_zero, "Outsider wins": outsider}
    crowning = (
        f'"Going out in style" crowns someone who was not tied for first in {percent(outsider)}.'
        if rules.players > 2
        else "With two players, the final bomb's drawer is always one of the tied."
    )
    headline = f"{percent(tie)} of games end in a tie for first, {percent(on_zero)} with everybody on 0. {crowning}"
    rows: list[Row] = [{"Tie": kind, "Of games": p, "Of ties": p / tie if tie else None} for kind, p in kinds.items()]
    chart = Chart("bars", "Tie", "Of games", y_title="Share of all games")
    return answer_from(endings, headline, metrics, rows, chart, "Of games", "Of ties", *metrics)


@about_habits("How far do the vehicles get?", sprint_at=6)
def race_distances(rules: Rules, seats: Seats, endings: Endings, odds: Odds) -> Answer:
    places = range(len(seats))
    overflow: Number
    if isinstance(odds, Tally):
        means, overflow = [odds.score(seat) for seat in places], odds.at_least(OfRace.FURTHEST, rules.last_space + 1)
        furthest = max(odds.distribution(OfRace.FURTHEST).quantile(0.999), 1)
    else:
        means, overflow = (odds.distances @ np.arange(odds.distances.shape[1])).tolist(), odds.overflow
        tails = odds.distances[:, ::-1].cumsum(axis=1)[:, ::-1].round(14).clip(max=1)
        furthest = int((tails.max(axis=0) >= 0.001).sum())

    def at_least(seat: int, distance: int) -> Number:
        return odds.at_least(score_of(seat), distance) if isinstance(odds, Tally) else tails.item(seat, distance)

    rows: list[Row] = [
        {"At least": distance, **{seat_name(seat): at_least(seat, distance) for seat in places}}
        for distance in range(0, furthest, ceil(furthest / DISTANCE_ROWS / 5) * 5 if furthest > DISTANCE_ROWS else 1)
    ]
    names = tuple(map(seat_name, places))
    headline = (
        f"With these habits the first seat averages {number(means[0])} spaces and the last {number(means[-1])}. "
        f"Someone runs past space {rules.last_space} in {percent(overflow)} of games."
    )
    metrics = {"Average distance": average(means), "Track overflows": overflow}
    chart = Chart("lines", "At least", names, y_title="Chance of at least this far")
    return answer_from(endings, headline, metrics, rows, chart, "Track overflows", *names)


@about_habits("How many turns does a game last?", main=("fuel", "players", "ending_bomb", "actions_per_turn"))
def race_length(rules: Rules, seats: Seats, endings: Endings, odds: Odds) -> Answer:
    turns = odds.distribution(OfGame.TURNS) if isinstance(odds, Tally) else odds.turns
    mean = odds.mean(OfGame.TURNS) if isinstance(odds, Tally) else turns.mean()
    short, long = turns.quantile(0.1), turns.quantile(0.9)
    rows: list[Row] = [
        {"Turns": count, "Chance": odds.chance(OfGame.TURNS, count), "At most": odds.at_most(OfGame.TURNS, count)}
        if isinstance(odds, Tally)
        else {"Turns": count, "Chance": chance, "At most": turns.at_most(count)}
        for count, chance in turns.items()
    ]
    headline = (
        f"A game lasts {number(mean)} turns on average, {number(mean / rules.players)} for each of {rules.players} "
        f"players. At least 8 games in 10 take from {short} to {long}."
    )
    metrics = {"Average turns": mean, "Short (1 in 10)": short, "Long (1 in 10)": long}
    return answer_from(endings, headline, metrics, rows, Chart("bars", "Turns", "Chance"), "Chance", "At most")
