"""One question, asked at every combination of a few settings."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import inf, prod
from typing import Any, NamedTuple

from designlab.errors import InputError, expect
from designlab.model import Answer, Chart, Question, Rules, progress
from designlab.model.answer import Cell
from designlab.settings import Field
from designlab.whatif.survey import Survey, Version
from designlab.words import Number

MAX_POINTS = 2_500
_NO_CHART = Chart("bars", "", "")

Ranges = Mapping[str, Iterable[Any]] | Sequence[str] | str
"""Settings with their values, or just their names, to take the values of their sliders or menus."""


Metrics = Mapping[str, Number]


class Point(NamedTuple):
    """One combination of settings, and the metrics of its answer."""

    settings: dict[str, Any]
    metrics: Metrics


class Scan(Survey):
    """The answers at every combination of some settings."""

    def __init__(
        self, question: Question, rules: Rules, over: Ranges, metrics: Sequence[str], settings: Mapping[str, Any]
    ) -> None:
        super().__init__(question, metrics, skips=True)
        axes = _axes(question, over)
        for name, values in axes.items():
            axes[name] = [self._as_read(rules, settings, name, value) for value in values]
        self.fields: list[Field] = [question.field(name) for name in axes]
        self.answers: list[Answer] = []
        """Those that were asked for, without their tables, so that thousands of them stay small."""
        found = self._metrics_by_place(rules, settings, axes)
        spots = zip(product(*(range(len(axis)) for axis in axes.values())), product(*axes.values()), strict=True)
        self.points = [Point(dict(zip(axes, values, strict=True)), found[at]) for at, values in spots if at in found]
        if not self.points:
            raise InputError(f"None of these settings has an answer. {self.refusals[-1]}")

    def _metrics_by_place(
        self, rules: Rules, settings: Mapping[str, Any], axes: Mapping[str, Sequence[Any]]
    ) -> dict[tuple[int, ...], Metrics]:
        """The metrics at each combination. The last values are asked first, since smaller ones can reuse their work."""
        found: dict[tuple[int, ...], Metrics] = {}

        def visit(at: tuple[int, ...]) -> None:
            if at in found:
                return
            values = {name: axes[name][place] for name, place in zip(axes, at, strict=True)}
            if answer := self.ask(Version(rules, {**settings, **values})):
                self.answers.insert(0, replace(answer, rows=(), chart=_NO_CHART, threshold=None))
                found[at] = answer.metrics
                if answer.threshold and (name := answer.threshold.setting) in axes:
                    n, (low, high) = list(axes).index(name), self.question.field(name).setting.limits or (-inf, inf)
                    for place, value in enumerate(axes[name]):
                        if type(value) is int and low <= value <= high:
                            found[*at[:n], place, *at[n + 1 :]] = {**answer.metrics, **answer.threshold.at(value)}

        progress.each(visit, [*product(*(reversed(range(len(axis))) for axis in axes.values()))], "Trying settings")
        return found

    def _as_read(self, rules: Rules, settings: Mapping[str, Any], name: str, value: Any) -> Any:
        """Typed text, such as "yes" or "0, 3", as the setting holds it."""
        if isinstance(value, str) and self.question.field(name).kind in ("switch", "numbers", "whole"):
            with suppress(InputError):
                changed, params = self.question.settle(rules, {**settings, name: value})
                return (dict(changed) | dict(params))[name]
        return value

    def cells(self, point: Point) -> dict[str, Cell]:
        """The point's settings, as the first cells of its row."""
        return {field.setting.label: _cell(field, point.settings[field.name]) for field in self.fields}

    def describe(self, point: Point) -> str:
        return ", ".join(field.describe(point.settings[field.name]) for field in self.fields)


def _axes(question: Question, over: Ranges) -> dict[str, list[Any]]:
    fields = [question.field(name) for name in ([over] if isinstance(over, str) else over)]
    given = over if isinstance(over, Mapping) else {field.name: field.options() for field in fields}
    if not fields:
        raise InputError("Name at least one setting to vary.")
    axes: dict[str, list[Any]] = {}
    for field in fields:
        expect(f"The values for {field.label}", given[field.name], Iterable, "a list or a range")
        if not axes.setdefault(field.name, [*islice(given[field.name], MAX_POINTS + 1)]):
            raise InputError(f"There are no values to try for {field.label}.")
    if prod(map(len, axes.values())) > MAX_POINTS:
        raise InputError(f"That is more than the limit of {MAX_POINTS:,} combinations. Use narrower ranges.")
    return axes


def _cell(field: Field, value: Any) -> Cell:
    return int(value) if field.kind == "whole" else float(value) if field.is_number else field.setting.show(value)
