"""How races end under the rules given, and what each tie rule would make of that, by the best method there is."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from designlab.die_race.bots.self_taught import SelfTaught
from designlab.die_race.bots.simple import SprintAt
from designlab.die_race.engine.game import Race, start
from designlab.die_race.rules import TIE_BREAKS, Rules
from designlab.die_race.solvers.basic import HABITS
from designlab.die_race.solvers.duel import BY_THE_DUEL_SOLVER
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.matchup import perfect_finish
from designlab.die_race.solvers.race import RaceOdds, race_odds
from designlab.errors import NotCovered
from designlab.model import Estimate, Method
from designlab.play import Bot
from designlab.play.match import Match, Results
from designlab.play.reports import every_seat, stall_notice
from designlab.play.simulation import run
from designlab.play.tally import OfGame, Tally
from designlab.words import Number, listing


@dataclass(frozen=True)
class Endings:
    """Every tie rule is applied to the same games, so the mappings, by tie rule, differ in nothing else."""

    wins: Mapping[str, tuple[Number, ...]]
    shifts: Mapping[str, tuple[Number, ...]]
    """Each seat's wins, less those under the written rule."""
    changes_hands: Mapping[str, Number]
    tie: Number
    outsider: Number
    """The chance of a tie that leaves out the ending bomb's drawer."""
    draws: Number
    """To find the next bomb, in a tie."""
    final_bomb: tuple[Number, ...]
    method: Method
    strategies: tuple[str, ...]
    notice: str = ""


def tie_breaks(rules: Rules) -> list[str]:
    return [name for name in TIE_BREAKS if name != "next_bomb" or rules.bombs > rules.ending_bomb]


def under_best_play(rules: Rules, games: int, seed: int, learn: bool) -> Endings:
    with suppress(NotCovered):
        return _exact(rules, perfect_finish(rules), BY_THE_DUEL_SOLVER, ("Both players play perfectly",))
    bot = SelfTaught(learn).for_rules(rules)
    return _simulated(rules, _tally(rules, [bot] * rules.players, games, seed), every_seat(bot))


def under_habits(rules: Rules, sprint_at: Sequence[int], games: int, seed: int) -> tuple[Endings, RaceOdds | Tally]:
    """Also the exact odds or the tally that they come from."""
    if len(set(sprint_at)) == 1:
        habit = f"Everyone sprints as soon as they hold {sprint_at[0]} fuel"
    else:
        habit = f"In seat order, the players sprint as soon as they hold {listing(sprint_at)} fuel"
    with suppress(NotCovered):
        odds = race_odds(rules, sprint_at)
        return _exact(rules, odds.finish, Method(), (habit,)), odds
    tally = _tally(rules, [SprintAt(fuel) for fuel in sprint_at], games, seed)
    return _simulated(rules, tally, (habit, "Each card is used at its first chance")), tally


def _exact(rules: Rules, finish: Finish, method: Method, strategies: tuple[str, ...]) -> Endings:
    wins = {name: finish.wins(name) for name in tie_breaks(rules) if name in (HABITS["tie_break"] or ())}
    return Endings(
        wins,
        {name: tuple(a - b for a, b in zip(own, wins["final_bomb"], strict=True)) for name, own in wins.items()},
        {name: finish.changes_hands(name) for name in wins},
        finish.tie,
        finish.outsider,
        finish.extra_draws if "next_bomb" in wins else 0,
        finish.final_bomb,
        method,
        strategies,
    )


def _tally(rules: Rules, bots: Sequence[Bot], games: int, seed: int) -> Tally:
    """Drawing for the next bomb would disturb the deck, so that is left until the games are over."""
    played = rules.with_changes(tie_break="shared") if rules.tie_break == "next_bomb" else rules
    return run(Match(start, played, bots, partial(_measures, tie_breaks(rules))), games, seed)


def _simulated(rules: Rules, tally: Tally, strategies: tuple[str, ...]) -> Endings:
    seats, names = range(rules.players), tie_breaks(rules)
    return Endings(
        {name: tuple(tally.rate(("wins", name, seat)) for seat in seats) for name in names},
        {name: tuple(tally.mean(("shift", name, seat)) for seat in seats) for name in names},
        {name: tally.rate(("changes hands", name)) for name in names},
        tally.rate(OfGame.TIE),
        tally.rate("outsider") if rules.players > 2 else 0,
        tally.mean("draws") if "draws" in tally else Estimate(0, 0, 0),
        tuple(tally.rate(("final bomb", seat)) for seat in seats),
        tally.method,
        strategies,
        stall_notice(tally),
    )


def _measures(names: Sequence[str], race: Race) -> Results:
    seats, tied, drawer = range(race.rules.players), race.on_space(max(race.positions)), race.final_drawer
    sprinters = {seat for seat, _ in race.sprints}
    broken = len(tied) > 1 and drawer is not None
    measures: dict[object, float] = {
        "outsider": broken and drawer not in tied,
        "all on zero": not any(race.positions),
        "drawer tied": broken and drawer in tied and any(race.positions),
        "someone never sprints": len(sprinters) < len(seats),
        **{("final bomb", seat): seat == drawer for seat in seats},
        **{("never sprints", seat): seat not in sprinters for seat in seats},
    }
    for name in names:  # the written rule is the first
        winners = race.won_by
        if drawer is not None and len(tied) > 1:
            twin = race.copy(race.luck)
            winners = twin.break_tie(name, tied, drawer)
            if name == "next_bomb":
                measures["draws"] = len(twin.scrap) - len(race.scrap)
        for seat in seats:
            measures["wins", name, seat] = share = (seat in winners) / len(winners)
            measures["shift", name, seat] = share - measures["wins", names[0], seat]
        measures["changes hands", name] = broken and 1 - measures["wins", name, drawer]
    return measures
