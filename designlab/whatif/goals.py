"""Goal seek: the settings that meet some targets."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from math import inf, isfinite
from typing import Any

from designlab.errors import InputError
from designlab.model import Answer, Chart, Estimate, Question, Rules
from designlab.model.answer import Row
from designlab.whatif.grid import Metrics, Point, Ranges, Scan
from designlab.words import Number, listing

NEAREST = 5
_A_HAIR = 1e-12
_COLOURS = {"met": "#009e73", "nearest": "#2f80c3", "missed": "#b9bec5", "further off": "#b9bec5"}


@dataclass(frozen=True)
class Target:
    """A metric's bounds. Give both for a range, or the same for both to ask for the nearest value."""

    metric: str
    at_least: Number | None = None
    at_most: Number | None = None
    strict: bool = field(default=False, repr=False)
    """Whether a value right on a bound misses it."""

    def __post_init__(self) -> None:
        if not self.bounds or not all(isinstance(bound, Number) and isfinite(bound) for bound in self.bounds):
            raise InputError(f"The target for {self.metric!r} needs a number as its least, its most or both.")
        if self.bounds != sorted(self.bounds):
            raise InputError(f"Nothing is at least {self.at_least} and at most {self.at_most}.")

    @classmethod
    def parse(cls, text: str) -> "Target":
        """
        >>> Target.parse("Seat gap <= 2%"), Target.parse("Turns=10..14").bounds
        (Target(metric='Seat gap', at_least=None, at_most=0.02), [10.0, 14.0])
        """
        number = r"\s*(-?\d*\.?\d+\s*%?)\s*"
        found = re.fullmatch(rf"\s*(.+?)\s*([<>]=?|==?|≤|≥){number}(?:(?:\.\.|to){number})?", text)
        if not found or (found[4] and found[2][0] != "="):
            raise InputError(f"Write the goal {text!r} as METRIC<=2%, METRIC>=10 or METRIC=10..14.")
        metric, sign, *typed = found.groups()
        bounds = [
            float(Fraction(n.strip("% ")) / (100 if "%" in typed[0] + (typed[1] or "") else 1)) for n in typed if n
        ]
        least, most = None if sign[0] in "<≤" else bounds[0], None if sign[0] in ">≥" else bounds[-1]
        return cls(metric, least, most, strict=sign in ("<", ">"))

    @property
    def bounds(self) -> list[Number]:
        return [bound for bound in (self.at_least, self.at_most) if bound is not None]

    def miss(self, value: Number) -> float:
        """How far outside the bounds the value is. Numbers are read as typed, so 9/10 is at least 0.9."""
        exact = Fraction(str(value))
        short = Fraction(str(self.at_least)) - exact if self.at_least is not None else -inf
        over = exact - Fraction(str(self.at_most)) if self.at_most is not None else -inf
        outside = max(short, over)
        return _A_HAIR if self.strict and outside == 0 else max(float(outside), 0)

    def too_close_to_call(self, value: Number) -> bool:
        return isinstance(value, Estimate) and not all(map(value.side, self.bounds))

    def describe(self, answer: Answer) -> str:
        low, high = (answer.text(self.metric, bound) for bound in (self.at_least, self.at_most))
        if low and high:
            return f"“{self.metric}” " + (f"of about {low}" if low == high else f"from {low} to {high}")
        above, below = ("above", "below") if self.strict else ("at least", "at most")
        return f"“{self.metric}” " + (f"{above} {low}" if low else f"{below} {high}")


class Goals:
    """Several targets, to be met together."""

    def __init__(self, targets: Sequence[Target]) -> None:
        if not isinstance(targets, list | tuple) or not targets or not all(isinstance(t, Target) for t in targets):
            raise InputError("Give a list of at least one target.")
        self.targets, self.metrics = targets, list(dict.fromkeys(target.metric for target in targets))

    def miss(self, metrics: Metrics) -> float:
        """Each miss counts in proportion to its target, so that chances and distances weigh alike."""
        return sum(t.miss(metrics[t.metric]) / (abs(float(t.bounds[0] or t.bounds[-1])) or 1) for t in self.targets)

    def too_close_to_call(self, metrics: Metrics) -> bool:
        return self.may_be_met(metrics) and bool(self.in_doubt(metrics))

    def in_doubt(self, metrics: Metrics) -> list[Target]:
        return [target for target in self.targets if target.too_close_to_call(metrics[target.metric])]

    def may_be_met(self, metrics: Metrics) -> bool:
        return all(not t.miss(metrics[t.metric]) or t.too_close_to_call(metrics[t.metric]) for t in self.targets)

    def row(self, metrics: Metrics, column: str, verdict: str) -> Row:
        noise = ", within noise" if self.too_close_to_call(metrics) else ""
        return {**{name: metrics[name] for name in self.metrics}, column: verdict + noise}

    def describe(self, answer: Answer) -> str:
        return listing(target.describe(answer) for target in self.targets)

    def reached(self, answer: Answer, before: Answer | None = None) -> str:
        return listing(
            f"“{name}” {answer.text(name, answer.metrics[name])}"
            + (f" (from {before.text(name, before.metrics[name])})" if before else "")
            for name in self.metrics
        )


def seek(
    question: Question, rules: Rules, over: Ranges, targets: Sequence[Target], settings: Mapping[str, Any] | None = None
) -> Answer:
    """The settings that meet every target, or the nearest few. `answer.settings` has them, row by row."""
    goals = Goals(targets)
    names = goals.metrics
    grid = Scan(question, rules, over, names, settings or {})
    sample = grid.answers[0]
    about = all(target.at_least == target.at_most for target in targets)
    misses = [goals.miss(point.metrics) for point in grid.points]
    least_miss = min(misses)

    def row(point: Point, missed_by: float) -> Row:
        verdict = (
            "met" if not missed_by else "nearest" if missed_by == least_miss else "further off" if about else "missed"
        )
        return {**grid.cells(point), **goals.row(point.metrics, "Target", verdict)}

    rows = list(map(row, grid.points, misses))
    met = misses.count(0)
    places = sorted(range(len(rows)), key=misses.__getitem__)[: met or NEAREST]
    listed = [grid.points[place] for place in places]
    goal = goals.describe(sample)
    if not met:
        reached = listing(sample.text(name, listed[0].metrics[name]) for name in names)
        opening = f"For {goal}, choose" if about else f"No setting gives {goal}. The nearest is"
        headline = f"{opening} {grid.describe(listed[0])}, which gives {reached}."
    elif met == 1:
        headline = f"One setting gives {goal}: {grid.describe(listed[0])}."
    else:
        headline = (
            f"{met} of {len(grid.points)} settings give {goal}. "
            f"The first is {grid.describe(listed[0])}; the last is {grid.describe(listed[-1])}."
        )
    if unsure := sum(goals.too_close_to_call(point.metrics) for point in grid.points):
        headline += f" For {unsure} of those tried, the target is within noise; simulate more games to tell."
    return grid.answer(
        grid.answers,
        headline,
        {"Settings tried": len(grid.points)} | ({} if about else {"Settings that meet it": met}),
        rows=[rows[place] for place in places],
        chart=_chart(grid, targets[0], rows),
        chances=[name for name in names if sample.is_chance(name)],
        settings=[point.settings for point in listed],
    )


def _chart(grid: Scan, target: Target, rows: Sequence[Row]) -> Chart:
    across, *others = grid.fields
    if len(others) == 1:
        return Chart("heat", across.label, others[0].label, series="Target", colours=_COLOURS, rows=rows)
    numeric = across.is_number and not others
    if others:
        rows = [{**row, across.label: grid.describe(point)} for row, point in zip(rows, grid.points, strict=True)][:40]
    return Chart(
        "lines" if numeric else "bars", across.label, target.metric, reference=("Target", target.bounds[0]), rows=rows
    )
