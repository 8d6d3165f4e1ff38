"""What is measured of a race, beside what every game has."""

from collections.abc import Hashable, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from designlab.die_race.engine.game import break_tie
from designlab.die_race.engine.state import MOST_SEATS, Tie
from designlab.die_race.rules import Rules
from designlab.play.compiled import Record, compiled, record
from designlab.play.tally import Array, OfGame, score_of, win_of


class OfRace(StrEnum):
    """The names of the measures. Sprints and fuel are those of all players together."""

    SPRINTS = "sprints"
    FUEL_SPENT = "fuel spent"
    FUEL_LOST = "fuel lost"
    DICE_CAP = "dice cap"
    FURTHEST = "furthest"
    TRACK_END = "track end"
    WON_FROM_BEHIND = "won from behind"
    FINAL_DRAWER = "final bomb seat"
    """Who drew the ending bomb; -1 if the race ended in another way."""
    SOMEONE_NEVER_SPRINTS = "someone never sprints"
    LEFT_AT_START = "left at the start"
    """The share of the players who end on the space where they began."""


class Hidden(NamedTuple):
    """The name of a measure that only questions need, so that a simulation's table leaves it out.

    With the name of a tie rule, it is the set of seats that would have won under that rule.
    """

    name: str


TIED, TIE_DRAWS = Hidden("the set of tied seats"), Hidden("the draws to find the next bomb")
EXTRA_HOLDER, EXTRA_USED = Hidden("who drew the card on trial"), Hidden("whether it was used")

_AS_IN_THE_RACE = ("turns", "stalled", "lead_changes", "sprints", "fuel_spent", "fuel_lost", "dice_cap", "final_drawer")
RESULT = record(
    **dict.fromkeys((*_AS_IN_THE_RACE, "sprinters", "winners", "tied", "extra_holder", "extra_used"), np.int64),
    seed=np.int64,
    halfway_front=np.int64,
    tie_draws=np.int64,
    positions=(np.int64, MOST_SEATS),
    winners_under=(np.int64, len(Tie)),
)
"""How a race ended."""
_SEATS_IN = np.array([seats.bit_count() for seats in range(1 << MOST_SEATS)])


def races_on(seeds: Sequence[int] | Array) -> Array:
    """An array of `RESULT`s for the races of these seeds, which are yet to be played."""
    results = np.zeros(len(seeds), RESULT)
    results["seed"] = np.arange(seeds.start, seeds.stop) if isinstance(seeds, range) else seeds
    return results


def share_of(seat: int, winners: Array) -> Array:
    """A seat's share of the win in each game, from the sets of winners."""
    return (winners.astype(int) >> seat & 1) / _SEATS_IN[winners.astype(int)]


@compiled
def note_result(race: Record, rules: Record, result: Record) -> None:
    """Write down how a race ended. On its own luck, a tie is also broken by each other tie rule, which spoils it."""
    result.turns, result.stalled, result.lead_changes = race.turns, race.stalled, race.lead_changes
    result.sprints, result.fuel_spent, result.fuel_lost = race.sprints, race.fuel_spent, race.fuel_lost
    result.dice_cap, result.final_drawer, result.sprinters = race.dice_cap, race.final_drawer, race.sprinters
    result.winners, result.tied, result.halfway_front = race.winners, race.tied, race.fronts[race.standings // 2]
    result.extra_holder, result.extra_used = race.extra_holder, race.extra_used
    for seat in range(rules.players):
        result.positions[seat] = race.positions[seat]
    race.is_watched = False
    for rule in range(len(Tie)):
        differs = race.tied and race.has_own_luck and rule != rules.tie_break
        result.winners_under[rule] = break_tie(race, rules, rule) if differs else race.winners
    result.tie_draws = race.draws


def measures_of(results: Array, rules: Rules) -> dict[Hashable, Array]:
    """The measures of some finished races, by name. Only sprints count towards the halfway point of a comeback."""
    seats, winners = range(rules.players), results["winners"]
    positions = results["positions"][:, : rules.players]
    *_, second, best = np.sort(positions, axis=1).T
    first_winner = np.log2(winners & -winners).astype(int)
    names = (OfGame.TURNS, OfGame.STALLED, OfGame.LEAD_CHANGES, OfRace.SPRINTS, OfRace.FUEL_SPENT, OfRace.FUEL_LOST)
    measures: dict[Hashable, Array] = {
        OfGame.TIE: best == second,
        **dict(zip((*names, OfRace.DICE_CAP, OfRace.FINAL_DRAWER), (results[n] for n in _AS_IN_THE_RACE), strict=True)),
        OfGame.MARGIN: best - second,
        OfGame.COMEBACK: results["halfway_front"] & winners == 0,
        OfRace.FURTHEST: best,
        OfRace.TRACK_END: best >= rules.last_space,
        OfRace.WON_FROM_BEHIND: positions[np.arange(len(results)), first_winner] < best,
        OfRace.SOMEONE_NEVER_SPRINTS: _SEATS_IN[results["sprinters"]] < rules.players,
        OfRace.LEFT_AT_START: (positions == rules.by_seat("head_start")).mean(axis=1),
        TIED: results["tied"],
        TIE_DRAWS: np.where(results["tied"], results["tie_draws"], np.nan),
        EXTRA_HOLDER: results["extra_holder"],
        EXTRA_USED: results["extra_used"],
    }
    for seat in seats:
        measures[win_of(seat)], measures[score_of(seat)] = share_of(seat, winners), positions[:, seat]
        measures[f"never sprints {seat}"] = results["sprinters"] >> seat & 1 == 0
    for rule, name in enumerate(Tie._fields):
        measures[Hidden(name)] = results["winners_under"][:, rule]
    return {name: column.astype(float) for name, column in measures.items()}
