"""Whether the seats are fair, and the three flaws that a version of the race is judged by."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from designlab.die_race.box import EXPERTS
from designlab.die_race.questions.common import (
    DOUBTS,
    EveryTable,
    Habits,
    OtherCounts,
    screening,
    tables_for,
    who_plays,
)
from designlab.die_race.questions.endings import LEFT, NO_SPRINT, TIE, TURNS, Endings, endings, worst
from designlab.die_race.rules import Rules
from designlab.model import Answer, Chart, Method, question
from designlab.model.answer import Aim, Row
from designlab.model.estimate import side
from designlab.play.box import EVERY_TABLE
from designlab.play.reports import (
    fair_seats,
    in_points,
    seat_name,
    seats_decision,
    seats_reason,
    seats_verdict,
    stall_notice,
)
from designlab.play.simulation import Games, Seed
from designlab.words import Number, rough_percent

WORST_GAP, WORST_TIES, MOST_LEFT = "Worst seat gap", "Worst tie rate", "Most left at the start"
MANY_TIES, MANY_LEFT = 0.11, 0.15
"""Above these shares, at any table, ties and players left at the start are flaws."""
SEAT_GAP = attrgetter("seat_gap")


def flaws(ends: Sequence[Endings], *more: tuple[str, Mapping[str, Number]]) -> Answer:
    """An answer, as yet with no headline, whose metrics are the worst of each flaw at any of these tables.

    Any `more` metrics follow those, in groups that each come after the name of whom they are about.
    """
    rules, method = ends[0].table.rules, Method.weakest(each.method for each in ends)
    figures = {WORST_GAP: SEAT_GAP, WORST_TIES: TIE}
    figures |= {MOST_LEFT: LEFT} if any(LEFT in each.figures for each in ends) else {}
    found = {name: worst(ends, figure) for name, figure in figures.items()}
    groups = [*((str(each.table), {name: value}) for name, (value, each) in found.items()), *more]
    metrics = {name: value for _, group in groups for name, value in group.items()}
    ordered = sorted(ends, key=lambda each: each.table.rules.players)
    rows: list[Row] = [
        {"Table": str(each.table), "Seat gap": each.seat_gap, "Ties": each.figures[TIE]}
        | {"Left at the start": each.figures.get(LEFT)}
        | {f"{seat_name(seat)} seat": chance for seat, chance in enumerate(each.wins)}
        for each in ordered
    ]
    bars: list[Row] = [
        {
            "Players": f"{each.table.rules.players} players",
            "Who": each.table.who.capitalize(),
            "Seat gap": each.seat_gap,
        }
        for each in ordered
    ]
    fair = ("Fair", rules.fair_gap / 100)
    return Answer(
        "",
        metrics,
        rows,
        Chart("bars", "Players", "Seat gap", "Who", "Best seat's wins less the worst's", reference=fair, rows=bars),
        method,
        chances=(*metrics.keys() - {"Average turns"}, *list(rows[-1])[1:]),
        assumptions=(
            fair_seats(rules),
            f"It is a flaw if over {MANY_TIES:.0%} of games are tied, or {MANY_LEFT:.0%} of players never move",
        ),
        strategies=who_plays([each.table for each in ends]),
        notice=stall_notice(method),
        aims={
            WORST_GAP: Aim("less", "the fairest seats", fair[1]),
            WORST_TIES: Aim("less", "the fewest ties", MANY_TIES),
            MOST_LEFT: Aim("less", "the fewest left at the start", MANY_LEFT),
        },
        scopes={name: who for who, group in groups for name in group},
    )


def _disagreement(ends: Sequence[Endings], rules: Rules) -> str:
    """A sentence if the seats are surely unfair for one kind of player, and not for the other."""
    experts, casual = ([e for e in ends if (e.table.who == EXPERTS) == is_expert] for is_expert in (True, False))
    if not (experts and casual):
        return ""
    gaps = {"Between experts": worst(experts, SEAT_GAP)[0], "At casual tables": worst(casual, SEAT_GAP)[0]}
    better = [who for who, each in gaps.items() if seats_verdict(each, rules) != "over"]
    if len(better) != 1:
        return ""
    is_fair = seats_verdict(seat_gap := gaps[better[0]], rules) == "under"
    return f"{better[0]} they are {'fair' if is_fair else f'only {in_points(round(seat_gap, 2))} apart'}."


@question(
    "Are the seats fair?",
    main=("head_start", "first_turn_actions", "last_sprint", "tie_break"),
    doubts=DOUBTS,
    screening=screening,
)
def race_seats(
    rules: Rules,
    bot: EveryTable = EVERY_TABLE,
    habits: Habits = (),
    other_counts: OtherCounts = True,
    games: Games = 16_000,
    seed: Seed = 1,
) -> Answer:
    own, *_ = ends = endings(tables_for(rules, bot, habits, other_counts), games, seed)
    of_own = {"First seat wins": own.wins[0], "Last seat wins": own.wins[-1], "Seat gap": own.seat_gap}
    for name, figure in {"Tie for first": TIE, "Someone never sprints": NO_SPRINT, "Average turns": TURNS}.items():
        of_own |= {name: own.figures[figure]} if figure in own.figures else {}
    alike = [each for each in ends if each.table.who == own.table.who and other_counts]
    firsts = dict(sorted((f"First seat of {each.table.rules.players}", each.wins[0]) for each in alike))
    answer, (seat_gap, widest) = flaws(ends, (str(own.table), of_own), (own.table.who, firsts)), worst(ends, SEAT_GAP)
    said = [seats_reason(widest.wins, widest.table), _disagreement(ends, rules)]
    if side(left := answer.metrics.get(MOST_LEFT, 0), MANY_LEFT) > 0:
        said.append(f"At worst, {rough_percent(left)} of the players never leave the start.")
    return replace(answer, headline=" ".join(filter(None, said))).deciding(seats_decision(seat_gap, rules))
