"""Demand worked out in other ways, for the tests and the benchmark."""

import icepool

from designlab import Distribution


def plain_move(count, drawn, ranking):
    higher = [other for other in drawn if other > count]
    rank = len(set(higher) if ranking == "dense" else higher)
    return max(3 - rank, 1) if count else 0


class Move(icepool.MultisetEvaluator):
    """The move of colour 0. It is seen first, so the state is only its count and the one count above it.

    Once the colour is known to be absent or third, the state is just its move.
    `neutral` is the quarter cube.
    """

    def __init__(self, ranking, neutral):
        self.dense, self.neutral = ranking == "dense", neutral

    def initial_state(self, order, outcomes, *sizes):
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder

    def next_state(self, state, order, outcome, count):
        if state is None:
            return (count, 0) if count else 0
        if isinstance(state, int) or outcome == self.neutral or count <= state[0]:
            return state
        mine, above = state
        if not above or (self.dense and count == above):
            return mine, count if self.dense else True
        return 1

    def final_outcome(self, state, order, outcomes, *sizes):
        return state if isinstance(state, int) else 2 if state[1] else 3


def icepool_moves(bag, draw, quarter_cubes, ranking):
    move = Move(ranking, neutral=len(bag))
    moves = {}
    for colour, size in bag.items():
        sizes = [size, *(n for other, n in bag.items() if other != colour), quarter_cubes]
        moves[colour] = Distribution.from_weights(move.evaluate(icepool.Deck(dict(enumerate(sizes))).deal(draw)))
    return moves
