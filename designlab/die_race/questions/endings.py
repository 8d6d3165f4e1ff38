"""How races end, and what each tie rule would make of the same races, by the best method for the rules and players."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import numpy as np

from designlab.die_race.engine.game import start
from designlab.die_race.engine.measures import OfRace
from designlab.die_race.questions.common import Players
from designlab.die_race.rules import TABLE_SIZES, TIE_BREAKS, Rules
from designlab.die_race.solvers.basic import HABITS
from designlab.die_race.solvers.duel import BY_THE_DUEL_SOLVER
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.matchup import perfect_finish
from designlab.die_race.solvers.race import RaceOdds, race_odds
from designlab.errors import NotCovered
from designlab.model import Method, progress
from designlab.play.playout import replay, streams
from designlab.play.reports import stall_notice
from designlab.play.simulation import run
from designlab.play.tally import LuckFree, OfGame, Tally, win_of
from designlab.play.trials import Block, Columns, Derived
from designlab.words import Number

PERFECTLY = ("Everyone plays perfectly",)
OUTSIDER, DRAWER_TIED, ALL_ON_ZERO, TIE_DRAWS = "outsider", "drawer tied", "all on zero", "draws to break the tie"
"""The names of measures: the three kinds of tie, and the cards that finding the next bomb takes."""


@dataclass(frozen=True)
class Endings:
    """The ends of the races at one table. The mappings are by tie rule, each applied to the same races."""

    wins: Mapping[str, Sequence[Number]]
    """Each seat's chance to win."""
    shifts: Mapping[str, Sequence[Number]]
    """Each seat's wins, less those under the tie rule in force. It is far surer than the wins themselves."""
    changes_hands: Mapping[str, Number]
    """The share of wins that go to someone other than the ending bomb's drawer, who wins ties as written."""
    tie: Number
    outsider: Number
    """The chance of a tie that leaves out the ending bomb's drawer."""
    draws: Number
    """The cards that it takes to find the next bomb, in a tie."""
    final_bomb: Sequence[Number]
    """Each seat's chance to draw the ending bomb."""
    turns: Number
    method: Method
    strategies: tuple[str, ...]
    source: Tally | RaceOdds | None
    """The games or the exact odds that all this comes from. Perfect play has neither."""

    @property
    def notice(self) -> str:
        """A warning, if any of the games stalled."""
        return stall_notice(self.source) if isinstance(self.source, Tally) else ""


def tie_breaks(rules: Rules) -> list[str]:
    """The tie rules that these rules could have."""
    return [name for name in TIE_BREAKS if name != "next_bomb" or rules.bombs > rules.ending_bomb]


def habit_odds(rules: Rules, players: Players) -> RaceOdds | None:
    """The exact odds, if these players sprint by habit and the rules are simple enough."""
    with suppress(NotCovered):
        return race_odds(rules, habits) if (habits := players.sprint_at(rules.players)) else None
    return None


def endings(rules: Rules, players: Players, games: int, seed: int) -> Endings:
    """Exact for habits, solved for the basic duel, and otherwise from the games that all questions share."""
    if odds := habit_odds(rules, players):
        return _exact(rules, odds.finish, Method(), players.strategies(rules), odds)
    with suppress(NotCovered):
        if players.play_to_win:
            return _exact(rules, perfect_finish(rules), BY_THE_DUEL_SOLVER, PERFECTLY, None)
    tally = run(Derived(players.match(rules), partial(_tie_measures, rules)), games, seed)
    seats, names = range(rules.players), tie_breaks(rules)
    return Endings(
        {name: [tally.rate(("wins", name, seat)) for seat in seats] for name in names},
        {name: [tally.mean(("shift", name, seat), surprise=1) for seat in seats] for name in names},
        {name: tally.rate(("changes hands", name)) for name in names},
        tally.rate(OfGame.TIE),
        tally.rate(OUTSIDER) if rules.players > 2 else 0,
        tally.mean(TIE_DRAWS) if TIE_DRAWS in tally else 0,
        [tally.chance(OfRace.FINAL_DRAWER, seat) for seat in seats],
        tally.mean(OfGame.TURNS),
        tally.method,
        players.strategies(rules),
        tally,
    )


def at_each_table(rules: Rules, players: Players, games: int, seed: int) -> dict[int, Endings]:
    """By the number of players: each that the game is written for, and the one in force."""
    sizes = sorted({*TABLE_SIZES, rules.players})
    tables = [rules.with_changes(players=size) for size in sizes]
    found = progress.each(lambda table: endings(table, players, games, seed), tables, "Playing each size of table")
    return dict(zip(sizes, found, strict=True))


def _exact(rules: Rules, finish: Finish, method: Method, strategies: tuple[str, ...], odds: RaceOdds | None) -> Endings:
    wins = {name: finish.wins(name) for name in tie_breaks(rules) if name in (HABITS["tie_break"] or ())}
    return Endings(
        wins,
        {name: [a - b for a, b in zip(own, wins[rules.tie_break], strict=True)] for name, own in wins.items()},
        {name: finish.changes_hands(name) for name in wins},
        finish.tie,
        finish.outsider,
        finish.extra_draws if "next_bomb" in wins else 0,
        finish.final_bomb,
        float(finish.turns),
        method,
        strategies,
        odds,
    )


def _tie_measures(rules: Rules, block: Block) -> Columns:
    """What each tie rule would have made of these games. The tied ones are played again from their moves, to see."""
    names, seats, games = tie_breaks(rules), range(rules.players), len(block.seeds)
    undrawn = rules.with_changes(tie_break="shared")  # drawing for the next bomb would disturb the deck
    found: defaultdict[object, np.ndarray] = defaultdict(lambda: np.zeros(games))
    found[TIE_DRAWS] += np.nan
    for game in np.flatnonzero(block.columns[OfGame.TIE] * (block.columns[OfRace.FINAL_DRAWER] >= 0)).tolist():
        race = start(undrawn, streams(block.seeds[game])[0])
        for _ in replay(race, block.moves[game]):
            pass
        tied, drawer = race.won_by, int(block.columns[OfRace.FINAL_DRAWER][game])
        found[OUTSIDER][game], found[ALL_ON_ZERO][game] = drawer not in tied, not any(race.positions)
        found[DRAWER_TIED][game] = drawer in tied and any(race.positions)
        for name in names:
            twin = race.copy(race.luck)
            winners = twin.break_tie(name, tied, drawer)
            found["changes hands", name][game] = 1 - (drawer in winners) / len(winners)
            for seat in seats:
                found["shift", name, seat][game] = (seat in winners) / len(winners) - block.columns[win_of(seat)][game]
            if name == "next_bomb":
                found[TIE_DRAWS][game] = len(twin.scrap) - len(race.scrap)
    columns: Columns = {name: found[name] for name in (OUTSIDER, DRAWER_TIED, ALL_ON_ZERO, TIE_DRAWS)}
    for name in names:
        columns["changes hands", name] = found["changes hands", name]
        for seat in seats:
            shift = columns["shift", name, seat] = found["shift", name, seat]
            columns["wins", name, seat] = block.columns[win_of(seat)] + shift
            if LuckFree(win_of(seat)) in block.columns:
                columns[LuckFree(("wins", name, seat))] = block.luck_free(win_of(seat)) + shift
    return columns
