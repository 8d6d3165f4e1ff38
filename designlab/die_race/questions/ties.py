"""Questions about ties, and the rules that break them."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated

from designlab.die_race.questions.common import BEST, DOUBTS, BotName, Habits, Learn, Players
from designlab.die_race.questions.endings import ALL_ON_ZERO, DRAWER_TIED, Endings, at_each_table, endings, tie_breaks
from designlab.die_race.questions.seats import TIE_RULE_NAMES, WORST, remedy, remedy_advice, worst_gap
from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import DUEL
from designlab.die_race.solvers.matchup import perfect_finish, play_differs
from designlab.die_race.solvers.race import RaceOdds
from designlab.errors import NotCovered
from designlab.model import Answer, Chart, Estimate, Setting, progress, question
from designlab.model.answer import Row
from designlab.model.estimate import gap, side
from designlab.odds.draws import MAX_PIECES
from designlab.play.reports import FAIR_GAP, in_points
from designlab.play.simulation import Games, Seed
from designlab.play.tally import Tally
from designlab.words import Number, listing, ordinal, percent

CROWNS_OUTSIDERS = "final_bomb"
"""The one tie rule under which a player who is not among the tied can win."""


def _sprints_at(who: str, seat: int = 0) -> Setting:
    return Setting(f"{who} at", "Sprints on holding this much fuel.", limits=(1, MAX_PIECES), slider=(1, 8), seat=seat)


@question("Which rule should break a tie?", main=("players", "tolerance", "bot"), doubts=DOUBTS)
def tie_verdict(
    rules: Rules,
    bot: BotName = BEST,
    habits: Habits = (),
    sprint_at: Annotated[int, _sprints_at("Casual players sprint")] = 3,
    tolerance: Annotated[
        int,
        Setting(
            "Outsider wins I can accept (%)",
            "Games won by someone not tied for first.",
            limits=(0, 100),
            slider=(0, 10),
        ),
    ] = 2,
    games: Games = 2_000,
    seed: Seed = 1,
    learn: Learn = False,
) -> Answer:
    players, limit = Players(bot, habits, learn), tolerance / 100
    tables = at_each_table(rules, players, games, seed)
    own, casual = tables[rules.players], endings(rules, Players(habits=(sprint_at,)), games, seed)
    rows = _rows_by_tie_rule(rules, tables, solve_each=players.play_to_win)
    decision, reason = _verdict(rules, tables, limit)
    metrics = {"Tie for first": own.tie, "Outsider wins": own.outsider, "Outsider wins, casual play": casual.outsider}
    others = {f"{size} players": table for size, table in tables.items() if table is not own} | {"casual play": casual}
    over = [f"{name} ({percent(table.outsider)})" for name, table in others.items() if side(table.outsider, limit) > 0]
    bars: list[Row] = [
        {"Tie rule": TIE_RULE_NAMES[name], "Table": f"{size} players", "Seat gap": gap(wins)}
        for size, table in tables.items()
        for name, wins in table.wins.items()
    ]
    return (
        Answer(
            reason,
            metrics | {"Draws per tie": own.draws},
            [{"Tie rule": TIE_RULE_NAMES[name], **row} for name, row in rows.items()],
            Chart(
                "bars",
                "Tie rule",
                "Seat gap",
                "Table",
                "Best seat's wins less the worst's",
                rows=bars,
                reference=("Fair", FAIR_GAP),
            ),
            own.method.beside(table.method for table in others.values()),
            chances=(*metrics, "Seat gap", WORST, "First seat wins", "Changes hands", "Ties", "Play differs"),
            assumptions=(
                f"The tie rule stays unless outsiders win over {tolerance}% of games, or another by itself "
                f"brings the seats, at every player count, within {in_points(FAIR_GAP)}",
                "Each tie rule settles the same games, so play does not adapt to it, except in a solved duel",
            ),
            strategies=(*own.strategies, f"Casual play: everyone sprints at {sprint_at} fuel"),
            notice=own.notice,
        )
        .noting(
            f"The final bomb crowns more outsiders than you accept with {listing(over)}." if over else "",
            "" if "next_bomb" in rows else "Drawing on for the next bomb needs a spare one, and this game has none.",
        )
        .deciding(decision)
    )


def _verdict(rules: Rules, tables: Mapping[int, Endings], limit: float) -> tuple[str, str]:
    """The decision, which is empty if it is too early for one, and the reason for it."""
    own, cure = tables[rules.players], remedy(rules, tables)
    games = "simulated games" if isinstance(own.tie, Estimate) else "games"
    ties = f"With {rules.players} players {percent(own.tie)} of {games} are tied"
    if cure not in (None, rules.tie_break):
        return f"Switch to “{TIE_RULE_NAMES[str(cure)].lower()}”", remedy_advice(rules, tables)
    too_many = side(own.outsider, limit) if rules.tie_break == CROWNS_OUTSIDERS else -1
    if rules.tie_break != CROWNS_OUTSIDERS or rules.players == 2:
        reason = f"{ties}." if rules.players == 2 else f"{ties}, and the winner is always one of the tied."
    else:
        reason = (
            f"{ties}, and the final bomb crowns someone not tied in {percent(own.outsider)}; you accept {limit:.0%}."
        )
    if too_many > 0 and "next_bomb" in own.wins:
        decision = f"Have the tied draw on for the {ordinal(rules.ending_bomb + 1)} bomb"
    elif too_many > 0:
        decision = "Let the final bomb's drawer win only if tied"
    else:
        decision = f"Keep the “{TIE_RULE_NAMES[rules.tie_break].lower()}” rule"
    return decision if too_many and cure else "", f"{reason} {remedy_advice(rules, tables)}".strip()


def _rows_by_tie_rule(rules: Rules, tables: Mapping[int, Endings], solve_each: bool) -> dict[str, dict[str, Number]]:
    """For the table in force. With `solve_each`, a duel is solved afresh for each tie rule that its solver covers."""
    own = tables[rules.players]
    rows: dict[str, dict[str, Number]] = {
        name: {
            "Seat gap": gap(wins),
            **({WORST: worst_gap(tables, name)} if all(name in table.wins for table in tables.values()) else {}),
            "First seat wins": wins[0],
            "Changes hands": own.changes_hands[name],
            "Outsider wins": own.outsider if name == CROWNS_OUTSIDERS else 0,
            "Draws per tie": own.draws if name == "next_bomb" else 0,
        }
        for name, wins in own.wins.items()
    }

    def solved(name: str) -> None:
        finish = perfect_finish(under := rules.with_changes(tie_break=name))
        wins, differs = finish.wins(name), play_differs(under, "final_bomb")
        rows[name] |= {"Seat gap": gap(wins), "First seat wins": wins[0], "Ties": finish.tie, "Play differs": differs}

    with suppress(NotCovered):
        if solve_each and own.source is None:
            progress.each(solved, [name for name in tie_breaks(rules) if name in (DUEL["tie_break"] or ())], "Solving")
    return rows


@question("Where do ties come from?", main=("players", "first", "second", "third", "fourth"))
def tie_causes(
    rules: Rules,
    first: Annotated[int, _sprints_at("First seat sprints")] = 3,
    second: Annotated[int, _sprints_at("Second seat sprints")] = 3,
    third: Annotated[int, _sprints_at("Third seat sprints", 3)] = 3,
    fourth: Annotated[int, _sprints_at("Fourth seat (and later) sprints", 4)] = 3,
    games: Games = 2_000,
    seed: Seed = 1,
) -> Answer:
    table = endings(rules, Players(habits=(first, second, third, fourth)), games, seed)
    tie, outsider, source = table.tie, table.outsider, table.source
    assert isinstance(source, Tally | RaceOdds)
    on_zero = source.rate(ALL_ON_ZERO) if isinstance(source, Tally) else source.all_on_zero
    drawer_tied = source.rate(DRAWER_TIED) if isinstance(source, Tally) else max(round(tie - on_zero - outsider, 14), 0)
    kinds = {"Everybody on 0": on_zero, "Bomb's drawer is tied": drawer_tied, "Bomb's drawer is behind": outsider}
    metrics = {"Tie for first": tie, "Everybody on 0": on_zero, "Outsider wins": outsider}
    behind = f", and in {percent(outsider)} the ending bomb's drawer is not among the tied" if rules.players > 2 else ""
    return Answer(
        f"Expect a tie for first in {percent(tie)} of games between casual players. In {percent(on_zero)} of games "
        f"nobody has left space 0{behind}.",
        metrics,
        [{"Tie": kind, "Of games": share, "Of ties": share / tie if tie else None} for kind, share in kinds.items()],
        Chart("bars", "Tie", "Of games", y_title="Share of all games"),
        table.method,
        chances=("Of games", "Of ties", *metrics),
        strategies=table.strategies,
        notice=table.notice,
    )
