"""A player that teaches itself any game, given only features of a view and of an action.

An *actor* scores each legal action, and a *critic* guesses the payoff from the view. In each round a few hundred
games are played together, with moves drawn in proportion to exp(score). A move's advantage is how far the
critic's guesses rose after it:

    advantage[t] = (guess[t + 1] - guess[t]) + GAE_LAMBDA * advantage[t + 1]

over one seat's decisions, with the payoff as the last guess. The actor then makes the moves with an advantage
likelier, by a limited amount (proximal policy optimisation), and the critic moves its guesses by the same.

Most of such a rise is the luck of the cards and dice. If the game has a `LuckMeter`, the luck so far is taken off each
guess, which leaves the advantages right on average and far less noisy.

Self-play can miss a plan whose first move pays only if the next ones are right too. Where a solver knows the best
moves, the actor can imitate `Examples` of them as well.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, zip_longest
from random import Random
from typing import Any

import numpy as np

from designlab.errors import whole
from designlab.model import progress
from designlab.play.game import BatchBot, Bot, Deal, Decision, LuckMeter, Payoff, win_shares
from designlab.play.luck import Seeded
from designlab.play.network import Array, Network
from designlab.play.playout import Playout, one_thread, play_together

Features = Callable[[Any, Sequence[Any]], tuple[Sequence[float], Sequence[Sequence[float]]]]
"""(view, legal actions) -> numbers about the view, and numbers about each action. Keep them near -1 to 1."""

GAMES_IN_A_ROUND = 200
EPOCHS, MINIBATCH, EXAMPLES_IN_A_STEP = 3, 512, 64
LEARNING_RATE = 0.004
GAE_LAMBDA = 0.7
"""How far an advantage rests on what happened later, and not on the critic's next guess."""
PPO_CLIP = 0.2
ENTROPY_BONUS = 0.05
"""The reward for keeping moves in doubt. Like the learning rate, it falls to 0 as the player learns."""
WARM_START = 0.1
"""Both start at this share of their usual size for a player that knows the game already."""
SPARRING = 0.1
"""The share of games in which all seats but one are given to a sparring partner."""


@dataclass(frozen=True)
class Batch:
    """Some decisions as arrays: a row of `views` for each, and a row of `actions` for each of their choices."""

    views: Array
    actions: Array
    counts: Array

    @classmethod
    def of(cls, features: Features, decisions: Sequence[Decision], dtype: type) -> "Batch":
        views, actions = zip(*(features(view, choices) for view, choices, _, _ in decisions), strict=True)
        counts = np.array([len(each) for each in actions])
        flat: Array = np.fromiter(chain.from_iterable(chain.from_iterable(actions)), dtype)
        return cls(
            np.fromiter(chain.from_iterable(views), dtype).reshape(len(views), -1),
            flat.reshape(counts.sum(), -1),
            counts,
        )

    @property
    def rows(self) -> Array:
        """Each action beside its view."""
        return np.hstack([self.each(self.views), self.actions])

    @cached_property
    def starts(self) -> Array:
        return np.asarray(self.counts.cumsum() - self.counts)

    def each(self, by_decision: Array) -> Array:
        return np.repeat(by_decision, self.counts, axis=0)

    def best(self, scores: Array) -> Array:
        """The place of each decision's highest score; of equals, the first."""
        tops = np.flatnonzero(scores == self.each(np.maximum.reduceat(scores, self.starts)))
        return tops[np.searchsorted(tops, self.starts)] - self.starts

    def log_chances(self, scores: Array) -> Array:
        scores = scores - self.each(np.maximum.reduceat(scores, self.starts))
        return scores - self.each(np.log(np.add.reduceat(np.exp(scores), self.starts)))

    def part(self, decisions: Array) -> "Batch":
        counts = self.counts[decisions]
        rows = np.repeat(self.starts[decisions] - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
        return Batch(self.views[decisions], self.actions[rows], counts)


@dataclass(frozen=True)
class Examples:
    """Some decisions, and the place of the best action among the choices of each."""

    batch: Batch
    best: Array


@dataclass(frozen=True, eq=False)
class Learned(BatchBot):
    """A bot that always takes the action that its actor scores highest."""

    features: Features
    actor: Network
    critic: Network

    def choose_all(self, decisions: Sequence[Decision]) -> list[Any]:
        """The best action for each decision. Scores are rounded, so a choice does not hang on the batch's size."""
        batch = Batch.of(self.features, decisions, np.float64)
        places = batch.best(self.actor(batch.rows).round(6))
        return [decision[1][place] for decision, place in zip(decisions, places.tolist(), strict=True)]

    def guess_all(self, views: Sequence[Any]) -> list[float]:
        """The payoff that the critic expects from each of these views."""
        guesses: list[float] = self.critic(np.array([self.features(view, ())[0] for view in views], float)).tolist()
        return guesses

    def __str__(self) -> str:
        return "self-taught"


@dataclass(eq=False)
class _Trainee(BatchBot):
    """A bot that tries things, and notes each decision."""

    features: Features
    actor: Network
    critic: Network
    rng: np.random.Generator
    luck: LuckMeter | None
    examples: Examples | None
    games: Sequence[Any] = ()
    """Those of the present round."""
    notes: list[tuple[Batch, Array, Array, Array]] = field(default_factory=list)
    """For each step: the decisions, (game, chance events so far, seat), the places chosen, and their log chances."""

    def choose_all(self, decisions: Sequence[Decision]) -> list[Any]:
        batch = Batch.of(self.features, decisions, np.float32)
        logs = batch.log_chances(self.actor(batch.rows))
        places = batch.best(logs + self.rng.gumbel(size=len(logs)))
        where = [(game, self.luck.events(self.games[game]) if self.luck else 0, seat) for *_, game, seat in decisions]
        self.notes.append((batch, np.array(where), places, logs[batch.starts + places]))
        return [decision[1][place] for decision, place in zip(decisions, places.tolist(), strict=True)]

    def review(self, payoffs: Array, rate: float, entropy_bonus: float) -> None:
        """Improve both networks from the round's decisions. `payoffs` is by [game, seat]."""
        luck = self._luck_so_far(*payoffs.shape)
        later, carried, advantages, targets = payoffs - luck[:, -1], np.zeros_like(payoffs), [], []
        for batch, where, _, _ in reversed(self.notes):
            seats, guess = (where[:, 0], where[:, 2]), self.critic(batch.views)
            luck_free = guess - luck[tuple(where.T)]
            carried[seats] = later[seats] - luck_free + GAE_LAMBDA * carried[seats]
            later[seats] = luck_free
            advantages.append(carried[seats])
            targets.append(guess + carried[seats])
        batches, _, *chosen = zip(*reversed(self.notes), strict=True)
        every = Batch(*(np.concatenate([getattr(b, name) for b in batches]) for name in ("views", "actions", "counts")))
        advantage, target, places, logs = map(np.concatenate, (advantages, targets, *chosen))
        advantage /= advantage.std() + 1e-6
        for _ in range(EPOCHS):
            for some in np.array_split(self.rng.permutation(len(logs)), len(logs) // MINIBATCH + 1):
                batch = every.part(some)
                self._improve_actor(batch, places[some], logs[some], advantage[some], rate, entropy_bonus)
                if self.examples:
                    self._imitate(self.examples, rate)
                layers = self.critic.layers(batch.views)
                self.critic.step(layers, target[some] - layers[-1][:, 0], rate)
        self.notes = []

    def _luck_so_far(self, games: int, seats: int) -> Array:
        """By [game, chance events so far, seat]. It is 0 if there is no meter."""
        by_game = self.luck.by_event(self.games) if self.luck else []
        luck = np.zeros((games, max(map(len, by_game), default=0) + 1, seats), np.float32)
        for game, events in enumerate(by_game):
            luck[game, 1 : len(events) + 1, : events.shape[1]] = events
        return luck.cumsum(axis=1)

    def _improve_actor(
        self, batch: Batch, places: Array, before: Array, advantage: Array, rate: float, entropy_bonus: float
    ) -> None:
        layers, chosen = self.actor.layers(batch.rows), batch.starts + places
        logs = batch.log_chances(layers[-1][:, 0])
        chances, change = np.exp(logs), np.exp(np.minimum(logs[chosen] - before, 1))
        push = advantage * change * ((change - 1) * np.sign(advantage) < PPO_CLIP)
        spread = batch.each(np.add.reduceat(chances * logs, batch.starts)) - logs
        slopes = chances * (entropy_bonus * spread - batch.each(push))
        slopes[chosen] += push
        self.actor.step(layers, slopes, rate)

    def _imitate(self, examples: Examples, rate: float) -> None:
        """Make the best action likelier in a few of the examples."""
        some = self.rng.integers(len(examples.best), size=EXAMPLES_IN_A_STEP)
        batch = examples.batch.part(some)
        layers = self.actor.layers(batch.rows)
        slopes = -np.exp(batch.log_chances(layers[-1][:, 0]))
        slopes[batch.starts + examples.best[some]] += 1
        self.actor.step(layers, slopes, rate)


def learn(
    deal: Deal,
    features: Features,
    games: int = 20_000,
    seed: int = 1,
    *,
    payoff: Payoff = win_shares,
    partners: Sequence[Bot] = (),
    start: Learned | None = None,
    luck: LuckMeter | None = None,
    examples: Examples | None = None,
    pace: float = 1,
) -> Learned:
    """A bot that has played so many games against itself, and a few against `partners`, from `start` or nothing.

    A `luck` meter must have started the games that `deal` gives. `pace` scales the learning rate and the entropy bonus.
    """
    rounds = -(-whole("games", games, 1, 10**8) // GAMES_IN_A_ROUND)
    rng, numbers = Random(seed), np.random.default_rng(seed)
    sample = deal(Seeded(rng))
    if start:
        actor, critic = Network(start.actor.weights), Network(start.critic.weights)
    else:
        view, (action, *_) = features(sample.view(sample.current_player), sample.legal_actions())
        actor, critic = (Network.blank(inputs, numbers) for inputs in (len(view) + len(action), len(view)))
    trainee = _Trainee(features, actor, critic, numbers, luck, examples)

    def new_game() -> Playout:
        game = deal(Seeded(rng))
        if partners and rng.random() < SPARRING:
            partner, seat = rng.choice(partners), rng.randrange(len(game.standings[-1]))
            return Playout(game, defaultdict(lambda: partner, {seat: trainee}), rng)
        return Playout(game, defaultdict(lambda: trainee), rng)

    for done in range(rounds):
        progress.report(done / rounds, "Learning these rules")
        tables = [new_game() for _ in range(GAMES_IN_A_ROUND)]
        trainee.games = [table.game for table in tables]
        with one_thread():
            play_together(tables)
            left = (1 - done / rounds) * (WARM_START if start else 1) * pace
            if trainee.notes:
                by_seat = zip_longest(*(payoff(table.game) for table in tables), fillvalue=0)
                trainee.review(np.array(list(by_seat), np.float32).T, LEARNING_RATE * left, ENTROPY_BONUS * left)
    return Learned(features, trainee.actor, trainee.critic)
