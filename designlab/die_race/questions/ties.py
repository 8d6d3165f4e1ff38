"""Questions about ties, and the rules that break them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from designlab.die_race.box import BOX, EXPERTS
from designlab.die_race.engine.measures import TIE_DRAWS
from designlab.die_race.questions.common import (
    BEST,
    DOUBTS,
    EveryTable,
    Habits,
    OtherCounts,
    screening,
    tables_for,
    who_plays,
)
from designlab.die_race.questions.endings import KINDS_OF_TIE, NOBODY_MOVES, OUTSIDER, TIE, Endings, endings, worst
from designlab.die_race.questions.seats import MANY_TIES, WORST_GAP, WORST_TIES, flaws
from designlab.die_race.rules import Rules
from designlab.model import Answer, Chart, Setting, question
from designlab.model.answer import Row
from designlab.model.estimate import gap, side, verdict
from designlab.odds.draws import MAX_PIECES
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import stall_notice
from designlab.play.simulation import Games, Seed
from designlab.words import Number, ordinal, rough_percent

TIE_RULE_NAMES = {
    "final_bomb": "Final bomb",
    "next_bomb": "Next bomb",
    "shared": "Shared win",
    "tied_drawer": "Drawer, if tied",
    "later_seat": "Later seat",
    "longest_sprint": "Longest sprint",
}
CROWNS_OUTSIDERS = "final_bomb"
"""The one tie rule under which a player who is not among the tied can win."""
MOST_OUTSIDERS = "Most outsider wins"
OUTSIDERS_FELT = 0.01
Tolerance = Annotated[
    int, Setting("Outsider wins I can accept (%)", "Games won by someone not tied for first.", (0, 100), (0, 10))
]


@question(
    "Which rule should break a tie?", main=("tie_break", "tolerance", "last_sprint"), doubts=DOUBTS, screening=screening
)
def tie_verdict(
    rules: Rules,
    bot: EveryTable = EVERY_TABLE,
    habits: Habits = (),
    other_counts: OtherCounts = True,
    tolerance: Tolerance = 2,
    games: Games = 16_000,
    seed: Seed = 1,
) -> Answer:
    own, *_ = ends = endings(tables_for(rules, bot, habits, other_counts), games, seed, each_tie_rule=True)
    answer, (ties, most_tied), (outsiders, oddest) = flaws(ends), worst(ends, TIE), worst(ends, OUTSIDER)
    outsiders = outsiders if rules.tie_break == CROWNS_OUTSIDERS else 0
    decision, crowned = _decision(rules, outsiders, tolerance / 100, "next_bomb" in own.wins_under), ""
    if outsiders:
        crowned = (
            f"Someone who is not tied wins up to {rough_percent(outsiders)} of games, and you accept {tolerance}%. "
        )
    metrics = {WORST_TIES: ties, MOST_OUTSIDERS: outsiders, "Tie for first": own.figures[TIE]}
    metrics["Outsider wins"] = own.figures[OUTSIDER]
    bars: list[Row] = [
        {"Table": str(each.table), "Kind of tie": kind, "Games": each.figures.get(kind, each.figures[TIE])}
        for each in sorted(ends, key=lambda each: each.table.rules.players)
        for kind in (KINDS_OF_TIE if NOBODY_MOVES in each.figures else ["Any tie"])
    ]
    return replace(
        answer,
        headline=crowned + _how_common(most_tied, ends, games, seed),
        metrics=metrics | {"Draws per tie": own.figures.get(TIE_DRAWS, 0)},
        rows=[_row(name, ends) for name in TIE_RULE_NAMES if any(name in each.wins_under for each in ends)],
        chart=Chart("stacked", "Table", "Games", "Kind of tie", "Games that are tied for first", rows=bars),
        chances=(*metrics, "Games", WORST_GAP, "Changes hands"),
        assumptions=(
            f"The tie rule stays unless outsiders win over {tolerance}% of the games at some table",
            "Each tie rule settles the same games, so play does not adapt to it",
        ),
        aims={WORST_TIES: answer.aims[WORST_TIES]},
        scopes={WORST_TIES: str(most_tied.table), MOST_OUTSIDERS: str(oddest.table)}
        | dict.fromkeys(("Tie for first", "Outsider wins", "Draws per tie"), str(own.table)),
    ).deciding(decision)


def _decision(rules: Rules, outsiders: Number, limit: float, has_spare_bomb: bool) -> str:
    name = TIE_RULE_NAMES[rules.tie_break].lower()
    switch = f"Have the tied draw on for the {ordinal(rules.ending_bomb + 1)} bomb"
    return {
        "over": switch if has_spare_bomb else "Let the final bomb's drawer win only if tied",
        "under": f"Keep the “{name}” rule",
        "borderline": f"The “{name}” rule is borderline",
    }.get(verdict(outsiders, limit, OUTSIDERS_FELT), "")


def _how_common(most_tied: Endings, ends: Sequence[Endings], games: int, seed: int) -> str:
    """How often games are tied at worst and between experts and, if that is a flaw, what a last sprint would do."""
    table, ties, experts = most_tied.table, most_tied.figures[TIE], [e for e in ends if e.table.who == EXPERTS]
    said = f"With {table}, {rough_percent(ties)} of games are tied"
    if side(ties, MANY_TIES) <= 0:
        return f"{said}."
    if experts and table.who != EXPERTS:
        said += f" (experts: up to {rough_percent(worst(experts, TIE)[0])})"
    if table.rules.last_sprint:
        return f"{said}."
    (mended,) = endings([table._replace(rules=table.rules.with_changes(last_sprint=True))], games, seed)
    return f"{said}; a last sprint makes that {rough_percent(mended.figures[TIE])}."


def _row(name: str, ends: Sequence[Endings]) -> Row:
    """What one tie rule does, at its worst over the tables whose method knows it."""
    known = [each for each in ends if name in each.wins_under]
    draws = [each for each in known if TIE_DRAWS in each.figures and name == "next_bomb"]
    return {
        "Tie rule": TIE_RULE_NAMES[name],
        WORST_GAP: worst(known, lambda each: gap(each.wins_under[name]))[0] if len(known) == len(ends) else None,
        MOST_OUTSIDERS: worst(known, OUTSIDER)[0] if name == CROWNS_OUTSIDERS else 0,
        "Changes hands": worst(known, name)[0],
        "Draws per tie": worst(draws, TIE_DRAWS)[0] if draws else 0,
    }


def _sprints_at(who: str, seat: int = 0) -> Setting:
    return Setting(f"{who} at", "Sprints on holding this much fuel.", limits=(1, MAX_PIECES), slider=(1, 8), seat=seat)


@question("Where do ties come from?", main=("players", "first", "second", "third", "fourth"))
def tie_causes(
    rules: Rules,
    first: Annotated[int, _sprints_at("First seat sprints")] = 3,
    second: Annotated[int, _sprints_at("Second seat sprints")] = 3,
    third: Annotated[int, _sprints_at("Third seat sprints", 3)] = 3,
    fourth: Annotated[int, _sprints_at("Fourth seat (and later) sprints", 4)] = 3,
    bot: Annotated[
        str, Setting("Who plays", choices={"habits": "the habits above", **{name: name for name in BOX.bots}})
    ] = "habits",
    games: Games = 16_000,
    seed: Seed = 1,
) -> Answer:
    tables = tables_for(rules, BEST, (first, second, third, fourth)) if bot == "habits" else tables_for(rules, bot)
    (ends,) = endings(tables, games, seed, each_tie_rule=True)
    tie, kinds = ends.figures[TIE], {kind: ends.figures[kind] for kind in KINDS_OF_TIE if kind in ends.figures}
    metrics = {"Tie for first": tie, "Everybody on 0": kinds.get(NOBODY_MOVES), "Outsider wins": kinds[OUTSIDER]}
    cause = max(kinds, key=kinds.__getitem__)
    return Answer(
        f"Expect a tie for first in {rough_percent(tie)} of games with {ends.table}."
        + (
            f" Most often {cause[0].lower()}{cause[1:]}: {rough_percent(kinds[cause])} of games."
            if kinds[cause]
            else ""
        ),
        {name: value for name, value in metrics.items() if value is not None},
        [{"Tie": kind, "Of games": share, "Of ties": share / tie if tie else None} for kind, share in kinds.items()],
        Chart("bars", "Tie", "Of games", y_title="Share of all games"),
        ends.method,
        chances=("Of games", "Of ties", *metrics),
        strategies=who_plays(tables),
        notice=stall_notice(ends.method),
    )
