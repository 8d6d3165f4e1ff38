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
from designlab.model.estimate import bounds, interval
from designlab.whatif.grid import Metrics, Ranges, Scan
from designlab.whatif.survey import Version, felt
from designlab.words import Number, listing

NEAREST = 5
TOO_EARLY = "too early to say"
_SIDES = {1: "met", 0: TOO_EARLY, -1: "missed"}
_A_HAIR = 1e-12
_COLOURS = {
    "met": "#009e73",
    "nearest": "#2f80c3",
    "missed": "#b9bec5",
    "further off": "#b9bec5",
    TOO_EARLY: "#f0c242",
    "borderline": "#f0c242",
}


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

    def relative_miss(self, value: Number, at_worst: bool) -> float:
        """The `miss` as a share of the target; `at_worst`, that of the worse end of an estimate's interval."""
        ends = interval(value) if at_worst and isinstance(value, Estimate) else [value]
        return max(map(self.miss, ends)) / (abs(float(self.bounds[0] or self.bounds[-1])) or 1)

    def side(self, value: Number) -> int:
        """1 if the value surely meets the target, -1 if it surely misses, and 0 if it is too early to say."""
        if not isinstance(value, Estimate):
            return -1 if self.miss(value) else 1
        above = 1 if self.at_least is None else value.side(self.at_least)
        return min(above, 1 if self.at_most is None else -value.side(self.at_most))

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
        self.targets, self.metrics = list(targets), list(dict.fromkeys(target.metric for target in targets))

    def miss(self, metrics: Metrics, *, at_worst: bool = False) -> float:
        """How far the metrics are from the targets; `at_worst`, from the worse end of each estimate's interval.

        Each miss counts in proportion to its target, so that chances and distances weigh alike.
        """
        return sum(target.relative_miss(metrics[target.metric], at_worst) for target in self.targets)

    def side(self, metrics: Metrics) -> int:
        """1 if every target is surely met, -1 if any is surely missed, and 0 if it is too early to say."""
        return int(min(target.side(metrics[target.metric]) for target in self.targets))

    def is_borderline(self, answer: Answer) -> bool:
        """Whether no target is surely missed, and any that is in doubt cannot be missed by enough to feel."""
        doubts = [target for target in self.targets if not target.side(answer.metrics[target.metric])]
        ends = [(target, end) for target in doubts for end in bounds(answer.metrics[target.metric])]
        is_near = all(isfinite(end) and target.miss(end) <= felt(answer, target.metric) for target, end in ends)
        return self.side(answer.metrics) == 0 and is_near

    def are_open(self, answers: Sequence[Answer | None]) -> list[bool]:
        """For each answer, whether more games are needed to say if it meets the goals."""
        return [each is not None and self.verdict(each) == TOO_EARLY for each in answers]

    def verdict(self, answer: Answer) -> str:
        """Whether an answer meets the goals, in a word or two for a table."""
        return "borderline" if self.is_borderline(answer) else _SIDES[self.side(answer.metrics)]

    def cells(self, metrics: Metrics) -> Row:
        """The figures that the targets are about."""
        return {name: metrics[name] for name in self.metrics}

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
    """The settings that meet every target, or the nearest few. `answer.settings` has them, row by row.

    Where answers are simulated, those settings are asked once more on fresh games, and only those figures count.
    """
    goals, settings = Goals(targets), settings or {}
    grid = Scan(question, rules, over, goals.metrics, settings)
    sample, points = grid.answers[0], grid.points
    ranked = sorted(range(len(points)), key=lambda place: goals.miss(points[place].metrics))
    places = [place for place in ranked if not goals.miss(points[place].metrics)] or ranked[:NEAREST]

    confirmed: dict[int, Answer] = {}
    if any(isinstance(points[place].metrics[name], Estimate) for place in places for name in goals.metrics):
        versions = [Version(rules, {**settings, **points[place].settings}) for place in places]
        asked = zip(places, grid.ask_each(versions, goals.are_open, fresh=True), strict=True)
        confirmed = {place: answer for place, answer in asked if answer}
        points = [
            each._replace(metrics=confirmed[n].metrics) if n in confirmed else each for n, each in enumerate(points)
        ]
    met = [points[place] for place in places if goals.side(points[place].metrics) > 0]
    about, nearest = all(target.at_least == target.at_most for target in targets), points[places[0]]

    def verdict(place: int) -> str:
        side = goals.side(points[place].metrics)
        if place in confirmed and goals.is_borderline(confirmed[place]) and not about:
            return "borderline"
        if side > 0 or (side == 0 and not about):
            return "met" if side and place in places else TOO_EARLY
        is_nearest = not met and goals.miss(points[place].metrics) == goals.miss(nearest.metrics)
        return "nearest" if is_nearest else "further off" if about else "missed"

    rows: list[Row] = [{**grid.cells(p), **goals.cells(p.metrics), "Target": verdict(n)} for n, p in enumerate(points)]
    goal, reached = goals.describe(sample), listing(sample.text(name, nearest.metrics[name]) for name in goals.metrics)
    undecided = not met and any(rows[place]["Target"] == TOO_EARLY for place in places)
    if len(met) > 1:
        others = f"{len(met)} of {len(points)} settings give {goal}"
        headline = f"Choose from {grid.describe(met[0])} to {grid.describe(met[-1])}. {others}."
    elif met:
        headline = f"Choose {grid.describe(met[0])}. It is the one setting that is sure to give {goal}."
    elif about:
        headline = f"For {goal}, choose {grid.describe(nearest)}, which gives {reached}."
    else:
        opening = (
            f"Too early to say what gives {goal}"
            if undecided
            else f"No setting surely gives {goal}"
            if confirmed
            else f"No setting gives {goal}"
        )
        headline = f"{opening}. The nearest is {grid.describe(nearest)}, which gives {reached}."
    return grid.answer(
        list(confirmed.values()) or grid.answers,
        headline,
        {"Settings tried": len(points)} | ({} if about else {"Settings that meet it": len(met)}),
        rows=[rows[place] for place in places],
        chart=_chart(grid, targets[0], rows),
        chances=[name for name in goals.metrics if sample.is_chance(name)],
        settings=[points[place].settings for place in places],
        undecided=undecided,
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
