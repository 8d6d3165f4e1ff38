"""Exact odds for any number of players who each sprint as soon as they hold so much fuel.

Such players decide nothing, so where the bombs lie fixes how many sprints everyone makes. A bomb empties
every pile, so the stretch up to the next one depends only on whose action it is, and decks that have come to
the same `Stretch` so far are counted together. Given the sprints, the distances are independent:

    P(exactly the seats in S lead) = sum over x of  prod(P(i goes x), i in S) * prod(P(j goes less), j not in S)
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Sized
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from math import comb, prod
from operator import add
from typing import NamedTuple

import numpy as np

from designlab.die_race.rules import Rules
from designlab.die_race.solvers.basic import HABITS, BasicGame
from designlab.die_race.solvers.finish import Finish
from designlab.die_race.solvers.leads import Chances
from designlab.errors import InputError, TooLarge, whole
from designlab.model import progress
from designlab.odds import Distribution
from designlab.odds.draws import MAX_PIECES

MAX_FUEL = 1_000
MAX_STRETCHES = 4_000_000
MAX_CELLS = 20_000_000
MAX_STEPS = 2_000_000_000


class Stretch(NamedTuple):
    """A stretch of play that ends with a bomb: the fuel drawn in it, its actions, and the sprints of each seat."""

    fuel_drawn: int
    actions: int
    """All players' together, with any that a bomb cut from a turn."""
    sprints: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class RaceOdds:
    """The result of `race_odds`. Tuples are by seat. The floats are exact but for rounding."""

    wins: tuple[float, ...]
    """Under the rules' tie-breaker. A shared win is split."""
    tie: float
    """The chance of a tie for first, before any tie-breaker."""
    all_on_zero: float
    never_sprints: tuple[Fraction, ...]
    someone_never_sprints: Fraction
    overflow: float
    """The chance that someone goes past the last space of the track."""
    turns: Distribution = field(repr=False)
    distances: Chances = field(repr=False)
    """The chance of each final distance, by [seat, distance]."""
    passes: Chances = field(repr=False)
    """For each space, the chance that someone goes past it."""
    finish: Finish = field(repr=False)
    """Who draws the final bomb, and what the other tie rules would do."""


def race_odds(rules: Rules, sprint_at: Sequence[int]) -> RaceOdds:
    """The exact odds of the basic game, where each seat sprints on holding its number in `sprint_at`.

    Fuel beyond `max_dice` stays in the pile.

    >>> [round(chance, 4) for chance in race_odds(Rules.basic(), sprint_at=(3, 3, 3)).wins]
    [0.3769, 0.3272, 0.2959]
    """
    game = BasicGame.of(rules, HABITS)
    if isinstance(sprint_at, str) or not isinstance(sprint_at, Sized):
        raise InputError(f"sprint_at must list a number for each seat, such as (3, 3, 3), not {sprint_at!r}.")
    rules.seating(len(sprint_at))
    if game.fuel > MAX_FUEL:
        raise _too_large("less fuel")
    sprint_at = tuple(whole("Each number in sprint_at", held, 1, MAX_PIECES) for held in sprint_at)

    decks = comb(game.fuel + game.bombs, game.bombs)
    endings = _endings(game, sprint_at)
    by_sprints: defaultdict[tuple[int, ...], list[Stretch]] = defaultdict(list)
    for ending in endings:
        by_sprints[ending.sprints].append(ending)
    goes = _distance_tables(game, sprint_at, list(by_sprints))
    # As `goes` has the chance to go exactly so far, these have the chance to go less far, and further.
    less = [np.cumsum(table, axis=1) - table for table in goes]
    past = [np.cumsum(table[:, ::-1], axis=1)[:, ::-1] - table for table in goes]

    chances, distances = Finish.no_chances(game, len(goes)), np.zeros((len(goes), goes[0].shape[1]))
    all_on_zero, passes = 0.0, np.zeros(goes[0].shape[1])
    for done, (sprints, alike) in enumerate(by_sprints.items()):
        progress.report(done / len(by_sprints), "Comparing distances")
        own = [table[count] for table, count in zip(goes, sprints, strict=True)]
        leaders = _leaders(own, [table[count] for table, count in zip(less, sprints, strict=True)])
        for ending in alike:
            drawer = (_turns(game, ending) - 1) % len(goes)
            chances[drawer, :, game.fuel - ending.fuel_drawn] += endings[ending] / decks * leaders
        chance = sum(endings[ending] for ending in alike) / decks
        distances += chance * np.array(own)
        all_on_zero += chance * prod(row[0] for row in own)
        passes += chance * (1 - prod(1 - beyond[count] for beyond, count in zip(past, sprints, strict=True)))

    turns = Distribution.from_pairs((_turns(game, ending), count) for ending, count in endings.items())
    finish = Finish(game, chances, float(turns.mean()))
    never = [sum(n for ending, n in endings.items() if not ending.sprints[seat]) for seat in range(len(goes))]
    return RaceOdds(
        wins=finish.wins(game.tie_break),
        tie=finish.tie,
        all_on_zero=float(all_on_zero),
        never_sprints=tuple(Fraction(count, decks) for count in never),
        someone_never_sprints=Fraction(sum(n for ending, n in endings.items() if 0 in ending.sprints), decks),
        overflow=float(passes[rules.last_space :][:1].sum()),
        passes=passes,
        turns=turns,
        distances=distances,
        finish=finish,
    )


def _turns(game: BasicGame, ending: Stretch) -> int:
    """How many turns have begun by the end of this stretch."""
    return (ending.actions - 1) // game.actions_per_turn + 1


def _endings(game: BasicGame, sprint_at: tuple[int, ...]) -> dict[Stretch, int]:
    """Each way for the game to end, with the number of orders of the deck that lead to it."""
    stretches = cache(lambda start: list(_stretches(game, sprint_at, start)))
    actions_in_a_round = game.actions_per_turn * len(sprint_at)
    orders: dict[tuple[int, int, tuple[int, ...]], int] = {(0, 0, (0,) * len(sprint_at)): 1}
    work = 0
    for bomb in range(game.ending_bomb):
        steps = sum(game.fuel - fuel + 1 for fuel, _, _ in orders)
        if work + steps * (game.ending_bomb - bomb) > MAX_STRETCHES:  # no later bomb takes fewer steps
            raise _too_large("less fuel, fewer players or an earlier ending bomb")
        work += steps
        before, orders = orders, defaultdict(int)
        for done, ((fuel, actions, sprints), count) in enumerate(before.items()):
            if not done % 256:
                progress.report((bomb + done / len(before)) / game.ending_bomb, "Placing the bombs")
            for more in stretches(actions % actions_in_a_round)[: game.fuel - fuel + 1]:
                orders[fuel + more.fuel_drawn, actions + more.actions, tuple(map(add, sprints, more.sprints))] += count
    spare = game.bombs - game.ending_bomb
    return {Stretch(*ending): count * comb(game.fuel - ending[0] + spare, spare) for ending, count in orders.items()}


def _stretches(game: BasicGame, sprint_at: tuple[int, ...], start: int) -> Iterator[Stretch]:
    """From empty piles, `start` actions into a round: what has happened if a bomb follows 0, 1, 2... fuel."""
    piles, sprints, action = [0] * len(sprint_at), [0] * len(sprint_at), start
    for fuel in range(game.fuel + 1):
        while piles[seat := action // game.actions_per_turn % len(piles)] >= sprint_at[seat]:
            piles[seat] -= min(piles[seat], game.max_dice)
            sprints[seat] += 1
            action += 1
        action += 1
        cut = -action % game.actions_per_turn if game.after_bomb == "turn_ends" else 0
        yield Stretch(fuel, action + cut - start, tuple(sprints))
        piles[seat] += 1


def _distance_tables(game: BasicGame, sprint_at: tuple[int, ...], cases: list[tuple[int, ...]]) -> list[Chances]:
    """For each seat, the chance of each total by [sprints made, distance]."""
    most = [max(counts) for counts in zip(*cases, strict=True)]
    sprints = [game.sprint(min(held, game.max_dice) if n else 0) for held, n in zip(sprint_at, most, strict=True)]
    width = max(sprint.outcomes[-1] * n for sprint, n in zip(sprints, most, strict=True)) + 1
    subsets = 2 ** len(sprint_at)
    if width * (sum(most) + subsets) > MAX_CELLS or width * subsets * len(cases) > MAX_STEPS:
        raise _too_large("less fuel, fewer players or smaller scores")
    tables = [np.zeros((n + 1, width)) for n in most]
    for table, sprint in zip(tables, sprints, strict=True):
        table[0, 0] = 1
        chances = [(distance, float(chance)) for distance, chance in sprint.items()]
        for count in range(1, len(table)):
            for distance, chance in chances:
                table[count, distance:] += chance * table[count - 1, : width - distance]
    return tables


def _leaders(goes: list[Chances], less: list[Chances]) -> Chances:
    """The chance that each set of seats is furthest, from each seat's chances by distance. Indexed as in `Finish`."""
    sets = np.ones((1, len(goes[0])))
    for exactly, below in zip(goes, less, strict=True):
        sets = np.concatenate([sets * below, sets * exactly])
    chances: Chances = sets.sum(axis=1)
    chances[0] = 0  # someone is always furthest
    return chances


def _too_large(advice: str) -> TooLarge:
    return TooLarge(
        f"These race odds are past the solver's limit: {MAX_FUEL:,} fuel cards, or fewer with many players or bombs. "
        f"Use {advice}, or simulate."
    )
