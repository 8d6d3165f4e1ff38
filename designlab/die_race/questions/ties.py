"""Questions about ties, and the rules that break them."""

from dataclasses import replace
from math import ceil
from typing import Annotated

import numpy as np

from designlab.die_race.questions.basic_game import DECK, DUEL, SCORING, TO_WIN, TURNS, basic_game, to_win
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import TooLarge
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.matchup import perfect_finish, play_differs
from designlab.die_race.solvers.race import race_odds, race_turns
from designlab.errors import InputError
from designlab.model import Answer, Chart, Method, Setting, progress, question
from designlab.model.answer import Cell, Row
from designlab.model.words import Number, listing, number, ordinal, percent, plural
from designlab.odds.draws import MAX_PIECES


def _sprints_at(who: str) -> Setting:
    return Setting(f"{who} at", "Sprints on holding this much fuel.", limits=(1, MAX_PIECES), slider=(1, 8))


First = Annotated[int, _sprints_at("First seat sprints")]
Second = Annotated[int, _sprints_at("Second seat sprints")]
Third = Annotated[int, _sprints_at("Third seat sprints")]
Fourth = Annotated[int, _sprints_at("Fourth seat (and later) sprints")]

SEATS = ("players", "first", "second", "third", "fourth")
RACE = ("players", *DECK, *TURNS, *SCORING)
ANY_TIE_RULE = tuple(name for name in DUEL if name != "tie_break")
RULE_NAMES = {"final_bomb": "Final bomb", "next_bomb": "Next bomb", "shared": "Shared win"}
NO_SPARE_BOMB = "Drawing for the next bomb needs a spare one, and this game ends on its last."
TOO_SMALL_TO_FEEL = 0.01
TOO_SMALL_TO_SHOW = 0.001
DISTANCE_ROWS = 40

with_habits = basic_game()


def _seats(rules: Rules, *sprint_at: int) -> tuple[int, ...]:
    """A number for each player. The last serves for any further seats."""
    return tuple(sprint_at[min(seat, len(sprint_at) - 1)] for seat in range(rules.players))


def _habits(seats: tuple[int, ...]) -> tuple[str, ...]:
    if len(set(seats)) == 1:
        return (f"Everyone sprints as soon as they hold {seats[0]} fuel",)
    return (f"In seat order, the players sprint as soon as they hold {listing(seats)} fuel",)


def _seat(seat: int) -> str:
    return ordinal(seat + 1).capitalize()


def _gap(wins: tuple[float, ...]) -> float:
    """Between the best seat's wins and the worst's."""
    return round(max(wins) - min(wins), 12)


def _in_points(chance: float) -> str:
    return plural(chance * 100, "point")


@question("Who wins from which seat?", uses=(*RACE, "tie_break"), main=SEATS, live=("players", "first"))
@with_habits
def race(rules: Rules, first: First = 3, second: Second = 3, third: Third = 3, fourth: Fourth = 3) -> Answer:
    seats = _seats(rules, first, second, third, fourth)
    odds = race_odds(rules, seats)
    rows: list[Row] = [
        {
            "Seat": _seat(seat),
            "Sprints at": held,
            "Wins": odds.wins[seat],
            "Final bomb": odds.finish.final_bomb[seat],
            "Never sprints": odds.never_sprints[seat],
        }
        for seat, held in enumerate(seats)
    ]
    metrics: dict[str, Number] = {
        "First seat wins": odds.wins[0],
        "Seat gap": _gap(odds.wins),
        "Tie for first": odds.tie,
        "Someone never sprints": odds.someone_never_sprints,
    }
    return Answer(
        f"of {len(seats)} players, the first seat wins {percent(odds.wins[0])} of games and the last "
        f"{percent(odds.wins[-1])}. There is a tie for first in {percent(odds.tie)}.",
        metrics,
        rows,
        Chart("bars", "Seat", "Wins", y_title="Chance to win", reference=("Fair share", 1 / len(seats))),
        chances=("Wins", "Final bomb", "Never sprints", *metrics),
        strategies=_habits(seats),
    )


@question("Where do ties come from?", uses=RACE, main=SEATS, live=("players", "first"))
@with_habits
def tie_causes(rules: Rules, first: First = 3, second: Second = 3, third: Third = 3, fourth: Fourth = 3) -> Answer:
    seats = _seats(rules, first, second, third, fourth)
    odds = race_odds(rules, seats)
    outsider = odds.finish.outsider
    kinds = {
        "Everybody on 0": odds.all_on_zero,
        "Bomb's drawer is tied": max(round(odds.tie - odds.all_on_zero - outsider, 14), 0),
        "Bomb's drawer is behind": outsider,
    }
    metrics = {"Tie for first": odds.tie, "Everybody on 0": odds.all_on_zero, "Outsider wins": outsider}
    crowning = (
        f'"Going out in style" crowns someone who was not tied for first in {percent(outsider)}.'
        if len(seats) > 2
        else "With two players, the final bomb's drawer is always one of the tied."
    )
    return Answer(
        f"{percent(odds.tie)} of games end in a tie for first, {percent(odds.all_on_zero)} with everybody on 0. "
        f"{crowning}",
        metrics,
        [{"Tie": kind, "Of games": p, "Of ties": p / odds.tie if odds.tie else None} for kind, p in kinds.items()],
        Chart("bars", "Tie", "Of games", y_title="Share of all games"),
        chances=("Of games", "Of ties", *metrics),
        strategies=_habits(seats),
    )


@question("How far do the vehicles get?", uses=(*RACE, "last_space"), main=SEATS, live=("players",))
@with_habits
def race_distances(rules: Rules, first: First = 6, second: Second = 6, third: Third = 6, fourth: Fourth = 6) -> Answer:
    seats = _seats(rules, first, second, third, fourth)
    odds = race_odds(rules, seats)
    means = (odds.distances @ np.arange(odds.distances.shape[1])).tolist()
    at_least = odds.distances[:, ::-1].cumsum(axis=1)[:, ::-1].round(14).clip(max=1)
    furthest = int((at_least.max(axis=0) >= 0.001).sum())
    rows: list[Row] = [
        {"At least": distance, **{_seat(seat): at_least.item(seat, distance) for seat in range(len(seats))}}
        for distance in range(0, furthest, ceil(furthest / DISTANCE_ROWS / 5) * 5 if furthest > DISTANCE_ROWS else 1)
    ]
    names = tuple(_seat(seat) for seat in range(len(seats)))
    return Answer(
        f"the first seat averages {number(means[0])} spaces and the last {number(means[-1])}. Someone runs past "
        f"space {rules.last_space} in {percent(odds.overflow)} of games.",
        {"Average distance": sum(means) / len(means), "Track overflows": odds.overflow},
        rows,
        Chart("lines", "At least", names, y_title="Chance of at least this far"),
        chances=("Track overflows", *names),
        strategies=_habits(seats),
    )


@question(
    "How many turns does a game last?",
    uses=("players", *DECK, *TURNS),
    main=("fuel", "players", "ending_bomb", "actions_per_turn"),
    live=("fuel",),
)
@with_habits
def race_length(rules: Rules, first: First = 3, second: Second = 3, third: Third = 3, fourth: Fourth = 3) -> Answer:
    seats = _seats(rules, first, second, third, fourth)
    turns = race_turns(rules, seats)
    short, long = turns.quantile(0.1), turns.quantile(0.9)
    return Answer(
        f"a game lasts {number(turns.mean())} turns on average, {number(turns.mean() / len(seats))} for each of "
        f"{len(seats)} players. At least 8 games in 10 take from {short} to {long}.",
        {"Average turns": turns.mean(), "Short (1 in 10)": short, "Long (1 in 10)": long},
        [{"Turns": count, "Chance": chance, "At most": turns.at_most(count)} for count, chance in turns.items()],
        Chart("bars", "Turns", "Chance"),
        chances=("Chance", "At most"),
        strategies=_habits(seats),
    )


def _tie_breaks(rules: Rules) -> list[str]:
    return [name for name in RULE_NAMES if name != "next_bomb" or rules.bombs > rules.ending_bomb]


def _fairest(gaps: dict[str, float]) -> str:
    fairest, *others = sorted(gaps, key=gaps.__getitem__)
    least = f"leaving {_in_points(gaps[fairest])} between the best seat's wins and the worst's"
    if gaps[others[-1]] - gaps[fairest] < TOO_SMALL_TO_SHOW:
        return f"the rules are about equally fair, {least}"
    rest = listing(f"{number(gaps[name] * 100)} for {RULE_NAMES[name].lower()}" for name in others)
    return f"{RULE_NAMES[fairest].lower()} is fairest, {least}, against {rest}"


def _side_by_side(
    rules: Rules,
    finishes: dict[str, Finish],
    extra: dict[str, dict[str, Cell]],
    method: Method,
    strategies: tuple[str, ...],
) -> Answer:
    """The tie rules compared. `extra` gives each rule further columns."""
    wins = {name: finish.wins(name) for name, finish in finishes.items()}
    gaps = {name: _gap(by_seat) for name, by_seat in wins.items()}
    rows: list[Row] = [
        {
            "Tie rule": RULE_NAMES[name],
            "Seat gap": gaps[name],
            "Changes hands": finish.changes_hands(name),
            "Draws per tie": finish.extra_draws if name == "next_bomb" else 0,
            **extra[name],
        }
        for name, finish in finishes.items()
    ]
    bars: list[Row] = [
        {"Seat": _seat(seat), "Tie rule": RULE_NAMES[name], "Wins": chance}
        for name, by_seat in wins.items()
        for seat, chance in enumerate(by_seat)
    ]
    metrics = {f"Seat gap, {RULE_NAMES[name].lower()}": gap for name, gap in gaps.items()}
    return Answer(
        f"with {rules.players} players {_fairest(gaps)}.",
        metrics,
        rows,
        Chart(
            "bars", "Seat", "Wins", "Tie rule", "Chance to win", reference=("Fair share", 1 / rules.players), rows=bars
        ),
        method,
        chances=("Wins", "Seat gap", "Changes hands", *extra["final_bomb"], *metrics),
        strategies=strategies,
        notice="" if "next_bomb" in finishes else NO_SPARE_BOMB,
    )


@question("Which tie-breaker is fairest?", uses=RACE, main=SEATS, live=("players", "first"))
@with_habits
def tie_rules(rules: Rules, first: First = 3, second: Second = 3, third: Third = 3, fourth: Fourth = 3) -> Answer:
    seats = _seats(rules, first, second, third, fourth)
    finish, names = race_odds(rules, seats).finish, _tie_breaks(rules)
    extra: dict[str, dict[str, Cell]] = {
        name: {"First seat wins": finish.wins(name)[0], "Outsider wins": finish.outsider if name == "final_bomb" else 0}
        for name in names
    }
    return _side_by_side(rules, dict.fromkeys(names, finish), extra, Method(), _habits(seats))


def _perfect_finishes(rules: Rules, names: list[str]) -> dict[str, Finish]:
    finishes = progress.each(
        lambda name: perfect_finish(rules.with_changes(tie_break=name)), names, "Solving each duel"
    )
    return dict(zip(names, finishes, strict=True))


@question("Does the tie-breaker change perfect play?", uses=ANY_TIE_RULE, main=("fuel", "ending_bomb"), live=())
@to_win
def duel_tie_rules(rules: Rules) -> Answer:
    finishes = _perfect_finishes(rules, _tie_breaks(rules))
    extra: dict[str, dict[str, Cell]] = {
        name: {"Ties": finish.tie, "Play differs": play_differs(rules.with_changes(tie_break=name), "final_bomb")}
        for name, finish in finishes.items()
    }
    answer = _side_by_side(rules, finishes, extra, TO_WIN, ("Both players play perfectly for the tie rule in force",))
    other = list(finishes)[1]
    differs = answer.text("Play differs", extra[other]["Play differs"])
    change = f"Moving from final bomb to {RULE_NAMES[other].lower()} changes a move in {differs} of games."
    return replace(answer, headline=f"{answer.headline} {change}")


@question("Final bomb or fourth bomb?", uses=ANY_TIE_RULE, main=("sprint_at", "tolerance"), live=("sprint_at",))
@with_habits
def tie_verdict(
    rules: Rules,
    sprint_at: Annotated[int, _sprints_at("Everyone sprints")] = 3,
    tolerance: Annotated[
        int,
        Setting(
            "Outsider wins I can accept (%)",
            "Games won by someone not tied for first.",
            limits=(0, 100),
            slider=(0, 10),
        ),
    ] = 2,
) -> Answer:
    if "next_bomb" not in _tie_breaks(rules):
        raise InputError(f"{NO_SPARE_BOMB} Add a bomb or end the game sooner.")
    tables, notice = {}, ""
    try:
        tables["2, perfect"] = _perfect_finishes(rules.with_changes(players=2), ["final_bomb", "next_bomb"])
    except TooLarge:
        notice = "Perfect play is left out, because this duel is past the solver's limit."
    for players in (2, 3, 4):
        finish = race_odds(rules.with_changes(players=players), (sprint_at,) * players).finish
        tables[f"{players}, sprint at {sprint_at}"] = {"final_bomb": finish, "next_bomb": finish}
    gaps = {table: {name: _gap(finish.wins(name)) for name, finish in both.items()} for table, both in tables.items()}
    rows: list[Row] = [
        {
            "Players": table,
            "Ties": both["final_bomb"].tie,
            "Gap, final bomb": gaps[table]["final_bomb"],
            "Gap, next bomb": gaps[table]["next_bomb"],
            "Outsider wins": both["final_bomb"].outsider,
            "Draws per tie": both["next_bomb"].extra_draws,
        }
        for table, both in tables.items()
    ]
    fairer = sum(gap["final_bomb"] - gap["next_bomb"] for gap in gaps.values()) / len(gaps)
    outsider = max(both["final_bomb"].outsider for both in tables.values())
    draws = sum(both["next_bomb"].extra_draws for both in tables.values()) / len(tables)
    verdict = _verdict(f"the {ordinal(rules.ending_bomb + 1)} bomb", fairer, outsider, draws, tolerance)
    return Answer(
        f"for players who sprint at {sprint_at}, {verdict}",
        {"Seat gap added by drawing on": -fairer, "Outsider wins": outsider, "Draws per tie": draws},
        rows,
        Chart("bars", "Players", ("Gap, final bomb", "Gap, next bomb"), y_title="Best seat's wins less the worst's"),
        Method("exact", "perfect play maximises the chance to win"),
        chances=("Ties", "Gap, final bomb", "Gap, next bomb", "Outsider wins", "Seat gap added by drawing on"),
        assumptions=(
            f"The written rule stays unless the other narrows the average seat gap by {_in_points(TOO_SMALL_TO_FEEL)} "
            f"or more, or outsiders win over {tolerance}% of games at some table",
        ),
        strategies=(*_habits((sprint_at,)), "In the perfect row, both play perfectly for the tie rule in force"),
        notice=notice,
    )


def _verdict(other: str, fairer: float, outsider: float, draws: float, tolerance: int) -> str:
    seats = f"{'widens' if fairer < 0 else 'narrows'} the gap between seats by {_in_points(abs(fairer))}"
    crowns = f"crowns someone not tied for first in up to {percent(outsider)} of games"
    cost = f"{seats} and takes {plural(round(draws, 1), 'more draw')} a tie"
    if outsider > tolerance / 100:
        return f"draw for {other}, since the final bomb {crowns}, over the {tolerance}% accepted here. Drawing {cost}."
    if fairer >= TOO_SMALL_TO_FEEL:
        return f"draw for {other}, which {cost}. The final bomb also {crowns}."
    return f"keep the final bomb, which {crowns}, within the {tolerance}% accepted here. Drawing for {other} {cost}."


QUESTIONS = (race, tie_causes, race_distances, race_length, tie_rules, duel_tie_rules, tie_verdict)
