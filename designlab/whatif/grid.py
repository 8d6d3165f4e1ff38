"""One question, asked at every combination of a few settings."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from math import inf, prod
from typing import Any, NamedTuple

from designlab.errors import InputError, expect, unknown
from designlab.model import Answer, Chart, Method, Question, Rules, progress
from designlab.model.answer import STALL_FIRST, Cell
from designlab.settings import Field
from designlab.words import Number

MAX_POINTS = 2_500
SAME = 1e-12
"""Figures that differ by less than this, which is rounding, are the same."""
_NO_CHART = Chart("bars", "", "")

Ranges = Mapping[str, Iterable[Any]] | Sequence[str] | str
"""Settings with their values, or just their names, to take the values of their sliders or menus."""


Metrics = Mapping[str, Number]


class Point(NamedTuple):
    """One combination of settings, and the metrics of its answer."""

    settings: dict[str, Any]
    metrics: Metrics


def least_certain(answers: Iterable[Answer]) -> Method:
    """The method to show for figures from all these answers: simulated if any is, and stalled if any is."""
    methods = [answer.method for answer in answers]
    weakest = max(methods, key=lambda m: (("exact", "solved", "simulated").index(m.kind), m.games or 0))
    return replace(weakest, stalled=max(method.stalled for method in methods))


class Survey:
    """Asks one question many times. Settings that are impossible are left out, and counted in the notice."""

    def __init__(self, question: Question, metrics: Sequence[str]) -> None:
        expect("The question", question, Question, 'a Question, such as QUESTIONS["sprint"]')
        self.question, self.metrics = question.without_doubts(), metrics
        self.refusals: list[str] = []

    def ask(self, rules: Rules, settings: Mapping[str, Any]) -> Answer | None:
        """The answer, or None if these settings are impossible or their games stall."""
        try:
            answer = self.question(rules, **settings)
            if answer.decision == STALL_FIRST:
                raise InputError(answer.headline)
            for metric in self.metrics:
                if metric not in answer.metrics:
                    raise unknown("metric", metric, answer.metrics)
        except InputError as refusal:
            self.refusals.append(str(refusal))
            return None
        return answer

    def confirm(self, rules: Rules, settings: Mapping[str, Any]) -> Answer | None:
        """The answer from fresh games, for settings that were picked for looking good, perhaps by luck."""
        if not self.question.simulated:
            return self.ask(rules, settings)
        return self.ask(rules, {**settings, "seed": dict(self.question.settle(rules, settings)[1])["seed"] ^ 1})

    def answer(self, answers: Sequence[Answer], headline: str, metrics: Mapping[str, Number], **details: Any) -> Answer:
        """One answer from many, with their least certain method and the assumptions that they share."""

        def common(texts: Iterable[Sequence[str]]) -> tuple[str, ...]:
            first, *others = texts
            return tuple(text for text in first if all(text in other for other in others))

        notices = list(dict.fromkeys(answer.notice for answer in answers if answer.notice))[:1]
        if notices and any(answer.notice != notices[0] for answer in answers):
            notices = [f"For some settings: {notices[0]}"]
        if self.refusals:
            notices.append(f"Settings with no answer are left out ({len(self.refusals)}): {self.refusals[0]}")
        played = common(answer.strategies for answer in answers)
        others = dict.fromkeys(text for answer in answers for text in answer.strategies if text not in played)
        if len(others) <= 2:  # any more would only repeat the settings
            played += tuple(f"{text}, for some settings" for text in others)
        return Answer(
            headline,
            metrics,
            method=least_certain(answers),
            assumptions=common(answer.assumptions for answer in answers),
            strategies=played,
            notice=" ".join(notices),
            **details,
        )


class Scan(Survey):
    """The answers at every combination of some settings."""

    def __init__(
        self, question: Question, rules: Rules, over: Ranges, metrics: Sequence[str], settings: Mapping[str, Any]
    ) -> None:
        super().__init__(question, metrics)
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
            if answer := self.ask(rules, {**settings, **values}):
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
