"""A player that teaches itself any game, given only features of a view and of an action.

An *actor* scores each legal action, and a *critic* guesses the payoff from the view. In each round a few hundred
games are played together, with moves drawn in proportion to exp(score). A move's advantage is how far the
critic's guesses rose after it:

    advantage[t] = (guess[t + 1] - guess[t]) + TRUST * advantage[t + 1]

over one seat's decisions, with the payoff as the last guess. The actor then makes the moves with an advantage
likelier, by a limited amount (proximal policy optimisation), and the critic moves its guesses by the same.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from random import Random
from typing import Any

import numpy as np

from designlab.errors import whole
from designlab.model import progress
from designlab.play.game import Bot, Deal, Payoff, win_shares
from designlab.play.luck import Seeded
from designlab.play.match import Decision, Sitting, one_thread, play_together
from designlab.play.network import Array, Network

Features = Callable[[Any, Sequence[Any]], tuple[Sequence[float], Sequence[Sequence[float]]]]
"""(view, legal actions) -> numbers about the view, and numbers about each action. Keep them near -1 to 1."""

GAMES_IN_A_ROUND = 200
PASSES, DECISIONS_IN_A_STEP = 3, 512
RATE = 0.004
TRUST = 0.7
"""In what happened later, over the critic's guess."""
MOST_CHANGE = 0.2
CURIOSITY = 0.05
WARM = 0.75
"""Both of those fall to 0 as it learns, and start this much lower for a player that knows a game already."""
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

    @property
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


@dataclass(frozen=True, eq=False)
class Learned:
    """A bot that always takes the action that its actor scores highest."""

    features: Features
    actor: Network
    critic: Network
    games: int
    """How many it has learned from."""
    name: str = "self-taught"

    def __call__(self, view: Any, actions: Sequence[Any], rng: Random) -> Any:
        return self.choose_all([(view, actions, 0, 0)])[0]

    def choose_all(self, decisions: Sequence[Decision]) -> list[Any]:
        """Scores are rounded, so that a choice does not hang on the size of the batch that it came in."""
        batch = Batch.of(self.features, decisions, np.float64)
        places = batch.best(self.actor(batch.rows).round(6))
        return [decision[1][place] for decision, place in zip(decisions, places.tolist(), strict=True)]

    def guess_all(self, views: Sequence[Any]) -> list[float]:
        """The payoff that it expects from each."""
        guesses: list[float] = self.critic(np.array([self.features(view, ())[0] for view in views], float)).tolist()
        return guesses

    def __str__(self) -> str:
        return self.name


@dataclass(eq=False)
class _Pupil:
    """A bot that tries things, and notes each decision."""

    features: Features
    actor: Network
    critic: Network
    rng: np.random.Generator
    notes: list[tuple[Batch, Array, Array, Array]] = field(default_factory=list)
    """For each step: the decisions, (table, seat), the places chosen, and the log of their chances."""

    def choose_all(self, decisions: Sequence[Decision]) -> list[Any]:
        batch = Batch.of(self.features, decisions, np.float32)
        logs = batch.log_chances(self.actor(batch.rows))
        places = batch.best(logs + self.rng.gumbel(size=len(logs)))
        self.notes.append((batch, np.array([d[2:] for d in decisions]), places, logs[batch.starts + places]))
        return [decision[1][place] for decision, place in zip(decisions, places.tolist(), strict=True)]

    def review(self, payoffs: Array, rate: float, curiosity: float) -> None:
        """`payoffs` is by [table, seat]."""
        later, carried, advantages, targets = payoffs.copy(), np.zeros_like(payoffs), [], []
        for batch, who, _, _ in reversed(self.notes):
            seats, guess = tuple(who.T), self.critic(batch.views)
            carried[seats] = later[seats] - guess + TRUST * carried[seats]
            later[seats] = guess
            advantages.append(carried[seats])
            targets.append(guess + carried[seats])
        batches, _, *chosen = zip(*reversed(self.notes), strict=True)
        every = Batch(*(np.concatenate([getattr(b, name) for b in batches]) for name in ("views", "actions", "counts")))
        advantage, target, places, logs = map(np.concatenate, (advantages, targets, *chosen))
        advantage /= advantage.std() + 1e-6
        for _ in range(PASSES):
            for some in np.array_split(self.rng.permutation(len(logs)), len(logs) // DECISIONS_IN_A_STEP + 1):
                batch = every.part(some)
                self._improve_actor(batch, places[some], logs[some], advantage[some], rate, curiosity)
                layers = self.critic.layers(batch.views)
                self.critic.nudge(layers, target[some] - layers[-1][:, 0], rate)
        self.notes = []

    def _improve_actor(
        self, batch: Batch, places: Array, before: Array, advantage: Array, rate: float, curiosity: float
    ) -> None:
        layers, chosen = self.actor.layers(batch.rows), batch.starts + places
        logs = batch.log_chances(layers[-1][:, 0])
        chances, change = np.exp(logs), np.exp(np.minimum(logs[chosen] - before, 1))
        push = advantage * change * ((change - 1) * np.sign(advantage) < MOST_CHANGE)
        spread = batch.each(np.add.reduceat(chances * logs, batch.starts)) - logs
        wish = chances * (curiosity * spread - batch.each(push))
        wish[chosen] += push
        self.actor.nudge(layers, wish, rate)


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
    rounds = -(-whole("games", games, 1, 10**8) // GAMES_IN_A_ROUND)
    rng, numbers = Random(seed), np.random.default_rng(seed)
    sample = deal(Seeded(rng))
    if start:
        pupil = _Pupil(features, Network(start.actor.weights), Network(start.critic.weights), numbers)
    else:
        view, (action, *_) = features(sample.view(sample.current_player), sample.legal_actions())
        actor, critic = (Network.blank(inputs, numbers) for inputs in (len(view) + len(action), len(view)))
        pupil = _Pupil(features, actor, critic, numbers)
    while actions := sample.legal_actions():
        sample.apply(rng.choice(actions))
    players = len(payoff(sample))

    def seated() -> list[Any]:
        rival, mine = rng.choice(partners) if partners and rng.random() < SPARRING else pupil, rng.randrange(players)
        return [pupil if seat == mine else rival for seat in range(players)]

    for done in range(rounds):
        progress.report(done / rounds, "Learning these rules")
        tables = [Sitting(deal(Seeded(rng)), seated(), rng) for _ in range(GAMES_IN_A_ROUND)]
        with one_thread():
            play_together(tables)
            left = (1 - done / rounds) * (WARM if start else 1)
            if pupil.notes:
                pupil.review(
                    np.array([payoff(table.game) for table in tables], np.float32), RATE * left, CURIOSITY * left
                )
    return Learned(features, pupil.actor, pupil.critic, games + (start.games if start else 0))
