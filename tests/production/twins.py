"""Demand worked out in other ways, and plans picked at random, for the tests and the benchmarks."""

from random import Random

import icepool

from designlab import Distribution
from designlab.files.places import SHIPPED
from designlab.production import Rules, Tycoon
from designlab.production.bots.search import OPTIONS

PROPOSAL = Rules.load(SHIPPED / "data/production/proposal.toml")


def some_plans(count, seed):
    rng = Random(seed)
    return [Tycoon(**{name: rng.choice(values) for name, values in OPTIONS.items()}) for _ in range(count)]


def plain_move(count, drawn, ranking, steps=(3, 2, 1, 1, 0)):
    higher = [other for other in drawn if other > count]
    rank = len(set(higher) if ranking == "dense" else higher)
    return steps[min(rank, 3) if count else 4]


class Move(icepool.MultisetEvaluator):
    """The move of colour 0. It is seen first, so the state is only its count and the ranks above it.

    Once the colour is known to be absent, or too low for its rank to matter, the state is just its move.
    `neutral` is the quarter cube.
    """

    def __init__(self, ranking, neutral, steps):
        self.dense, self.neutral, self.steps = ranking == "dense", neutral, steps
        self.ranks_that_matter = 2 if steps[2] == steps[3] else 3

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder

    def next_state(self, state, order, outcome, count):
        if state is None:
            return (count,) if count else self.steps[4]
        if isinstance(state, int) or outcome == self.neutral or count <= state[0] or (self.dense and count in state):
            return state
        if len(state) == self.ranks_that_matter:
            return self.steps[3]
        return tuple(sorted((*state, count))) if self.dense else (*state, True)

    def final_outcome(self, state, order, outcomes, *sizes):
        return state if isinstance(state, int) else self.steps[len(state) - 1]


def icepool_moves(bag, draw, quarter_cubes, ranking, steps=(3, 2, 1, 1, 0)):
    move = Move(ranking, len(bag), steps)
    moves = {}
    for colour, size in bag.items():
        sizes = [size, *(n for other, n in bag.items() if other != colour), quarter_cubes]
        moves[colour] = Distribution.from_weights(move.evaluate(icepool.Deck(dict(enumerate(sizes))).deal(draw)))
    return moves
