"""The odds of a handful's statistics, found without listing its rolls or hands. Only this module imports icepool.

The count goes up through the faces, saying how many dice or pieces show each. Rolls that look the same so far to every
statistic are counted together, and so are faces that no statistic tells apart. icepool does that for dice. Draws have
a loop of their own, since icepool would keep the whole of Pascal's triangle up to the size of the bag.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from math import comb, prod
from typing import Any

import icepool

from designlab.errors import InputError
from designlab.odds.distribution import Distribution
from designlab.odds.draws import count_hands
from designlab.odds.formulas.helpers import Statistic, Values, highest, in_order, lowest
from designlab.odds.formulas.notation import Group, Handful

MAX_STEPS = 5_000_000
MAX_CASES = 600_000
MAX_FACES_SEEN = 400

_plus = lru_cache(maxsize=512)(Distribution.plus)
"""The sum of two distributions, remembered so that a slider or a sweep adds only the one new die."""


def too_large(cause: str) -> InputError:
    """The error for a formula that would take too long, given its `cause` as the start of a sentence."""
    return InputError(f"{cause}, which is past the limit. Use fewer dice or cards, fewer faces, or fewer helpers.")


def total_of(dice: Sequence[Distribution]) -> Distribution:
    """The distribution of the total of some independent dice, unless adding them up would take too long."""
    steps, sums, span, total = 0, 1, 0, Distribution.from_weights({0: 1})
    for die in dice:
        steps += sums * len(die.outcomes)
        span += die.outcomes[-1] - die.outcomes[0]
        sums = min(sums * len(die.outcomes), span + 1)
    if steps > MAX_STEPS:
        raise too_large(f"Adding up these dice takes {steps:,} steps")
    for die in dice:
        total = _plus(total, die)
    return total


def joint_weights(
    handful: Handful, statistics: Sequence[Statistic], report: Callable[[float], None]
) -> dict[Values, int]:
    """The weight of each combination of the values that these statistics of the handful can have."""
    if len(statistics) > 1 or not statistics[0].adds or handful.is_drawn:
        return _weights_face_by_face(handful, statistics, report)
    parts = []
    for group in handful.groups:  # dice that are all kept add up one by one
        times, each = (group.size, Group(1, group.faces, range(1))) if len(group.kept) == group.size else (1, group)
        odds = _weights_face_by_face(Handful([each]), statistics, lambda _: None)
        parts += [Distribution.from_weights({part: ways for (part,), ways in odds.items()})] * times
    total = total_of(parts)
    return {(x,): weight for x, weight in zip(total.outcomes, total.weights, strict=True)}


def _weights_face_by_face(
    handful: Handful, statistics: Sequence[Statistic], report: Callable[[float], None]
) -> dict[Values, int]:
    """`joint_weights` in the general case, which goes through the faces in order."""
    lead = max(
        statistics, key=lambda statistic: (not statistic.adds, len(handful.values(statistic.column)))
    )  # it sorts the faces
    groups: list[Counter[Values]] = [Counter() for _ in handful.groups]
    for group, seen in zip(handful.groups, groups, strict=True):
        for face, ways in (+Counter(group.faces)).items():
            seen[
                lead.sees(face) if handful.keeps_all else face[0], *(statistic.sees(face) for statistic in statistics)
            ] += ways
    faces = sorted(set[Values]().union(*groups), key=lambda face: [*map(in_order, face)])
    if len(faces) > MAX_FACES_SEEN:
        raise too_large(f"The formula tells {len(faces):,} faces or cards apart")
    sized = list(zip(handful.groups, groups, strict=True))
    walk = _FaceByFace(statistics, faces, sum(len(group.kept) for group in handful.groups), report)
    cases = prod(count_hands(list(s.values()) if handful.is_drawn else [g.size] * len(s), g.size) for g, s in sized)
    steps = len(faces) * prod(comb(group.size + 2, 2) for group in handful.groups) * walk.most_states()
    if handful.is_drawn and steps > MAX_STEPS and cases <= MAX_CASES:  # a larger hand takes longer, and more room
        usual_hand = 50 if all(statistic.adds for statistic in statistics) else 20
        if cases * walk.size > MAX_CASES * usual_hand:
            raise too_large(f"The formula would have to go through {cases:,} hands of {walk.size:,}")
    if steps > MAX_STEPS and cases > MAX_CASES:
        raise too_large(f"The formula would have to go through over {MAX_CASES:,} rolls or hands")
    if handful.is_drawn:
        weights = walk.of_a_draw([groups[0][face] for face in faces])
    else:
        dice = [(group, icepool.Die({faces.index(face): n for face, n in seen.items()})) for group, seen in sized]
        try:
            weights = walk.evaluate(*[die.pool([int(n in g.kept) for n in range(g.size)]) for g, die in dice])
        except icepool.ConflictingOrderError:
            raise InputError("Dice that keep the highest and dice that keep the lowest can only be added up.") from None
    return {results: weights[number] for results, number in walk.results.items()}


class _FaceByFace(icepool.MultisetEvaluator):
    """Follows some statistics through the sorted faces. Its outcomes are numbers, which `results` gives the values of.

    A state holds the number of dice still to come and, for each statistic, its result so far. It also holds any values
    that must wait, because the faces are sorted by another statistic and a lower value may still come.
    """

    def __init__(
        self, statistics: Sequence[Statistic], faces: Sequence[Values], size: int, report: Callable[..., None]
    ) -> None:
        self.statistics, self.size, self.report = statistics, size, report
        self.seen = [[face[n] for face in faces] for n in range(1, len(statistics) + 1)]
        self.settled = [
            [statistic.adds or is_below for is_below in _below_the_rest(seen)] for statistic, seen in self._each()
        ]
        self.results: dict[Values, int] = {}
        self.step = cache(self._step)

    def initial_state(self, order: Any, outcomes: Any, /, *sizes: Any, **_: Any) -> Values:
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder
        return self.size, *[
            ((() if statistic.arguments is None else None, 0, None), ()) for statistic in self.statistics
        ]

    def next_state(self, state: Any, order: Any, place: int, /, *counts: int) -> Values:
        count = sum(counts)
        left = state[0] - count
        return left, *[self.step(n, so_far, place, count, left) for n, so_far in enumerate(state[1:])]

    def final_outcome(self, state: Any, order: Any, outcomes: Any, /, *sizes: Any, **_: Any) -> int:
        results = tuple(0 if result is None else result for (result, _, _), _ in state[1:])
        return self.results.setdefault(results, len(self.results))

    def of_a_draw(self, copies: Sequence[int]) -> Counter[int]:
        """The weight of each outcome of a draw from a bag with so many `copies` of each face."""
        order, later = icepool.Order.Ascending, sum(copies)
        states = Counter({self.initial_state(order, None): 1})
        for place, size in enumerate(copies):
            later -= size
            choose = [1]
            for count in range(min(size, self.size)):
                choose.append(choose[-1] * (size - count) // (count + 1))
            before, states = states, Counter()
            for state, ways in before.items():
                for count in range(max(0, state[0] - later), min(size, state[0]) + 1):
                    states[self.next_state(state, order, place, count)] += ways * choose[count]
        weights = Counter[int]()
        for state, ways in states.items():
            weights[self.final_outcome(state, order, None)] += ways
        return weights

    def most_states(self) -> int:
        """Roughly how many ways the statistics can stand at once."""
        states = 1
        for (statistic, seen), settled in zip(self._each(), self.settled, strict=True):
            values, size = set(seen) - {None}, self.size
            if statistic.arguments is None or sum(settled) < len(values):
                states *= comb(size + len(values), size)
            elif statistic.adds or statistic.helper in ("highest", "lowest"):
                size = size if statistic.adds else min(size, int(next(iter(statistic.arguments), 1)))
                span = max(values, default=0) - min(values, default=0)
                states *= min(size * span + 1, comb(size + len(values), size))
            else:
                runs = comb(min(size, len(values)) + 2, 2)
                states *= {"best_set": size * len(values), "longest_run": runs}.get(statistic.helper, size + 1)
        return states

    def _each(self) -> Any:
        return zip(self.statistics, self.seen, strict=True)

    def _step(self, n: int, state: Values, place: int, count: int, left: int) -> Values:
        """The state of statistic `n` once `count` dice show the face at this `place`, with so many `left` to come."""
        self.report(place / len(self.seen[n]))
        so_far, waiting = state
        if self.statistics[n].adds:
            return ((so_far[0] or 0) + self.seen[n][place] * count, 0, None), ()
        if (value := self.seen[n][place]) is not None:
            waiting = tuple(sorted(waiting + (value,) * count, key=in_order))
        return (
            (_advanced(self.statistics[n], so_far, waiting, left), ()) if self.settled[n][place] else (so_far, waiting)
        )


def _below_the_rest(values: Sequence[Any]) -> list[bool]:
    """For each place, whether all the later values are higher than all up to it."""
    keys = [*map(in_order, values)]
    return [max(keys[:n]) < min(keys[n:]) for n in range(1, len(keys))] + [True]


def _advanced(statistic: Statistic, so_far: Values, values: Values, above: int) -> Values:
    """(result, tally, last value) after these values, which are higher than any before and have `above` above them."""
    result, tally, last = so_far
    if not values:
        return result, 0 if statistic.helper == "longest_run" else tally, None
    if statistic.arguments is None:
        return result + values, 0, None
    wanted = next(iter(statistic.arguments), 1)
    match statistic.helper:
        case "highest":
            return (result or 0) + highest(values, max(0, wanted - above)), 0, None
        case "lowest":
            return (result or 0) + lowest(values, wanted - tally), min(wanted, tally + len(values)), None
        case "largest_set" | "best_set":
            return statistic.of(values) if result is None else max(result, statistic.of(values)), 0, None
        case "longest_run":
            for value in dict.fromkeys(values):
                tally, last = tally + 1 if last == value - 1 else 1, value
                result = max(result or 0, tally)
            return result, tally, last
    return (result or 0) + statistic.of(values), 0, None
