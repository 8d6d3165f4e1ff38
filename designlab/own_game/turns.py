"""A turn of pressing your luck, as the places that it can reach and the chances between them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain, pairwise, repeat
from math import comb, gcd, log
from operator import mul
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from designlab.errors import InputError
from designlab.model import progress
from designlab.odds.formulas.helpers import Look
from designlab.odds.formulas.scores import Scorer, together

MAX_MOVES = 300_000
NEGLIGIBLE = 1e-13
"""Dice can go on for ever. Without a goal, a place that is reached less often than this ends the turn."""
SCOUTS = 24
"""How many hands of each size are followed, to foresee the size of a turn."""
Array = NDArray[Any]


class Place(NamedTuple):
    """Where a turn stands. Each move leads to a greater `depth`, or back to the same place, or to `BUST`."""

    depth: int
    gain: int
    is_over: bool
    so_far: tuple[int, ...]
    """The strikes rolled, or how many of each kind were drawn."""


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
    _check_size(0 if goal else len(rolls) * _likely_gains(chances) * strikes / (gcd(*(roll[0] for roll in rolls)) or 1))

    def moves(place: Place, reach: float) -> Iterator[tuple[Place, float]]:
        if place.gain < goal if goal else reach > NEGLIGIBLE:
            for (struck, gain, ends), chance in chances.items():
                struck, gain, over = struck + sum(place.so_far), gain + place.gain, bool(ends)
                after = Place(gain + struck + over, gain, over, (struck,) if struck else ())
                yield BUST if struck >= strikes else after, chance

    return moves


def _likely_gains(chances: dict[tuple[int, ...], float]) -> float:
    """About how many different gains a turn reaches before it is too unlikely that no roll has struck."""
    safe = {gain: chance for (struck, gain, ends), chance in chances.items() if not (struck or ends)}
    if not any(safe) or (goes_on := sum(safe.values())) >= 1:
        return 0
    step = sum(map(mul, safe, safe.values())) / goes_on / gcd(*safe)
    rolls = max(0, int(log(NEGLIGIBLE * step, goes_on)))
    return min(rolls * step, comb(rolls + len(safe), rolls))


def drawing_on(scores: Sequence[Scorer], strikes: int) -> Moves:
    """`scores` see all that was drawn this turn. Pieces that none of them tells apart are one kind."""
    bust, gain, ends = scores
    looks, kinds = [*dict.fromkeys(look for score in scores for look in score.looks)], Counter[tuple[Any, ...]]()
    for face, copies in (+Counter(bust.handfuls[""].lots[0].faces)).items():
        kinds[tuple(look.sees(face) for look in looks)] += copies
    seen, size = dict(zip(looks, zip(*kinds, strict=True), strict=True)), kinds.total()

    def result(look: Look, drawn: tuple[int, ...]) -> Any:
        return look.of(map(mul, seen[look], drawn) if look.adds else chain(*map(repeat, seen[look], drawn)))

    @cache
    def holding(drawn: tuple[int, ...]) -> Place:
        hand = {look: result(look, drawn) for look in looks}
        return (
            BUST if bust.given(hand) >= strikes else Place(sum(drawn), gain.given(hand), ends.given(hand) != 0, drawn)
        )

    def moves(place: Place, _: float) -> Iterator[tuple[Place, float]]:
        drawn = place.so_far or (0,) * len(kinds)
        for kind, copies in enumerate(kinds.values()):
            if left := copies - drawn[kind]:
                yield holding((*drawn[:kind], drawn[kind] + 1, *drawn[kind + 1 :])), left / (size - place.depth)

    _scout(moves)
    return moves


def _scout(moves: Moves) -> None:
    """Refuse a bag whose turn is plainly too large, going by an even sample of the hands of each size.

    Each hand stands for so many `alike`. It is reached from one smaller hand for each kind in it.
    """
    hands, alike, total, rng = [START], 1.0, 0.0, Random(0)
    while True:
        following = sorted(after for hand in hands for after, _ in moves(hand, 1))
        total += alike * len(following)
        _check_size(total * 2 / 3)  # less, for the luck of the sample
        if not (larger := [hand for hand in following if not hand.is_over]):
            return
        running, offset = np.cumsum([alike / sum(map(bool, hand.so_far)) for hand in larger]), rng.random()
        alike = running[-1] / SCOUTS
        hands = [larger[n] for n in running.searchsorted((np.arange(SCOUTS) + offset) * alike)]


def _check_size(moves: float) -> None:
    if moves > MAX_MOVES:
        raise InputError(
            f"A turn of this game has over {MAX_MOVES:,} moves, which is the limit. "
            "Use fewer kinds of piece or smaller gains, or let it bust or end sooner."
        )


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
                _check_size(len(edges))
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
