"""The question of whether the seats are fair, and the one remedy that the seat and tie panels both give."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any

from designlab.die_race.engine.measures import OfRace, never_sprints
from designlab.die_race.questions.common import BEST, DOUBTS, BotName, Habits, Learn, Players, with_stalls
from designlab.die_race.questions.endings import PERFECTLY, Endings, endings
from designlab.die_race.rules import TABLE_SIZES, Rules
from designlab.die_race.solvers.basic import DUEL, beyond
from designlab.die_race.solvers.general import solve_if_quick
from designlab.die_race.solvers.race import RaceOdds
from designlab.model import Answer, Chart, Method, Setting, progress, question
from designlab.model.answer import Row
from designlab.model.estimate import difference, gap, highest, side
from designlab.play.reports import FAIR_GAP, in_points, seat_name, seats_answer, seats_decision, seats_reason
from designlab.play.simulation import Games, Seed
from designlab.play.tally import Tally
from designlab.words import Number

TIE_RULE_NAMES = {
    "final_bomb": "Final bomb",
    "next_bomb": "Next bomb",
    "shared": "Shared win",
    "tied_drawer": "Drawer, if tied",
    "later_seat": "Later seat",
    "longest_sprint": "Longest sprint",
}
TOO_SMALL_TO_FEEL = 0.01
"""A tie rule that moves less than this share of the wins between seats is no remedy."""
WORST = "Worst seat gap"


def worst_gap(tables: Mapping[int, Endings], tie_rule: str) -> Any:
    """The widest gap between the best seat's wins and the worst's, over these tables, under this tie rule."""
    return highest([gap(table.wins[tie_rule]) for table in tables.values()])


def remedy(rules: Rules, tables: Mapping[int, Endings]) -> str | None:
    """The tie rule that by itself would make unfair seats fair at every table.

    It is the rule in force if the seats are fair or no tie rule would do, and None while that is too early to say.
    Both panels go by this, so they never advise two changes that together overshoot.
    """
    unfair = side(worst_gap(tables, rules.tie_break), FAIR_GAP)
    for name in TIE_RULE_NAMES:
        if name != rules.tie_break and all(name in table.wins for table in tables.values()):
            fair = -side(worst_gap(tables, name), FAIR_GAP)
            felt = side(highest([gap(table.shifts[name]) for table in tables.values()]), TOO_SMALL_TO_FEEL)
            if (cures := min(unfair, fair, felt)) >= 0:
                return name if cures else None
    return rules.tie_break


def remedy_advice(rules: Rules, tables: Mapping[int, Endings]) -> str:
    """A sentence on what to change for the seats' sake, or nothing if they are not surely unfair."""
    if (name := remedy(rules, tables)) is None or side(worst_gap(tables, rules.tie_break), FAIR_GAP) <= 0:
        return ""
    if name == rules.tie_break:
        return "No tie rule can even out the seats for every player count; Find a fix looks further."
    left = in_points(worst_gap(tables, name))
    return f"Change only the tie rule, to “{TIE_RULE_NAMES[name].lower()}”: the seat gap then falls to {left}."


def _table(rules: Rules, players: Players, games: int, seed: int) -> Endings:
    """As `endings`, but by the general solver where the game is small enough. That knows only the tie rule in force."""
    is_duel = rules.players == 2 and not beyond(rules, DUEL)
    if players.play_to_win and not is_duel and (solved := solve_if_quick(rules)):
        method = with_stalls(Method.solved(f"the chance to win, by {solved.method}"), rules)
        return Endings(
            {rules.tie_break: solved.wins}, {}, {}, solved.tie, 0, 0, (), solved.turns, method, PERFECTLY, None
        )
    return endings(rules, players, games, seed)


def _by_seat(table: Endings, seats: range) -> tuple[dict[str, list[Number]], dict[str, Number]]:
    """What more is known of each seat, as columns, and of the whole table, as metrics."""
    columns, source = {"Draws the ending bomb": list(table.final_bomb)} if table.final_bomb else {}, table.source
    someone: Number
    if isinstance(source, Tally):
        columns["Average score"] = [source.score(seat) for seat in seats]
        columns["Never sprints"] = [source.rate(never_sprints(seat)) for seat in seats]
        someone = source.rate(OfRace.SOMEONE_NEVER_SPRINTS)
    elif isinstance(source, RaceOdds):
        columns["Average score"], columns["Never sprints"] = source.average_distances, list(source.never_sprints)
        someone = source.someone_never_sprints
    else:
        return columns, {}
    return columns, {"Someone never sprints": someone}


@question("Are the seats fair?", main=("players", "head_start", "first_turn_actions", "tie_break"), doubts=DOUBTS)
def race_seats(
    rules: Rules,
    bot: BotName = BEST,
    habits: Habits = (),
    other_counts: Annotated[bool, Setting("For 2, 3 and 4 players", "Otherwise only for the number in force.")] = True,
    games: Games = 2_000,
    seed: Seed = 1,
    learn: Learn = False,
) -> Answer:
    players, sizes = Players(bot, habits, learn), sorted({rules.players, *(TABLE_SIZES if other_counts else ())})
    found = progress.each(lambda n: _table(rules.with_changes(players=n), players, games, seed), sizes, "Simulating")
    tables = dict(zip(sizes, found, strict=True))
    own, wins = tables[rules.players], {size: table.wins[rules.tie_break] for size, table in tables.items()}
    answer = seats_answer(
        wins[rules.players], own.tie, own.turns, own.method, strategies=own.strategies, notice=own.notice
    )
    columns, metrics = _by_seat(own, range(rules.players))
    chances = (*answer.chances, *metrics, *(name for name in columns if name != "Average score"))
    if not other_counts:
        rows = [{**row, **{name: each[seat] for name, each in columns.items()}} for seat, row in enumerate(answer.rows)]
        return replace(answer, metrics={**answer.metrics, **metrics}, rows=rows, chances=chances)

    worst = {WORST: worst_gap({size: tables[size] for size in TABLE_SIZES}, rules.tie_break)}
    firsts = {f"First seat of {size}": wins[size][0] for size in TABLE_SIZES}
    by_size: list[Row] = [
        {"Players": size, "Seat gap": gap(own), "Tie": tables[size].tie}
        | {f"{seat_name(seat)} seat": chance for seat, chance in enumerate(own)}
        for size, own in wins.items()
    ]
    bars: list[Row] = [
        {"Table": f"{size} players", "Seat": seat_name(seat), "Edge": difference(chance, 1 / size)}
        for size, own in wins.items()
        for seat, chance in enumerate(own)
    ]
    return replace(
        answer,
        headline=f"{seats_reason(max(wins.values(), key=gap))} {remedy_advice(rules, tables)}".strip(),
        metrics={**worst, **answer.metrics, **metrics, **firsts},
        rows=by_size,
        chart=Chart("bars", "Table", "Edge", "Seat", "Wins, above or below a fair share", rows=bars),
        method=own.method.beside(table.method for table in tables.values()),
        chances=(*chances, WORST, "Edge", *firsts, *list(by_size[-1])[1:]),
        strategies=tuple(dict.fromkeys(text for table in (own, *found) for text in table.strategies)),
    ).deciding(seats_decision(worst_gap(tables, rules.tie_break)))
