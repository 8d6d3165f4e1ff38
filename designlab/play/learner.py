"""A player that teaches itself any game by playing it, given only features of a situation and of each action.

In each round the network plays some games against itself, with actions drawn by their chances. An action's advantage
is how far the payoff that the network expects rose after it:

    advantage[t] = (expected[t + 1] - expected[t]) + LATER_SHARE * advantage[t + 1]

over one seat's decisions, with the real payoff as the last one expected. Then the weights take some steps of Adam in
the direction of `network.add_gradient`. A compiled game feeds `teach` itself, and `learn` feeds it a game in Python.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from random import Random
from threading import local
from typing import Any

import numpy as np

from designlab.errors import InputError, whole
from designlab.model import progress
from designlab.play import network
from designlab.play.compiled import Record
from designlab.play.game import MOST_SEATS, Bot, Deal, Payoff, win_shares
from designlab.play.luck import Seeded
from designlab.play.playout import play_out
from designlab.play.tally import Array

Features = Callable[[Any, Sequence[Any]], tuple[Sequence[float], Sequence[Sequence[float]]]]
"""(view, legal actions) -> numbers about the view, and numbers about each action. Keep them near -1 to 1."""

LATER_SHARE = 0.7
"""How far an advantage rests on what happened later, and not on the next payoff expected (lambda)."""
STEPS_IN_A_ROUND = 8
GAMES_IN_A_ROUND = 200
SPARRING = 0.1
"""The share of games in which all seats but one are given to a sparring partner."""

_own = local()


def teach(
    weights: Array,
    play_round: Callable[[Record, Array], None],
    rounds: int,
    seed: int,
    rate: float,
    doubt: float,
    passes: int = 1,
) -> Array:
    """A network's weights after so many rounds. `play_round(notes, weights)` plays games and keeps their decisions.

    The learning `rate`, and the reward for keeping actions in `doubt`, fall evenly to 0. Where games are slow to
    play, more `passes` over each round's decisions make more of them.
    """
    weights, notes, rng = weights.copy(), network.blank_notes(), np.random.default_rng(seed)
    gradient, mean, square, steps = np.zeros_like(weights), np.zeros_like(weights), np.zeros_like(weights), 0
    for done in range(rounds):
        progress.report(done / rounds, "Teaching the player these rules")
        notes.kept = notes.lists = notes.features = 0
        play_round(notes, weights)
        if not notes.kept:
            continue
        network.find_advantages(None, notes, LATER_SHARE)
        left, scale = 1 - done / rounds, 1 / (float(notes.decisions["advantage"][: notes.kept].std()) + 1e-6)
        order = np.concatenate([rng.permutation(notes.kept) for _ in range(passes)])
        for some in np.array_split(order, STEPS_IN_A_ROUND * passes):
            gradient[:] = 0
            network.add_gradient(None, notes, weights, gradient, some, scale, doubt * left)
            steps += 1
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            weights += rate * left * (1 - 0.99**steps) ** 0.5 / (1 - 0.9**steps) * mean / (np.sqrt(square) + 1e-4)
    return weights


def own_notes() -> Record:
    """This thread's notes for choosing, in which nothing is kept."""
    if not hasattr(_own, "notes"):
        _own.notes = network.blank_notes()
    return _own.notes


@dataclass(frozen=True, eq=False)
class Learned:
    """A bot that always takes the action that its network scores highest."""

    features: Features
    weights: Array

    def __call__(self, view: Any, actions: Sequence[Any], rng: Random) -> Any:
        return actions[self.choose(own_notes(), view, actions, 0, -1.0)]

    def choose(self, notes: Record, view: Any, actions: Sequence[Any], seat: int, luck: float) -> int:
        """Describe a decision in the notes, and give the place of the action that `network.choose` takes."""
        situation, by_action = self.features(view, actions)
        seen, each = 1 + len(situation), len(self.weights) - network.FIRST_FEATURE - 1 - len(situation)
        if len(by_action) != len(actions) or any(len(numbers) != each for numbers in by_action):
            raise InputError("The features must give a list for each action, and always as many numbers.")
        whole(
            "The number of actions", len(actions), 1, min(network.MOST_ACTIONS, network.MOST_FEATURES // (each + seen))
        )
        start, lists = notes["features"], notes["lists"]
        ends = start + seen + each * np.arange(len(actions) + 1)
        notes["rows"][start : ends[-1]] = [*range(seen), *[*range(seen, seen + each)] * len(actions)]
        notes["rows"][start : ends[-1]] += network.FIRST_FEATURE
        notes["amounts"][start : ends[-1]] = [1, *situation, *chain.from_iterable(by_action)]
        notes["ends"][lists + 1 : lists + 1 + len(ends)] = ends
        notes["features"], notes["lists"] = ends[-1], lists + len(ends)
        return int(network.choose_from_python(None, notes, self.weights, seat, luck))

    def __str__(self) -> str:
        return "self-taught"


def learn(
    deal: Deal,
    features: Features,
    games: int = 20_000,
    seed: int = 1,
    *,
    payoff: Payoff = win_shares,
    partners: Sequence[Bot] = (),
    start: Learned | None = None,
) -> Learned:
    """A bot that has played so many games against itself, and a few against `partners`, from `start` or nothing."""
    rng = Random(seed)

    def play_round(notes: Record, weights: Array) -> None:
        def learner(view: Any, actions: Sequence[Any], rng: Random) -> Any:
            return actions[Learned(features, weights).choose(notes, view, actions, game.current_player, rng.random())]

        for _ in range(GAMES_IN_A_ROUND):
            game, bots = deal(Seeded(rng)), list[Bot]([learner] * MOST_SEATS)
            if partners and rng.random() < SPARRING:
                bots = [rng.choice(partners)] * MOST_SEATS
                bots[rng.randrange(len(game.standings[-1]))] = learner
            play_out(game, bots, rng)
            for seat, got in enumerate(payoff(game)):
                network.pay(notes, seat, got)

    sample = deal(Seeded(rng))
    situation, (action, *_) = features(sample.view(sample.current_player), sample.legal_actions())
    blank = network.blank_weights(1 + len(situation) + len(action), np.random.default_rng(seed))
    rounds = -(-whole("games", games, 1, 10**8) // GAMES_IN_A_ROUND)
    return Learned(features, teach(start.weights if start else blank, play_round, rounds, seed, 0.006, 0.05, passes=4))
