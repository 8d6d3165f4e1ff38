"""The player that is taught for the rules that it is given, and its teaching."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle
from random import Random

import numpy as np

from designlab.die_race.bots.lineup import CompiledBot, Lineup
from designlab.die_race.bots.players import SprintAt, Taught, shipped_weights
from designlab.die_race.bots.styles import Job, Style
from designlab.die_race.engine.measures import races_on, share_of
from designlab.die_race.engine.race import Race
from designlab.die_race.engine.setup import setup_for
from designlab.die_race.rules import TABLE_SIZES, Rules
from designlab.errors import whole
from designlab.model import cache, progress
from designlab.play import Bot, learner, network
from designlab.play.compiled import Record
from designlab.play.game import Adaptive
from designlab.play.simulation import MAX_SEED
from designlab.play.tally import Array

DECISIONS_AT_A_TABLE, TABLES_IN_A_ROUND = 2_000, 8
LESSONS = (60, 120, 240)
"""The rounds of each lesson. The next is given only if the last one made the player better."""
HASTY_LESSON = 20
RATE, DOUBT, SOFTENING = 0.003, 0.03, 0.5
"""A lesson's first learning rate and reward for doubt, and the factor on the scores that makes it try other moves."""
EXAM_ROUNDS, BETTER = 30, 0.01
"""A player is better if it wins this much over its share at a table of its earlier self, in so many rounds' games."""
MOMENTUM = 1 / 3
"""This share of the last exam's edge counts too, so that one unlucky exam does not stop a player with much to learn."""
TEACHING = "Teaching the player these rules"
_STARTS = ("head_start", "starting_fuel", "first_turn_actions")
_WORDINGS = ("dynamite_takes", "dynamite_picks", "suppression_keeps")

TAUGHT: cache.Store[Taught] = cache.Store("taught player", keep=32, doing=TEACHING)


@dataclass(frozen=True)
class SelfTaught(CompiledBot, Adaptive):
    """A strong player for any rules: the shipped one, after it has played these rules for some seconds.

    One teaching serves two to four players, and the standard rules need none. The same rules and `seed` give the same
    player on one machine, whatever it has learned before.
    """

    seed: int = 1

    def __post_init__(self) -> None:
        whole("The seed", self.seed, 0, MAX_SEED)

    def for_rules(self, rules: Rules) -> Taught:
        if (lesson := _what_to_teach(rules)) is None:
            return _untaught()
        return TAUGHT.get((lesson, self.seed), lambda: _teach(lesson, self.seed, LESSONS))

    def __str__(self) -> str:
        return "self-taught"


@dataclass(frozen=True)
class Hasty(CompiledBot, Adaptive):
    """A stand-in for `SelfTaught` in a search. It has one short lesson, and only in rules that it may misplay."""

    def for_rules(self, rules: Rules) -> Taught:
        if not rules.house_rules or not (lesson := _what_to_teach(rules.as_usual(*_STARTS))):
            return _untaught()
        return TAUGHT.get((lesson, "hasty"), lambda: _teach(lesson, 0, (HASTY_LESSON,)))

    def __str__(self) -> str:
        return "hastily taught"


@lru_cache(maxsize=1)
def _untaught() -> Taught:
    return Taught(shipped_weights())


@lru_cache(maxsize=64)
def _what_to_teach(rules: Rules) -> tuple[Rules, ...] | None:
    """The rules at each size of table, less any change that cannot matter; None if the shipped player knows them.

    It knows the standard rules from any start, since that is only another position. Among the standard supply cards, a
    lesson in the designer's other wordings of two of them gains it nothing, so those share one teaching.
    """
    rules = rules.as_usual("fair_gap", *rules.idle(), *["last_space"] * (rules.past_the_end == "keep_counting"))
    if rules.supplies == Rules().supplies:
        rules = rules.as_usual(*_WORDINGS)
    if rules.players in TABLE_SIZES and rules.as_usual("players", *_STARTS) == Rules():
        return None
    sizes = TABLE_SIZES if rules.players in TABLE_SIZES else (rules.players,)
    return tuple(rules.at_tables(sizes).values())


def _teach(tables: Sequence[Rules], seed: int, lessons: Sequence[int]) -> Taught:
    """Give the shipped player ever longer lessons, until one no longer makes it better."""
    rng, player, edge = Random(seed), _untaught(), 0.0
    in_turn = cycle([tables[0], *tables])  # a duel turns on the finest points, so it gets the most practice
    for done, rounds in enumerate(lessons):
        weights = player.weights.copy()
        weights[network.SCORE] *= SOFTENING
        with progress.part(1 - 0.5**done, 1 - 0.5 ** (done + 1)):
            earlier, player = player, practise(weights, lambda: next(in_turn), rounds, rng, RATE, DOUBT)
        if len(lessons) > 1:
            expected, edge = edge * MOMENTUM, _edge(player, earlier, tables, rounds, rng)
            if edge + expected < BETTER:
                return player if edge > 0 else earlier
    return player


def practise(weights: Array, rules: Callable[[], Rules], rounds: int, rng: Random, rate: float, doubt: float) -> Taught:
    """A network after so many rounds of games against itself, and a few against habits, under each of the `rules()`."""
    games = 0

    def play_round(notes: Record, weights: Array) -> None:
        nonlocal games
        pupil = Taught(weights, style=Style.learner)
        for _ in range(TABLES_IN_A_ROUND):
            race = Race(setup_for(rules()), 0)
            bots, decisions = list[Bot]([pupil] * race.rules.players), DECISIONS_AT_A_TABLE
            if rng.random() < learner.SPARRING:
                bots = [SprintAt(rng.randint(2, 6))] * len(bots)
                bots[rng.randrange(len(bots))], decisions = pupil, decisions // 2
            races = _fresh_races(DECISIONS_AT_A_TABLE, rng)
            games += Lineup(bots).run(race, Job.new_games, races, notes=notes, enough=notes["kept"] + decisions)

    weights = learner.teach(weights, play_round, rounds, rng.getrandbits(32), rate, doubt)
    return Taught(weights, games)


def _fresh_races(count: int, rng: Random) -> Array:
    """So many races to play, on seeds that no simulation uses."""
    return races_on(2**62 + rng.getrandbits(60) + np.arange(count))


def _edge(player: Taught, rival: Taught, tables: Sequence[Rules], rounds: int, rng: Random) -> float:
    """What a player wins beyond its share at a table of another, on average over the sizes of table."""
    games = int(player.games * min(1, EXAM_ROUNDS / rounds))
    edges = []
    for rules in tables:
        seats, results = range(rules.players), _fresh_races(games // len(tables) // rules.players + 1, rng)
        for mine in seats:
            progress.report(1, TEACHING)
            lineup = Lineup([player if seat == mine else rival for seat in seats])
            lineup.run(Race(setup_for(rules), 0), Job.new_games, results)
            edges.append((share_of(mine, results["winners"]).mean() - 1 / len(seats)) / len(seats))
    return float(sum(edges) / len(tables))
