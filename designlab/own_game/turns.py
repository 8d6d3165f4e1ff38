"""A turn of pressing your luck, as the places that it can reach and the chances between them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from designlab.errors import InputError
from designlab.model import progress
from designlab.odds.scores import Scorer, together

MAX_MOVES = 300_000
NEGLIGIBLE = 1e-13
"""Dice can go on for ever. Without a goal, a place that is reached less often than this ends the turn."""
Array = NDArray[Any]


class Place(NamedTuple):
    """Where a turn stands. Each move leads to a greater `depth`, or back to the same place, or to `BUST`."""

    depth: int
    gain: int
    is_over: bool
    so_far: tuple[int, ...]
    """The strikes rolled, or the kinds drawn."""


BUST = Place(2**62, 0, True, ())
START = Place(0, 0, False, ())
Moves = Callable[[Place, float], Iterator[tuple[Place, float]]]
"""From a place, and the chance of ever reaching it, to the next places and their chances."""


def rolling(scores: Sequence[Scorer], strikes: int, goal: int = 0) -> Moves:
    """`scores` are a roll's strikes, its gain, and whether it ends the turn."""
    rolls = together(scores)
    chances = {roll: ways / rolls.total() for roll, ways in rolls.items()}
    if any(struck < 0 or (gain < 0 and struck < strikes) for struck, gain, _ in rolls):
        raise InputError("A roll cannot take away points or strikes. To lose the turn's points, make it a bust.")
    if not any(struck or ends for struck, _, ends in rolls):
        raise InputError("No roll busts or ends the turn, so there is never a reason to stop. Say what busts.")

    def moves(place: Place, reach: float) -> Iterator[tuple[Place, float]]:
        if place.gain < goal if goal else reach > NEGLIGIBLE:
            for (struck, gain, ends), chance in chances.items():
                struck, gain, over = struck + sum(place.so_far), gain + place.gain, bool(ends)
                after = Place(gain + struck + over, gain, over, (struck,) if struck else ())
                yield BUST if struck >= strikes else after, chance

    return moves


def drawing_on(scores: Sequence[Scorer], strikes: int) -> Moves:
    """`scores` see all that was drawn this turn. Pieces that none of them tells apart are one kind."""
    bust, gain, ends = scores
    looks, alike = [look for score in scores for look in score.looks], defaultdict[Any, list[Any]](list)
    for face, copies in bust.handfuls[""].lots[0].faces.items():
        alike[tuple(look.sees(face) for look in looks)] += [face] * copies
    kinds = [faces for faces in alike.values() if faces]
    size, known = sum(map(len, kinds)), dict[tuple[int, ...], Place]()

    def moves(place: Place, _: float) -> Iterator[tuple[Place, float]]:
        for kind, faces in enumerate(kinds):
            if left := len(faces) - place.so_far.count(kind):
                if (drawn := tuple(sorted((*place.so_far, kind)))) not in known:
                    hand = [kinds[each][0] for each in drawn]
                    busts = bust.of(hand) >= strikes
                    known[drawn] = BUST if busts else Place(len(hand), gain.of(hand), bool(ends.of(hand)), drawn)
                yield known[drawn], left / (size - place.depth)

    return moves


class Turn:
    """The places in order of depth, from the start to the bust, with `chances[from, to]` of going on."""

    def __init__(self, moves: Moves) -> None:
        from scipy.sparse import csr_array, diags_array

        waiting: defaultdict[int, defaultdict[Place, float]] = defaultdict(lambda: defaultdict(float))
        waiting[0][START], waiting[BUST.depth][BUST] = 1, 0
        places, edges, starts = list[Place](), Counter[tuple[Place, Place]](), [0]
        while waiting:
            for place, reach in waiting.pop(min(waiting)).items():
                progress.report(len(edges) / MAX_MOVES, "Following the turn")
                for after, chance in () if place.is_over else moves(place, reach):
                    edges[place, after] += chance  # type: ignore[assignment]
                    if after != place:
                        waiting[after.depth][after] += reach * chance / ((1 - edges.get((place, place), 0)) or 1)
                if len(edges) > MAX_MOVES:
                    raise InputError(
                        f"A turn of this game has over {MAX_MOVES:,} moves, which is the limit. "
                        "Use fewer kinds of piece or smaller gains, or let it bust or end sooner."
                    )
                places.append(place)
            starts.append(len(places))
        index = {place: n for n, place in enumerate(places)}
        where = np.array([(index[place], index[after]) for place, after in edges]).T
        self.chances = csr_array((list(edges.values()), tuple(where)), shape=(len(places),) * 2)
        self.gains = np.array([place.gain for place in places])
        self.risks = self.chances[:, [-1]].toarray()[:, 0]
        self._ties = np.where(self.risks > 0, 1e-12, -1e-12)[:, None]  # on a tie, go on only if it is safe
        self.can_go = self.chances.sum(axis=1) > 0
        stays = self.chances.diagonal()  # whoever rolls on from a place rolls again if nothing has changed
        onward = (diags_array(1 / (1 - stays)) @ (self.chances - diags_array(stays))).tocsr()
        self.layers = [(slice(a, b), onward[a:b]) for a, b in pairwise(starts) if self.can_go[a:b].any()]

    def value(self, on_stopping: Array, go: Array, worth: Callable[[Array], Array] | None = None) -> Array:
        """The average of `on_stopping[place, measure, case]` from the start, going on where `go[place, case]`.

        With `worth`, a player goes on only where that is better than stopping, and `go` is changed to say where:

            value(place) = the better of on_stopping(place) and the sum of chance(place, next) * value(next)
        """
        values = np.array(on_stopping, dtype=float, order="C")
        flat = values.reshape(len(values), -1)
        for rows, onward in reversed(self.layers):
            here = values[rows]
            going = (onward @ flat).reshape(here.shape)
            if worth and rows.start:
                go[rows] &= worth(going) > worth(here) + self._ties[rows]
            np.copyto(here, going, where=go[rows, None])
        return values[0]  # type: ignore[no-any-return]

    def reached(self, go: Array) -> Array:
        """The chance of passing through each place."""
        reach = np.zeros(len(go))
        reach[0] = 1
        for rows, onward in self.layers:
            reach += (reach[rows] * go[rows]) @ onward
        return reach
