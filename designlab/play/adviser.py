"""What each move is worth in any position: deal the hidden cards again, make the move, and let a bot play on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np

from designlab.errors import InputError
from designlab.model import Estimate, Method
from designlab.play.game import Bot, Payoff, Searchable, win_shares
from designlab.play.playout import Playout, play_together, streams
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
        playouts = []
        for seed in seeds:
            for action in self.actions:
                deal_rng, bot_rng = streams(seed)
                game = self.sample(deal_rng)
                seat = game.current_player
                game.apply(action)
                playouts.append(Playout(game, defaultdict(lambda: self.bot), bot_rng))
        play_together(playouts)
        moves = range(len(self.actions))
        payoffs = np.array([self.payoff(each.game)[seat] for each in playouts], float).reshape(len(seeds), -1).T
        games = [each.game for each in playouts[:: len(moves)]]
        stalled = np.array([getattr(game, "stalled", False) for game in games], float)  # a user's game may lack it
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
    # Two moves that have ended alike so far may yet differ by a whole win, so their bounds allow for that surprise.
    cost = {actions[move]: tally.mean((ranked[0], move), surprise=move != ranked[0]) for move in ranked}
    return Advice(worth, cost, tally.method)
