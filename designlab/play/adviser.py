"""What each move is worth in any position: deal the hidden cards again, make the move, and let a bot play on."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np

from designlab.errors import InputError
from designlab.model import Estimate, Method
from designlab.model.estimate import verdict
from designlab.play.game import MOST_SEATS, Bot, Payoff, Searchable, win_shares
from designlab.play.luck import Seeded
from designlab.play.playout import play_out, streams
from designlab.play.simulation import run
from designlab.play.solver import AS_GOOD
from designlab.play.tally import OfGame
from designlab.play.trials import Block, Play
from designlab.words import Number


@dataclass(frozen=True)
class Advice:
    """What each legal action is worth in one position. Both mappings have the best action first."""

    worth: Mapping[Any, Number]
    """For each legal action, the payoff to expect: by default, the chance to win."""
    cost: Mapping[Any, Number]
    """What each loses against the best. Simulated moves share their luck, so this is sharper than `worth`."""
    method: Method

    @classmethod
    def exact(cls, worth: Mapping[Any, float], method: Method) -> "Advice":
        top = max(worth.values())
        cost = {action: top - value if value < top - AS_GOOD else 0 for action, value in worth.items()}
        ranked = sorted(cost, key=cost.__getitem__)
        return cls({action: worth[action] for action in ranked}, {action: cost[action] for action in ranked}, method)

    @property
    def best(self) -> Any:
        return next(iter(self.worth))

    def is_settled(self, action: Any) -> bool:
        """Whether an action is surely worse than the best, or surely too near it for anyone to feel."""
        return bool(verdict(self.cost[action], 0))

    def is_clearly_worse(self, action: Any) -> bool:
        cost = self.cost[action]
        return cost.side() > 0 if isinstance(cost, Estimate) else cost > 0


@dataclass(frozen=True)
class Rollouts(Play):
    """A trial that deals one sample of a position for each seed, and plays out every move from it on the same luck."""

    sample: Callable[[Random], Searchable]
    actions: Sequence[Any]
    bot: Bot
    payoff: Payoff

    def play(self, seeds: range) -> Block:
        moves = range(len(self.actions))
        payoffs, stalled = np.empty((len(moves), len(seeds))), np.empty(len(seeds))
        for place, seed in enumerate(seeds):
            position = self.sample(streams(seed)[0])
            for move, action in enumerate(self.actions):
                rng = streams(seed)[1]
                game = position.copy(Seeded(rng))
                game.apply(action)
                if quickly := getattr(self.bot, "play_out", None):  # as a compiled bot can
                    quickly(game, rng)
                else:
                    play_out(game, [self.bot] * MOST_SEATS, rng)
                payoffs[move, place] = self.payoff(game)[position.current_player]
            stalled[place] = getattr(game, "stalled", False)  # a designer's own game may lack it
        costs = {(one, other): payoffs[one] - payoffs[other] for one in moves for other in moves}
        return Block(seeds, {**dict(enumerate(payoffs)), **costs, OfGame.STALLED: stalled})


def advise(game: Searchable, bot: Bot, games: int = 1_000, seed: int = 1, payoff: Payoff = win_shares) -> Advice:
    """What each move is worth to the player to move, from their view alone, with `bot` in every seat afterwards."""
    return advise_on(partial(game.redeal, game.current_player), bot, games, seed, payoff)


def advise_on(
    sample: Callable[[Random], Searchable], bot: Bot, games: int, seed: int, payoff: Payoff = win_shares
) -> Advice:
    """What each move is worth in a position whose hidden parts `sample(rng)` deals, with `bot` playing on."""
    if not (actions := sample(Random(seed)).legal_actions()):
        raise InputError("The game is over, so there is no move to advise on.")
    tally = run(Rollouts(sample, actions, bot, payoff), games, seed)
    ranked = sorted(range(len(actions)), key=lambda move: -tally.mean(move))
    estimate = tally.rate if payoff is win_shares else tally.mean
    worth = {actions[move]: estimate(move) for move in ranked}
    limits = (-1, 1) if payoff is win_shares else None
    cost = {actions[move]: tally.mean((ranked[0], move), limits) if move != ranked[0] else 0 for move in ranked}
    return Advice(worth, cost, tally.method)
