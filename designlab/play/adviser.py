"""What each move is worth in any position: deal the hidden cards again, make the move, and let a bot play on."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from designlab.errors import InputError
from designlab.model import Estimate, Method
from designlab.play.game import Bot, Payoff, Searchable, win_shares
from designlab.play.match import BatchTrial, Results, Sitting, play_together, streams
from designlab.play.simulation import run
from designlab.play.solver import AS_GOOD
from designlab.words import Number


@dataclass(frozen=True)
class Advice:
    """Both have the best move first."""

    worth: Mapping[Any, Number]
    """For each legal action, the payoff to expect: by default, the chance to win."""
    cost: Mapping[Any, Number]
    """What each gives away against the best. Simulated moves share their luck, so this is sharper than `worth`."""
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
class Rollouts(BatchTrial):
    """A trial: each move from one sample of the position, played out on the same luck."""

    sample: Callable[[Random], Searchable]
    actions: Sequence[Any]
    bot: Bot
    payoff: Payoff

    def many(self, seeds: Sequence[int]) -> list[Results]:
        tables = []
        for seed in seeds:
            for action in self.actions:
                chance, choices = streams(seed)
                game = self.sample(chance)
                seat = game.current_player
                game.apply(action)
                tables.append(Sitting(game, defaultdict(lambda: self.bot), choices))
        play_together(tables)
        moves, payoffs = range(len(self.actions)), (self.payoff(table.game)[seat] for table in tables)
        by_seed = [[next(payoffs) for _ in moves] for _ in seeds]
        return [{**dict(enumerate(own)), **{(a, b): own[a] - own[b] for a in moves for b in moves}} for own in by_seed]


def advise(game: Searchable, bot: Bot, games: int = 1_000, seed: int = 1, payoff: Payoff = win_shares) -> Advice:
    """For the player who must decide, from their own view alone, with `bot` in every seat afterwards."""
    return advise_on(partial(game.redeal, game.current_player), bot, games, seed, payoff)


def advise_on(
    sample: Callable[[Random], Searchable], bot: Bot, games: int, seed: int, payoff: Payoff = win_shares
) -> Advice:
    """The same, where `sample(rng)` deals whatever is not known of the position."""
    if not (actions := sample(Random(seed)).legal_actions()):
        raise InputError("The game is over, so there is no move to advise on.")
    tally = run(Rollouts(sample, actions, bot, payoff), games, seed)
    ranked = sorted(range(len(actions)), key=lambda move: -tally.mean(move))
    estimate = tally.rate if payoff is win_shares else tally.mean
    worth = {actions[move]: estimate(move) for move in ranked}
    return Advice(worth, {actions[move]: tally.mean((ranked[0], move)) for move in ranked}, tally.method)
