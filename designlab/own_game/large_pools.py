"""Pools with too many rolls to list. A formula sees a roll only through its helpers, so follow just those."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import comb, prod
from typing import Any, NamedTuple

from designlab.errors import InputError
from designlab.model import progress
from designlab.odds import Distribution
from designlab.odds.dice import Pool
from designlab.odds.formula import Formula
from designlab.own_game.helpers import HELPERS, helpers_for

Kind = tuple[int, tuple[int, ...]]
"""How many dice, and their faces."""

MAX_STEPS = 5_000_000

_CALL = re.compile(rf"\b({'|'.join(HELPERS)})\s*\(\s*dice\s*((?:,\s*-?\d+\s*)*)\)")
_DIE_BY_DIE = ("sum", "count_of", "at_least", "at_most")
_STARTS = {"best_set": float("-inf"), "longest_run": (0, 0)}
_plus = lru_cache(maxsize=512)(Distribution.plus)
"""Remembered, so that a slider or a sweep adds only the one new die."""


class Call(NamedTuple):
    """A helper used on the dice, such as highest(dice, 3)."""

    helper: str
    numbers: tuple[int, ...]

    def of(self, roll: tuple[int, ...]) -> int:
        return HELPERS[self.helper](roll, *self.numbers)


@dataclass(frozen=True)
class Summary:
    """A formula as a function of its calls' results."""

    text: str
    calls: tuple[Call, ...]

    @classmethod
    def of(cls, text: str) -> "Summary | None":
        """None if a helper is given anything but plain whole numbers, or is misused."""
        text = text.lower()
        calls = [Call(name, tuple(map(int, re.findall(r"-?\d+", rest)))) for name, rest in _CALL.findall(text)]
        if re.search(r"\bdice\b", _CALL.sub("", text)):
            return None
        try:
            for call in calls:
                helpers_for("dice")[call.helper]((1,), *call.numbers)
        except ValueError:
            return None
        return cls(text, tuple(dict.fromkeys(calls)))

    @property
    def is_one_call(self) -> bool:
        return bool(_CALL.fullmatch(self.text.strip()))

    @property
    def adds_die_by_die(self) -> bool:
        return len(self.calls) == 1 and self.calls[0].helper in _DIE_BY_DIE

    def scores(self, weights: Counter[tuple[int, ...]]) -> Distribution:
        """The formula's distribution, from the weight of each combination of the calls' results."""
        now: dict[Call, int] = {}

        def looked_up(helper: str) -> Callable[..., int]:
            return lambda _, *numbers: now[Call(helper, numbers)]

        typed = Formula(self.text, ["dice"], {helper: looked_up(helper) for helper in HELPERS})
        scores: Counter[int] = Counter()
        for results, weight in weights.items():
            now.update(zip(self.calls, results, strict=True))
            given = " and ".join(f"{call.helper} {result}" for call, result in now.items())
            scores[typed(dice=f"a roll with {given}" if given else "any roll")] += weight
        return Distribution.from_weights(scores)


def die_by_die(kinds: Sequence[Kind], summary: Summary, rerolls: int) -> Distribution:
    """For one sum or count, to which each die adds its own part. Each die is rerolled to make its part large."""
    (call,) = summary.calls
    parts = [die for count, faces in kinds for die in [Pool([(1, faces)], call.of, rerolls).distribution()] * count]
    steps, sums, span = 0, 1, 0
    for die in parts:
        steps += sums * len(die.outcomes)
        span += die.outcomes[-1] - die.outcomes[0]
        sums = min(sums * len(die.outcomes), span + 1)
    if steps > MAX_STEPS:
        raise InputError(
            "Adding up these dice is past the limit, which is about 100 thirty-sided dice or 30 hundred-sided ones. "
            "Use fewer dice or smaller faces."
        )
    added = Distribution.from_weights({0: 1})
    for done, die in enumerate(parts):
        progress.report(done / len(parts), "Adding dice")
        added = _plus(added, die)
    if summary.is_one_call:
        return added
    return summary.scores(Counter({(x,): weight for x, weight in zip(added.outcomes, added.weights, strict=True)}))


def face_by_face_steps(kinds: Sequence[Kind], summary: Summary) -> int:
    """At least as many steps as `face_by_face` takes."""
    values, dice = {face for _, faces in kinds for face in faces}, sum(count for count, _ in kinds)
    span = max(values) - min(values)

    def states(call: Call) -> int:
        if call.helper in ("sum", "highest", "lowest"):
            counted = dice if call.helper == "sum" else min(dice, *call.numbers or (1,))
            return min(counted * span + 1, comb(counted + len(values), counted))
        runs = min(dice, len(values)) + 1
        return {"best_set": dice * len(values), "longest_run": runs * (runs + 1) // 2}.get(call.helper, dice + 1)

    return len(values) * prod(comb(count + 2, 2) for count, _ in kinds) * prod(map(states, summary.calls))


def face_by_face(kinds: Sequence[Kind], summary: Summary) -> Distribution:
    """Go up through the values, choosing how many of the dice still left show each.

    Rolls that leave the same dice, and look the same so far to every call, are counted together:

        ways[left - c, advanced(seen)] += ways[left, seen] * C(left, c) * (sides with the value)**c
    """
    values, dice = sorted({face for _, faces in kinds for face in faces}), sum(count for count, _ in kinds)
    starts = tuple(_STARTS.get(call.helper, 0) for call in summary.calls)
    ways: dict[tuple[int, ...], Counter[tuple[Any, ...]]] = {tuple(count for count, _ in kinds): Counter([starts])}
    for done, value in enumerate(values):
        progress.report(done / len(values), "Counting rolls")
        before, ways = ways, {}
        for left, seen_before in before.items():
            for rest, shown, orders in _showings(kinds, left, value):
                steps = [
                    _step(call, value, shown, dice - sum(left), dice, value + 1 in values) for call in summary.calls
                ]
                after = ways.setdefault(rest, Counter())
                for seen, weight in seen_before.items():
                    after[tuple([step(so_far) for step, so_far in zip(steps, seen, strict=True)])] += weight * orders
    results: Counter[tuple[int, ...]] = Counter()
    for seen, weight in ways[(0,) * len(kinds)].items():
        results[tuple(so_far[0] if isinstance(so_far, tuple) else so_far for so_far in seen)] += weight
    return summary.scores(results)


def _showings(kinds: Sequence[Kind], left: tuple[int, ...], value: int) -> Iterator[tuple[tuple[int, ...], int, int]]:
    """(dice still left, dice that show the value, ways). On a kind's top face, all its remaining dice do."""
    choices = []
    for (_, faces), count in zip(kinds, left, strict=True):
        sides = faces.count(value)
        shown = [count] if value >= max(faces) else range(count + 1 if sides else 1)
        choices.append([(count - n, comb(count, n) * sides**n) for n in shown])
    for choice in product(*choices):
        rest = tuple(count for count, _ in choice)
        yield rest, sum(left) - sum(rest), prod(ways for _, ways in choice)


def _step(call: Call, value: int, shown: int, below: int, dice: int, run_can_go_on: bool) -> Callable[[Any], Any]:
    """How a call's result so far changes when `shown` dice show `value`, with `below` dice lower than that."""
    if call.helper == "longest_run":  # (the longest, the one that ends here)
        return lambda runs: (max(runs[0], runs[1] + 1), (runs[1] + 1) * run_can_go_on) if shown else (runs[0], 0)
    if call.helper in ("highest", "lowest"):
        ahead = below if call.helper == "lowest" else dice - below - shown
        part = value * max(0, min(shown, (call.numbers or (1,))[0] - ahead))
    else:
        part = call.of((value,) * shown)
    if call.helper in ("largest_set", "best_set"):
        return lambda most: max(most, part) if shown else most
    return lambda so_far: so_far + part
