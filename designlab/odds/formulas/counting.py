"""The odds of what a formula sees of a handful, without listing the rolls. Only this module imports icepool.

icepool goes up through the faces, saying how many dice show each. Rolls that look the same so far to every helper
are counted together, and so are faces that no helper tells apart.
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
from designlab.odds.formulas.helpers import Look, Values, highest, in_order, lowest
from designlab.odds.formulas.notation import Handful, Lot

MAX_STEPS = 5_000_000
MAX_CASES = 600_000
MAX_FACES_SEEN = 400

_plus = lru_cache(maxsize=512)(Distribution.plus)
"""Remembered, so that a slider or a sweep adds only the one new die."""


def too_large(cause: str) -> InputError:
    return InputError(f"{cause}, which is past the limit. Use fewer dice or cards, fewer faces, or fewer helpers.")


def added(dice: Sequence[Distribution]) -> Distribution:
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


def odds_of(handful: Handful, looks: Sequence[Look], report: Callable[[float], None]) -> dict[Values, int]:
    """The weight of each combination of the looks' results."""
    if len(looks) > 1 or not looks[0].adds or handful.is_drawn:
        return _walked(handful, looks, report)
    parts = []
    for lot in handful.lots:  # dice that are all kept add up one by one
        times, each = (lot.size, Lot(1, lot.faces, range(1))) if len(lot.kept) == lot.size else (1, lot)
        odds = _walked(Handful([each]), looks, lambda _: None)
        parts += [Distribution.from_weights({part: ways for (part,), ways in odds.items()})] * times
    total = added(parts)
    return {(x,): weight for x, weight in zip(total.outcomes, total.weights, strict=True)}


def _walked(handful: Handful, looks: Sequence[Look], report: Callable[[float], None]) -> dict[Values, int]:
    lead = max(looks, key=lambda look: (not look.adds, len(handful.values(look.column))))  # it sorts the faces
    lots: list[Counter[Values]] = [Counter() for _ in handful.lots]
    for lot, seen in zip(handful.lots, lots, strict=True):
        for face, ways in (+Counter(lot.faces)).items():
            seen[lead.sees(face) if handful.keeps_all else face[0], *(look.sees(face) for look in looks)] += ways
    sized = list(zip(handful.lots, lots, strict=True))
    faces = sorted(set[Values]().union(*lots), key=lambda face: [*map(in_order, face)])
    walk = _Walk(looks, faces, sum(len(lot.kept) for lot in handful.lots), report)
    cases = prod(count_hands(list(s.values()) if handful.is_drawn else [b.size] * len(s), b.size) for b, s in sized)
    steps = len(faces) * prod(comb(lot.size + 2, 2) for lot in handful.lots) * walk.most_states()
    if len(faces) > MAX_FACES_SEEN:
        raise too_large(f"The formula tells {len(faces):,} faces or cards apart")
    if steps > MAX_STEPS and cases > MAX_CASES:
        raise too_large(f"The formula would have to go through over {MAX_CASES:,} rolls or hands")
    pools = []
    for lot, seen in sized:
        ways_by_place = {faces.index(face): ways for face, ways in seen.items()}
        if handful.is_drawn:
            pools.append(icepool.Deck(ways_by_place).deal(lot.size))
        else:
            pools.append(icepool.Die(ways_by_place).pool([int(n in lot.kept) for n in range(lot.size)]))
    try:
        weights = walk.evaluate(*pools)
    except icepool.ConflictingOrderError:
        raise InputError("Dice that keep the highest and dice that keep the lowest can only be added up.") from None
    return {results: weights[number] for results, number in walk.results.items()}


class _Walk(icepool.MultisetEvaluator):
    """The state is the dice still to come and, for each look, its result so far with the values that must wait."""

    def __init__(self, looks: Sequence[Look], faces: Sequence[Values], size: int, report: Callable[..., None]) -> None:
        self.looks, self.size, self.report = looks, size, report
        self.seen = [[face[n] for face in faces] for n in range(1, len(looks) + 1)]
        self.settled = [[look.adds or is_below for is_below in _below_the_rest(seen)] for look, seen in self._each()]
        self.results: dict[Values, int] = {}
        self.step = cache(self._step)

    def initial_state(self, order: Any, outcomes: Any, /, *sizes: Any, **_: Any) -> Values:
        if order != icepool.Order.Ascending:
            raise icepool.UnsupportedOrder
        return self.size, *[((() if look.arguments is None else None, 0, None), ()) for look in self.looks]

    def next_state(self, state: Any, order: Any, place: int, /, *counts: int) -> Values:
        count = sum(counts)
        left = state[0] - count
        return left, *[self.step(n, so_far, place, count, left) for n, so_far in enumerate(state[1:])]

    def final_outcome(self, state: Any, order: Any, outcomes: Any, /, *sizes: Any, **_: Any) -> int:
        results = tuple(0 if result is None else result for (result, _, _), _ in state[1:])
        return self.results.setdefault(results, len(self.results))

    def most_states(self) -> int:
        """Roughly how many ways the looks can stand at once."""
        states = 1
        for (look, seen), settled in zip(self._each(), self.settled, strict=True):
            values, size = set(seen) - {None}, self.size
            if look.arguments is None or sum(settled) < len(values):
                states *= comb(size + len(values), size)
            elif look.adds or look.helper in ("highest", "lowest"):
                size = size if look.adds else min(size, int(next(iter(look.arguments), 1)))
                span = max(values, default=0) - min(values, default=0)
                states *= min(size * span + 1, comb(size + len(values), size))
            else:
                runs = comb(min(size, len(values)) + 2, 2)
                states *= {"best_set": size * len(values), "longest_run": runs}.get(look.helper, size + 1)
        return states

    def _each(self) -> Any:
        return zip(self.looks, self.seen, strict=True)

    def _step(self, n: int, state: Values, place: int, count: int, left: int) -> Values:
        self.report(place / len(self.seen[n]))
        so_far, waiting = state
        if (value := self.seen[n][place]) is not None:
            waiting = tuple(sorted(waiting + (value,) * count, key=in_order))
        return (_advanced(self.looks[n], so_far, waiting, left), ()) if self.settled[n][place] else (so_far, waiting)


def _below_the_rest(values: Sequence[Any]) -> list[bool]:
    """For each place, whether all the later values are higher than all up to it."""
    keys = [*map(in_order, values)]
    return [max(keys[:n]) < min(keys[n:]) for n in range(1, len(keys))] + [True]


def _advanced(look: Look, so_far: Values, values: Values, above: int) -> Values:
    """(result, tally, last value) after these values, which are higher than any before and have `above` above them."""
    result, tally, last = so_far
    if not values:
        return result, 0 if look.helper == "longest_run" else tally, None
    if look.arguments is None:
        return result + values, 0, None
    wanted = next(iter(look.arguments), 1)
    match look.helper:
        case "highest":
            return (result or 0) + highest(values, max(0, wanted - above)), 0, None
        case "lowest":
            return (result or 0) + lowest(values, wanted - tally), min(wanted, tally + len(values)), None
        case "largest_set" | "best_set":
            return look.of(values) if result is None else max(result, look.of(values)), 0, None
        case "longest_run":
            for value in dict.fromkeys(values):
                tally, last = tally + 1 if last == value - 1 else 1, value
                result = max(result or 0, tally)
            return result, tally, last
    return (result or 0) + look.of(values), 0, None
