"""A turn of pressing your luck as a Markov chain: its states, here called places, and the chances between them."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import chain, pairwise, repeat
from math import comb, gcd, log
from operator import attrgetter, mul
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from designlab.errors import InputError, TwoReadings
from designlab.model import progress
from designlab.odds.formulas.evaluation import cases
from designlab.odds.formulas.helpers import Statistic
from designlab.odds.formulas.scores import SUPPLIED, Scorer

MAX_MOVES = 300_000
NEGLIGIBLE = 1e-13
"""Dice can go on for ever. Without a goal, a place that is reached less often than this ends the turn."""
SAMPLED_HANDS = 24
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
"""A bust that scores nothing. One that may score has a `gain`, and in `so_far` the `BustScore` tests that hold."""
START = Place(0, 0, False, ())
Moves = Callable[[Place, float], Iterator[tuple[Place, float]]]
"""From a place, and the chance of ever reaching it, to the next places and their chances."""


class BustScore:
    """Finds out whether the gain formula says what a bust scores, as `-10 if sum(dice) == 1 else sum(dice)` does.

    It does if one of its tests is true, or false, only on busts. Pass every safe roll or hand to `see_safe` and every
    bust to `place`. Then `settle` gives the score of each such place.
    """

    def __init__(self, gain: Scorer) -> None:
        self.gain, self.tests = gain, [(node, way) for node in gain.tests for way in (True, False)]
        self.only_on_busts = set(range(len(self.tests)))

    def see_safe(self, values: Mapping[Statistic, Any]) -> None:
        """Take note of a roll or hand that does not bust."""
        self.only_on_busts -= set(self._holding(values))

    def place(self, values: Mapping[Statistic, Any]) -> Place:
        """Where a roll or hand that busts leads."""
        holding = self._holding(values)
        return BUST._replace(gain=self.gain.given(values), so_far=holding) if holding else BUST

    def settle(self, bust: Place) -> int:
        """What a bust scores, now that it is known which tests single busts out."""
        nodes = [self.tests[n][0] for n in self.only_on_busts.intersection(bust.so_far)]
        if not nodes or not bust.gain:
            return 0
        choice = self.gain.tree
        while isinstance(choice, ast.IfExp):
            if choice.test in nodes:
                return bust.gain
            choice = choice.orelse
        raise self.unclear(bust.gain)

    def unclear(self, points: int) -> TwoReadings:
        """The error for a gain that comes to these points on a bust, without saying that a bust scores them."""
        return TwoReadings(
            f"On a bust the gain comes to {points}, and it is unclear whether the turn scores that or nothing. Start "
            f"the gain with the bust's own test: {points} if (the bust) else ..., or 0 if (the bust) else ...."
        )

    def _holding(self, values: Mapping[Statistic, Any]) -> tuple[int, ...]:
        """Which of the tests in `only_on_busts` hold for these values. A test that raises an error does not hold."""
        holding = []
        for n in sorted(self.only_on_busts):
            with suppress(ArithmeticError, ValueError):
                holding += [n] if bool(self.gain.tests[self.tests[n][0]](values)) == self.tests[n][1] else []
        return tuple(holding)


def turn_of_rolls(scores: Sequence[Scorer], strikes: int, goal: int = 0) -> "Turn":
    """A turn of rolling again and again, followed until it is all but sure to be over, or as far as a `goal`.

    `scores` are the formulas for a roll's strikes, its gain, and whether it ends the turn.
    """
    rolls, bust_score = Counter[tuple[int, ...]](), BustScore(scores[1])
    every_roll = cases(scores[0], [*dict.fromkeys(statistic for score in scores for statistic in score.statistics)])
    outcomes = [(tuple(score.given(values) for score in scores), values, ways) for values, ways in every_roll]
    for (struck, _, _), values, _ in outcomes:
        if not struck or strikes > 1:
            bust_score.see_safe(values)
    for (struck, gain, ends), values, ways in outcomes:
        if struck < 0 or (gain < 0 and (not struck or strikes > 1)):
            raise InputError("A roll cannot take away points or strikes. To lose the turn's points, make it a bust.")
        if struck >= strikes:
            place = bust_score.place(values)
            if gain < 0 and not place.so_far:
                raise bust_score.unclear(gain)
            gain = bust_score.settle(place)
        rolls[struck, gain, ends] += ways
    chances = {roll: ways / rolls.total() for roll, ways in rolls.items()}
    if not any(struck or ends for struck, _, ends in rolls):
        raise InputError(
            "No single roll busts or ends the turn, so there is never a reason to stop. Say what busts. For bad rolls "
            "that add up over the turn, count them as the bust, and set the number of strikes."
        )
    _check_size(0 if goal else len(rolls) * _likely_gains(chances) * strikes / (gcd(*(roll[0] for roll in rolls)) or 1))

    def moves(place: Place, reach: float) -> Iterator[tuple[Place, float]]:
        if place.gain < goal if goal else reach > NEGLIGIBLE:
            for (struck, gain, ends), chance in chances.items():
                struck, total, over = struck + sum(place.so_far), gain + place.gain, bool(ends)
                if struck >= strikes:
                    yield BUST._replace(gain=gain) if gain and strikes == 1 else BUST, chance
                else:
                    yield Place(total + struck + over, total, over, (struck,) if struck else ()), chance

    return Turn(moves)


def _likely_gains(chances: dict[tuple[int, ...], float]) -> float:
    """About how many different gains a turn reaches before it is too unlikely that no roll has struck."""
    safe = {gain: chance for (struck, gain, ends), chance in chances.items() if not (struck or ends)}
    if not any(safe) or (goes_on := sum(safe.values())) >= 1:
        return 0
    step = sum(map(mul, safe, safe.values())) / goes_on / gcd(*safe)
    rolls = max(0, int(log(NEGLIGIBLE * step, goes_on)))
    return min(rolls * step, comb(rolls + len(safe), rolls))


def turn_of_draws(scores: Sequence[Scorer], strikes: int) -> "Turn":
    """A turn of drawing one piece after another from a bag. Pieces that no formula tells apart are one kind.

    `scores` are the formulas for the strikes, the gain and the end of the turn, which see all that was drawn.
    """
    bust, gain, ends = scores
    statistics = [*dict.fromkeys(statistic for score in scores for statistic in score.statistics)]
    kinds, bust_score = Counter[tuple[Any, ...]](), BustScore(gain)
    for face, copies in (+Counter(bust.handfuls[SUPPLIED].groups[0].faces)).items():
        kinds[tuple(statistic.sees(face) for statistic in statistics)] += copies
    _check_size(len(kinds) ** 2)  # the first two draws alone
    seen, size = dict(zip(statistics, zip(*kinds, strict=True), strict=True)), kinds.total()

    def result(statistic: Statistic, drawn: tuple[int, ...]) -> Any:
        values = seen[statistic]
        return statistic.of(map(mul, values, drawn) if statistic.adds else chain(*map(repeat, values, drawn)))

    @cache
    def holding(drawn: tuple[int, ...]) -> Place:
        hand = {statistic: result(statistic, drawn) for statistic in statistics}
        if bust.given(hand) >= strikes:
            return bust_score.place(hand)
        bust_score.see_safe(hand)
        return Place(sum(drawn), gain.given(hand), ends.given(hand) != 0, drawn)

    def moves(place: Place, _: float) -> Iterator[tuple[Place, float]]:
        drawn = place.so_far or (0,) * len(kinds)
        for kind, copies in enumerate(kinds.values()):
            if left := copies - drawn[kind]:
                yield holding((*drawn[:kind], drawn[kind] + 1, *drawn[kind + 1 :])), left / (size - place.depth)

    _refuse_if_too_large(moves)
    return Turn(moves, bust_score.settle)


def _refuse_if_too_large(moves: Moves) -> None:
    """Refuse a bag whose turn is plainly too large, by an estimate from a sample of the hands of each size.

    Each sampled hand stands for so many `alike`. A hand of k kinds is reached from k smaller hands, so it counts 1/k.
    """
    hands, alike, total, rng = [START], 1.0, 0.0, Random(0)
    while True:
        following = sorted(after for hand in hands for after, _ in moves(hand, 1))
        total += alike * len(following)
        _check_size(total * 2 / 3)  # less, for the luck of the sample
        if not (larger := [hand for hand in following if not hand.is_over]):
            return
        running, offset = np.cumsum([alike / sum(map(bool, hand.so_far)) for hand in larger]), rng.random()
        alike = running[-1] / SAMPLED_HANDS
        hands = [larger[n] for n in running.searchsorted((np.arange(SAMPLED_HANDS) + offset) * alike)]


def _check_size(moves: float) -> None:
    """Raise an `InputError` if a turn with so many moves is past the limit."""
    if moves > MAX_MOVES:
        raise InputError(
            f"A turn of this game has over {MAX_MOVES:,} moves, which is the limit. "
            "Use fewer kinds of piece or smaller gains, or let it bust or end sooner."
        )


class Turn:
    """Every place that a turn can reach, in order of depth from the start to the busts.

    `chances[from, to]` is where going on leads, `gains` what each place banks, and `risks` its chance of a bust next.
    """

    def __init__(self, moves: Moves, bust_score: Callable[[Place], int] = attrgetter("gain")) -> None:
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
        self.is_bust = np.array([place.depth == BUST.depth for place in places])
        self.gains = np.array([bust_score(place) if place.depth == BUST.depth else place.gain for place in places])
        self.risks = self.chances @ self.is_bust
        self._ties = np.where(self.risks > 0, 1e-12, -1e-12)[:, None]  # on a tie, go on only if it is safe
        self.can_go = self.chances.sum(axis=1) > 0
        stays = self.chances.diagonal()  # whoever rolls on from a place rolls again if nothing has changed
        onward = (diags_array(1 / (1 - stays)) @ (self.chances - diags_array(stays))).tocsr()
        self.layers = [(slice(a, b), onward[a:b]) for a, b in pairwise(starts) if self.can_go[a:b].any()]

    def value(self, on_stopping: Array, go: Array, worth: Callable[[Array], Array] | None = None) -> Array:
        """The expected `on_stopping[place, measure, case]` at the end of a turn, by measure and case.

        Cases are solved side by side, and in each the player goes on where `go[place, case]`. With `worth`, which turns
        the measures into one number, they go on only where that is better than stopping, and `go` is changed to match:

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
        """The chance of passing through each place, for a player who goes on where `go` says."""
        reach = np.zeros(len(go))
        reach[0] = 1
        for rows, onward in self.layers:
            reach += (reach[rows] * go[rows]) @ onward
        return reach
