"""How the races at one table end, in one shape whichever method finds it: exact, solved or simulated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from designlab.die_race.engine.measures import TIE_DRAWS, TIED, Hidden, OfRace, share_of
from designlab.die_race.questions.common import Table
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.die_race.solvers.basic import HABITS
from designlab.die_race.solvers.duel import BY_THE_DUEL_SOLVER
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.general import solve_if_quick
from designlab.die_race.solvers.matchup import perfect_finish
from designlab.die_race.solvers.race import RaceOdds, race_odds
from designlab.errors import NotCovered
from designlab.model import Method, progress
from designlab.model.estimate import gap, highest
from designlab.play.simulation import run
from designlab.play.tally import OfGame, win_of
from designlab.play.trials import Block, Columns, Derived
from designlab.words import Number

TIE, TURNS, LEFT, NO_SPRINT = OfGame.TIE, OfGame.TURNS, OfRace.LEFT_AT_START, OfRace.SOMEONE_NEVER_SPRINTS
NOBODY_MOVES, DRAWER_TIED, OUTSIDER = "Nobody has moved", "The last bomb's drawer is tied", "The drawer is behind"
KINDS_OF_TIE = (NOBODY_MOVES, DRAWER_TIED, OUTSIDER)


@dataclass(frozen=True)
class Endings:
    """The ends of the races at one table. A figure that its method does not give is left out."""

    table: Table
    method: Method
    wins_under: Mapping[str, Sequence[Number]]
    """Each seat's chance to win, by tie rule. Each rule settles the same races."""
    figures: Mapping[Any, Number]
    """By the names above, and `TIE_DRAWS`. The name of a tie rule has the wins that it takes from the bomb's drawer."""

    @property
    def wins(self) -> Sequence[Number]:
        return self.wins_under[self.table.rules.tie_break]

    @cached_property
    def seat_gap(self) -> Number:
        """The best seat's wins less the worst's."""
        return gap(self.wins)  # type: ignore[no-any-return]


def worst(ends: Iterable[Endings], figure: Any) -> tuple[Any, Endings]:
    """The highest of a figure, or of a function of the endings, at any table that has it; and that table's endings."""
    read: Callable[[Endings], Any] = figure if callable(figure) else lambda each: each.figures.get(figure)
    known = [(value, each) for each in ends if (value := read(each)) is not None]
    return highest([value for value, _ in known]), max(known, key=lambda pair: pair[0])[1]


def habit_odds(table: Table) -> RaceOdds | None:
    """The exact odds, if these players sprint by habit and the rules are simple enough."""
    with suppress(NotCovered):
        return race_odds(table.rules, table.sprint_at) if table.sprint_at else None
    return None


def endings(tables: Sequence[Table], games: int, seed: int, *, each_tie_rule: bool = False) -> list[Endings]:
    """For each table: exact for habits in the basic game, solved for experts where that is quick, or else simulated."""

    def of(table: Table) -> Endings:
        if odds := habit_odds(table):
            finish, more = odds.finish, dict[Any, Number]({NOBODY_MOVES: odds.all_on_zero})
            more[DRAWER_TIED] = max(round(finish.tie - odds.all_on_zero - finish.outsider, 14), 0)
            more |= {LEFT: float(odds.distances[:, 0].mean()), NO_SPRINT: odds.someone_never_sprints}
            return _exact(table, finish, Method(), more)
        with suppress(NotCovered):
            if table.plays_to_win:
                return _exact(table, perfect_finish(table.rules), BY_THE_DUEL_SOLVER, {})
        if table.plays_to_win and not each_tie_rule and (solved := solve_if_quick(table.rules)):
            method = Method.solved(f"the chance to win, by {solved.method}")
            return Endings(table, method, {table.rules.tie_break: solved.wins}, {TIE: solved.tie, TURNS: solved.turns})
        return _simulated(table, tie_breaks(table.rules) if each_tie_rule else [], games, seed)

    return progress.each(of, tables, "Playing each table")


def tie_breaks(rules: Rules) -> list[str]:
    """The tie rules that these rules could have."""
    return [name for name in TIE_BREAKS if name != "next_bomb" or rules.bombs > rules.ending_bomb]


def _exact(table: Table, finish: Finish, method: Method, more: Mapping[Any, Number]) -> Endings:
    names = [name for name in tie_breaks(table.rules) if name in (HABITS["tie_break"] or ())]
    figures: dict[Any, Number] = {TIE: finish.tie, OUTSIDER: finish.outsider, TURNS: float(finish.turns), **more}
    figures |= {name: finish.changes_hands(name) for name in names}
    figures |= {TIE_DRAWS: finish.extra_draws} if "next_bomb" in names else {}
    return Endings(table, method, {name: finish.wins(name) for name in names}, figures)


def _simulated(table: Table, tie_rules: Sequence[str], games: int, seed: int) -> Endings:
    rules, seats = table.rules, range(table.rules.players)
    tally = run(Derived(table.match(), partial(_measures, rules, tie_rules), only=True), games, seed)
    figures: dict[Any, Number] = {TURNS: tally.mean(TURNS, (0, rules.turns_allowed)), LEFT: tally.mean(LEFT, (0, 1))}
    figures |= {name: tally.rate(name) for name in (TIE, NO_SPRINT, *KINDS_OF_TIE, *tie_rules) if name in tally}
    figures |= {TIE_DRAWS: tally.mean(TIE_DRAWS)} if TIE_DRAWS in tally else {}
    wins = {name: [tally.rate((name, seat)) for seat in seats] for name in {rules.tie_break, *tie_rules}}
    return Endings(table, tally.method, wins, figures | ({OUTSIDER: 0} if rules.players == 2 else {}))


def _measures(rules: Rules, tie_rules: Sequence[str], block: Block) -> Columns:
    games, seats = block.columns, range(rules.players)
    columns: Columns = {name: games[name] for name in (TIE, TURNS, LEFT, NO_SPRINT, OfGame.STALLED)}
    columns |= {(rules.tie_break, seat): games[win_of(seat)] for seat in seats}
    tied, drawer = games[TIED].astype(int), np.maximum(games[OfRace.FINAL_DRAWER], 0).astype(int)
    columns[OUTSIDER] = 1.0 * ((tied > 0) & (tied >> drawer & 1 == 0))
    if tie_rules:
        columns[NOBODY_MOVES] = (games[TIE] - columns[OUTSIDER]) * (games[LEFT] == 1)
        columns[DRAWER_TIED] = games[TIE] - columns[OUTSIDER] - columns[NOBODY_MOVES]
        columns[TIE_DRAWS] = games[TIE_DRAWS]
    for name in tie_rules:
        columns |= {(name, seat): share_of(seat, games[Hidden(name)]) for seat in seats}
        columns[name] = (tied > 0) * (1 - np.choose(drawer, [columns[name, seat] for seat in seats]))
    return columns
