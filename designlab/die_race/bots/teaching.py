"""Teaches the shipped networks from nothing. Run it after a change to what they are told.

python -m designlab.die_race.bots.teaching [player] [chances] [refined]
"""

import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from random import Random

import numpy as np

from designlab.die_race.bots.chances import (
    INPUTS_PER_SEAT,
    Sketches,
    inputs_of_positions,
    inputs_of_rules,
    softmax,
    turn_order,
    win_chances,
)
from designlab.die_race.bots.curriculum import random_rules
from designlab.die_race.bots.features import features
from designlab.die_race.bots.luck_meter import Outcomes, RaceLuck
from designlab.die_race.bots.perfect import Perfect
from designlab.die_race.bots.self_taught import PARTNERS, WEIGHTS, shipped_player
from designlab.die_race.bots.strong import Strong
from designlab.die_race.engine.game import deal
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.model import progress
from designlab.play.game import Decision, win_shares
from designlab.play.learner import Batch, Examples, Learned, learn
from designlab.play.luck import Seeded
from designlab.play.network import Array, Network
from designlab.play.playout import Playout, one_thread, play_together

PLAYER_GAMES, REFINING_GAMES, REFINING_PACE = 400_000, 300_000, 2.5
RULES_AT_ONCE, GAMES_PER_RULES = 24, 200
"""So many rule sets take turns, and each gives way to a new one after so many games."""
SOLVED_DUELS, GAMES_PER_DUEL, MOST_FUEL_SOLVED = 250, 40, 48

Lesson = tuple[Array, Array]
"""The inputs and the targets from some games under one set of rules."""
CHANCES_GAMES, GAMES_PER_LESSON, LESSONS_KEPT, STEPS_PER_LESSON = 100_000, 50, 800, 20
CHANCES_LAYERS, CHANCES_RATE = (96, 48), 0.002
MOST_PLAYERS = Rules.most_players()


def teach_player() -> None:
    """Writes the actor and the critic of `SelfTaught`, taught from nothing."""
    mix = _mix_of_rules(Random(1))
    _save(learn(lambda luck: deal(next(mix), luck), features, PLAYER_GAMES, partners=PARTNERS))


def refine_player() -> None:
    """Teaches the shipped player further, with the luck taken out of its games and with the solver's examples."""
    rng, meter = Random(2), RaceLuck()
    mix, examples = _mix_of_rules(rng), _solved_examples(rng)
    further = partial(learn, partners=PARTNERS, start=shipped_player(), luck=meter, pace=REFINING_PACE)
    _save(further(lambda _: meter.start(next(mix), rng), features, REFINING_GAMES, examples=examples))


def _solved_examples(rng: Random) -> Examples:
    """The perfect move in the positions that the shipped player and `Perfect` reach, in basic duels from the mix."""
    decisions: list[Decision] = []
    best = []
    for rules in islice(_solved_duels(rng), SOLVED_DUELS):
        for _ in range(GAMES_PER_DUEL):
            game, imitates = deal(rules, Seeded(rng)), [rng.random() < 0.5 for _ in range(rules.players)]
            while actions := game.legal_actions():
                view = game.view(game.current_player)
                move = Perfect()(view, actions, rng)
                if len(actions) > 1:
                    decisions.append((view, actions, 0, view.seat))
                    best.append(actions.index(move))
                game.apply(move if imitates[view.seat] else shipped_player()(view, actions, rng))
    return Examples(Batch.of(features, decisions, np.float32), np.array(best))


def _solved_duels(rng: Random) -> Iterator[Rules]:
    """Different rules from the mix, less their supplies and house rules, that the duel solver takes on quickly."""
    seen = set()
    while True:
        with suppress(InputError):  # the solver refuses some rules
            rules = random_rules(rng).with_changes(players=2, supplies=(), house_rules=())
            if rules.fuel <= MOST_FUEL_SOLVED and rules not in seen:
                seen.add(rules)
                Perfect().for_rules(rules)
                yield rules


def _mix_of_rules(rng: Random) -> Iterator[Rules]:
    """The rules for one game after another, without end."""
    in_use = [random_rules(rng) for _ in range(RULES_AT_ONCE)]
    while True:
        in_use = [*in_use[1:], random_rules(rng)]
        yield from (rng.choice(in_use) for _ in range(GAMES_PER_RULES))


def _save(player: Learned) -> None:
    player.actor.save(WEIGHTS / "actor.npz")
    player.critic.save(WEIGHTS / "critic.npz")


def teach_chances() -> None:
    """Writes the guess that luck is measured with, from games between shipped players and now and then simpler ones.

    It is fitted to each game's result less the luck that came later, as the guess so far measures it.
    """
    rng, numbers, network, lessons = Random(1), np.random.default_rng(1), None, deque[Lesson](maxlen=LESSONS_KEPT)
    for done in range(CHANCES_GAMES // GAMES_PER_LESSON):
        progress.report(share := done * GAMES_PER_LESSON / CHANCES_GAMES, "Learning each seat's chances")
        rules = random_rules(rng)
        bots = [rng.choice((Strong(), *PARTNERS)) if rng.random() < 0.05 else shipped_player()] * rules.players
        playouts = [Playout(RaceLuck().start(rules, rng), bots, rng) for _ in range(GAMES_PER_LESSON)]
        play_together(playouts)
        outcomes = Outcomes([playout.game for playout in playouts])
        inputs = _padded_inputs(outcomes)
        network = network or Network.blank(inputs.shape[1], numbers, CHANCES_LAYERS, MOST_PLAYERS)
        wins = np.array([win_shares(playout.game) for playout in playouts])
        lessons.append((inputs, _targets(outcomes, wins, network)))
        for _ in range(STEPS_PER_LESSON):
            picked = [(lesson, numbers.integers(len(lesson[0]), size=16)) for lesson in rng.choices(lessons, k=32)]
            rows, targets = (np.vstack([lesson[part][some] for lesson, some in picked]) for part in (0, 1))
            layers = network.layers(rows)
            guess = softmax(np.where(np.isnan(targets), -np.inf, layers[-1]))
            network.step(layers, np.nan_to_num(targets - guess), CHANCES_RATE * (1 - share))
    assert network
    network.save(WEIGHTS / "chances.npz")


def _padded_inputs(outcomes: Outcomes) -> Array:
    """All the network's inputs for each position that came about, with zeros for the empty seats."""
    setup, lessons = outcomes.setup, outcomes.came & ~outcomes.over
    positions = inputs_of_positions(setup, Sketches(*(part[lessons] for part in outcomes.sketches)))
    empty_seats = np.zeros((len(positions), INPUTS_PER_SEAT * (MOST_PLAYERS - setup.players)))
    return np.hstack([np.tile(inputs_of_rules(setup), (len(positions), 1)), positions, empty_seats], dtype=np.float32)


def _targets(outcomes: Outcomes, wins: Array, network: Network) -> Array:
    """For the same positions, each seat's win less its later luck, in turn order. An empty seat has NaN."""
    luck, lessons = outcomes.luck(partial(win_chances, network=network)), outcomes.came & ~outcomes.over
    so_far, last_event = luck.cumsum(axis=0), np.searchsorted(outcomes.game, outcomes.game, side="right") - 1
    targets = (wins[outcomes.game] - (so_far[last_event] - so_far))[outcomes.event[lessons]]
    in_turn = np.take_along_axis(targets, turn_order(wins.shape[1], outcomes.sketches.mover[lessons]), axis=1)
    return np.pad(in_turn, ((0, 0), (0, MOST_PLAYERS - wins.shape[1])), constant_values=np.nan)


if __name__ == "__main__":
    with one_thread():
        parts = {"player": teach_player, "chances": teach_chances, "refined": refine_player}
        for part in sys.argv[1:] or parts:
            parts[part]()
