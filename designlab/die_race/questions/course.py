"""Questions about the course of a race: its turns, its track, its drama, and all the main figures at once."""

from dataclasses import replace
from math import ceil
from typing import Annotated

from designlab.die_race.box import BOX
from designlab.die_race.engine.measures import OfRace
from designlab.die_race.questions.common import (
    BEST,
    DOUBTS,
    EveryTable,
    Habits,
    OtherCounts,
    Player,
    Table,
    screening,
    tables_for,
    who_plays,
)
from designlab.die_race.questions.endings import TIE, TURNS, endings, habit_odds
from designlab.die_race.questions.seats import MOST_LEFT, WORST_GAP, WORST_TIES, flaws
from designlab.die_race.questions.skill import MEASURE, WORTH, worth_of_skill
from designlab.die_race.rules import Rules
from designlab.model import Answer, Chart, Method, Setting, progress, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import average, highest, verdict
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import AIMS, in_points, length_answer, length_headline, seat_name, simulated, stall_notice
from designlab.play.simulation import Games, Seed, run
from designlab.play.tally import OfGame, score_of
from designlab.words import Number, number, plural, rough_percent

TRACK_ROWS = 30
OUT_OF_TRACK = "The last space is reached"
COMEBACK = "A comeback is a win by a player who was behind halfway through the game's sprints"
DRAMA_AVERAGES = {
    "Turns": OfGame.TURNS,
    "Lead changes": OfGame.LEAD_CHANGES,
    "Winning margin": OfGame.MARGIN,
    "Fuel spent": OfRace.FUEL_SPENT,
    "Fuel lost to bombs": OfRace.FUEL_LOST,
}
DRAMA_CHANCES = {
    "Comeback": OfGame.COMEBACK,
    "Tie for first": OfGame.TIE,
    "Won on a tie, from behind": OfRace.WON_FROM_BEHIND,
    "A sprint hits the dice cap": OfRace.DICE_CAP,
    OUT_OF_TRACK: OfRace.TRACK_END,
}


@question("How many turns does a game take?", main=("players", "fuel", "ending_bomb", "bot"))
def race_turns(rules: Rules, bot: Player = BEST, habits: Habits = (), games: Games = 16_000, seed: Seed = 1) -> Answer:
    (table,) = tables = tables_for(rules, bot, habits)
    if not (odds := habit_odds(table)):
        return replace(length_answer(run(table.match(), games, seed), bot, rules.players), strategies=who_plays(tables))
    turns = odds.turns
    mean, short, long = turns.mean(), turns.quantile(0.1), turns.quantile(0.9)
    return Answer(
        length_headline(mean, short, long, rules.players),
        {"Average turns": mean, "Short (1 in 10)": short, "Long (1 in 10)": long},
        [{"Turns": count, "Chance": chance, "At most": turns.at_most(count)} for count, chance in turns.items()],
        Chart("bars", "Turns", "Chance"),
        chances=("Chance", "At most"),
        strategies=who_plays(tables),
    )


@question(
    "How long should the track be?", main=("max_dice", "last_space", "one_in"), doubts=DOUBTS, screening=screening
)
def race_track(
    rules: Rules,
    one_in: Annotated[int, Setting("It may run out in 1 game in", limits=(2, 1_000), slider=(10, 200), step=10)] = 100,
    bot: EveryTable = EVERY_TABLE,
    habits: Habits = (),
    other_counts: OtherCounts = True,
    games: Games = 16_000,
    seed: Seed = 1,
) -> Answer:
    """How many spaces the races need. They are run on an endless track, to show how far the vehicles would go."""
    tables = tables_for(rules.with_changes(past_the_end="keep_counting"), bot, habits, other_counts)
    answers = progress.each(lambda table: _track(table, one_in, games, seed), tables, "Playing each table")
    longest = max(answers, key=lambda each: (each.metrics["Track overflows"], each.metrics["Spaces needed"]))
    most = {name: highest([each.metrics[name] for each in answers]) for name in ("Track overflows", "Spaces needed")}
    decisions = {"over": "Lengthen the track", "under": "Keep the track: it is long enough"}
    decisions["borderline"] = "The track is only just long enough"
    return replace(
        longest,
        headline=f"{longest.headline} For 1 game in {one_in}, it needs {number(most['Spaces needed'])} spaces.",
        metrics={**longest.metrics, **most},
        method=Method.weakest(each.method for each in answers),
        strategies=who_plays(tables),
    ).deciding(decisions.get(verdict(most["Track overflows"], 1 / one_in, max(0.5 / one_in, 0.002)), ""))


def _track(table: Table, one_in: int, games: int, seed: int) -> Answer:
    rules, seats, needed = table.rules, range(table.rules.players), 1 / one_in
    spaces: Number
    if odds := habit_odds(table):
        method, notice, means = Method(), "", (odds.distances @ range(len(odds.passes))).tolist()
        spaces, furthest = (int((odds.passes > share).sum()) for share in (needed, 0.001))
    else:
        tally = run(table.match(), games, seed)
        method, notice, means = tally.method, stall_notice(tally), [tally.score(seat) for seat in seats]
        spaces, furthest = tally.quantile(OfRace.FURTHEST, 1 - needed), int(max(tally.counts[OfRace.FURTHEST]))

    def passes(space: int, seat: int | None = None) -> Number:
        """The chance that this seat goes past a space, or else that anyone does."""
        if odds:
            return float(odds.passes[space:][:1].sum() if seat is None else odds.distances[seat, space + 1 :].sum())
        return tally.at_least(OfRace.FURTHEST if seat is None else score_of(seat), space + 1)

    over, names = passes(rules.last_space), [f"{seat_name(seat)} seat" for seat in seats]
    rows: list[Row] = [
        {"Space": space, "Passed": passes(space), **{names[seat]: passes(space, seat) for seat in seats}}
        for space in range(0, max(furthest, 1), ceil(furthest / TRACK_ROWS / 10) * 10 if furthest > TRACK_ROWS else 1)
    ]
    return Answer(
        f"With {table}, someone passes space {rules.last_space} in {rough_percent(over)} of games.",
        {"Track overflows": over, "Spaces needed": spaces, "Average distance": average(means)},
        rows,
        Chart("lines", "Space", "Passed", y_title="Games in which someone passes it", reference=("Accepted", needed)),
        method,
        chances=("Track overflows", "Passed", *names),
        notice=notice,
        scopes=dict.fromkeys(("Track overflows", "Average distance"), str(table)),
    )


@question("How dramatic is a race?", main=("bot", "players", "max_dice", "ending_bomb"))
def race_drama(rules: Rules, bot: Player = BEST, games: Games = 16_000, seed: Seed = 1) -> Answer:
    (table,) = tables_for(rules, bot)
    tally = run(table.match(), games, seed)
    averages = {label: tally.mean(name) for label, name in DRAMA_AVERAGES.items()}
    chances = {label: tally.rate(name) for label, name in DRAMA_CHANCES.items()}
    return simulated(
        tally,
        bot,
        f"With {table}, expect a comeback in {rough_percent(chances['Comeback'])} of games. The lead changes hands "
        f"{plural(round(averages['Lead changes'], 1), 'time')} on average, and the winner ends "
        f"{plural(round(averages['Winning margin']), 'space')} clear.",
        {label: (averages | chances)[label] for label in ("Lead changes", "Winning margin", "Comeback")},
        [{"In one game": label, "Result": result} for label, result in (averages | chances).items()],
        Chart("bars", "Event", "Games", rows=[{"Event": label, "Games": rate} for label, rate in chances.items()]),
        chances=(*chances, "Games"),
        assumptions=(COMEBACK, "Fuel lost to bombs includes what the ending bomb catches"),
    )


@question("How does this version score?", main=("last_sprint", "first_turn_actions", "head_start"), screening=screening)
def race_scorecard(
    rules: Rules, bot: EveryTable = EVERY_TABLE, other_counts: OtherCounts = True, games: Games = 16_000, seed: Seed = 1
) -> Answer:
    """The main figures of the other questions, from the same games. `compare` makes a scorecard of it."""
    own, *_ = ends = endings(tables_for(rules, bot, (), other_counts), games, seed)
    table = own.table
    tally = run(table.match(), games, seed)
    of_own = {"Average turns": own.figures[TURNS], "Comebacks": tally.rate(OfGame.COMEBACK)}
    if table.plays_to_win:
        of_own[WORTH] = worth_of_skill(rules, BOX.default_bot, max(games // 4, 1), seed)[0]
    if rules.past_the_end != "first_wins":  # or else that is how a race is meant to end
        of_own[OUT_OF_TRACK] = tally.rate(OfRace.TRACK_END)
    aims = AIMS | {OUT_OF_TRACK: Aim("less", "the most room on its track")}
    alike = [each for each in ends if each.table.who == table.who]
    gaps = dict(sorted((f"Seat gap, {each.table.rules.players} players", each.seat_gap) for each in alike))
    answer = flaws(ends, (str(table), of_own | {"Tie for first": own.figures[TIE]}), (table.who, gaps))
    metrics, scopes = answer.metrics, answer.scopes
    left = f", and {rough_percent(metrics[MOST_LEFT])} of players never leave the start" if MOST_LEFT in metrics else ""
    return replace(
        answer,
        headline=f"At the worst tables the seats are {in_points(round(float(metrics[WORST_GAP]), 2))} apart, "
        f"{rough_percent(metrics[WORST_TIES])} of games are tied{left}. Compare that with another version.",
        rows=[{"Figure": name, "Value": value, "At a table of": scopes[name]} for name, value in metrics.items()],
        chart=Chart("bars", "Table", ("Seat gap", "Ties", "Left at the start"), y_title="Share", rows=answer.rows),
        assumptions=(*answer.assumptions, COMEBACK, MEASURE),
        aims={**answer.aims, **{name: aims[name] for name in of_own}}
        | dict.fromkeys([*gaps, "Tie for first"], Aim("less", "")),
    )
