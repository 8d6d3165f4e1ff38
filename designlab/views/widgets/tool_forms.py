"""The forms of the what-if tools. Each reads like a sentence, and `tool()` gives what it says."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets

from designlab.errors import InputError
from designlab.files.versions import saved_versions
from designlab.model import Answer, Question
from designlab.model.settings import steps
from designlab.views.request import ON_SCREEN, PINNED, Compare, Seek, Sweep, Tool
from designlab.views.widgets.controls import adjustable
from designlab.views.widgets.parts import bar, on_value
from designlab.whatif import Target
from designlab.whatif.grid import MAX_POINTS

NOTHING = "nothing else"
SLOW_POINTS = 5


def sweepable(question: Question) -> list[str]:
    """The settings that have a slider or a menu, main ones first."""
    names = dict.fromkeys([*question.main, *question.fields])
    return [name for name in names if name not in ("games", "seed") and _has_options(question, name)]


def _has_options(question: Question, name: str) -> bool:
    field = question.field(name)
    return adjustable(field) and bool(field.options())


def usual_range(question: Question, name: str) -> tuple[Any, ...]:
    """The slider's values; only a few of them if each takes a while."""
    field = question.field(name)
    values = field.options()
    most = SLOW_POINTS if question.slow else 60
    return tuple(values if field.kind == "choice" else values[:: -(-len(values) // most)])


class _Axis:
    """A setting and the values to try."""

    _filled: tuple[tuple[float, ...], tuple[Any, ...]]

    def __init__(self, question: Question, lead: str, given: tuple[str, Sequence[Any]] | None, changed: Any) -> None:
        self._question, self._filling = question, False
        names = dict.fromkeys([*sweepable(question), *(given[:1] if given else ())])
        options: list[tuple[str, Any]] = [(question.field(name).label, name) for name in names]
        self.name = widgets.Dropdown(description=lead, options=[(NOTHING, "")] * (lead == "and") + options)
        self.ends = [widgets.FloatText(description=word) for word in ("from", "to", "in steps of")]
        self.name.value = given[0] if given else self.name.value
        self._fill(given[1] if given else None)
        on_value(self.name, lambda _: self._fill(None))
        for widget in (self.name, *self.ends):
            on_value(widget, lambda _: None if self._filling else changed())
        self.widget = bar(self.name, *self.ends)

    def over(self) -> dict[str, tuple[Any, ...]]:
        if not (name := self.name.value):
            return {}
        field = self._question.field(name)
        if not field.is_number:
            return {name: tuple(field.options())}
        first, last, step = (end.value for end in self.ends)
        if self._filled[0] == (first, last, step):
            return {name: self._filled[1]}  # as they were given, which may be unevenly spaced
        if step <= 0 or last < first or (last - first) / step > MAX_POINTS:
            raise InputError(f"{field.label} must run upwards, in at most {MAX_POINTS:,} steps of more than 0.")
        values = steps(first, last, step)
        return {name: tuple(dict.fromkeys(round(value) if field.kind == "whole" else value for value in values))}

    def _fill(self, values: Sequence[Any] | None) -> None:
        name = self.name.value
        numeric = name and self._question.field(name).is_number
        self._filling = True
        if numeric:
            values = values or usual_range(self._question, name)
            step = values[1] - values[0] if len(values) > 1 else 1
            for end, value in zip(self.ends, (values[0], values[-1], step), strict=True):
                end.value = value
            self._filled = (tuple(end.value for end in self.ends), tuple(values))
        for end in self.ends:
            end.layout.display = None if numeric else "none"
        self._filling = False


class _Goal:
    """One target. Chances are typed in per cent."""

    def __init__(self, sample: Answer, lead: str, given: Target | None, changed: Callable[[], None]) -> None:
        self._sample, self._filling = sample, False
        self.metric = widgets.Dropdown(description=lead, options=[NOTHING] * (lead == "and") + list(sample.metrics))
        self.relation = widgets.Dropdown(description="is", options=["about", "at least", "at most"])
        self.value, self._unit = widgets.FloatText(tooltip="The target"), widgets.Label()
        if given:
            self.metric.value = given.metric
            self.relation.value = (
                "at most" if given.at_least is None else "at least" if given.at_most is None else "about"
            )
        self._fill(given.bounds[0] if given else None)
        on_value(self.metric, lambda _: self._fill(None))
        for widget in (self.metric, self.relation, self.value):
            on_value(widget, lambda _: None if self._filling else changed())
        self.widget = bar(self.metric, self.relation, self.value, self._unit)

    def targets(self) -> tuple[Target, ...]:
        if self.metric.value == NOTHING:
            return ()
        value, relation = round(self.value.value / self._scale, 12), self.relation.value
        return (Target(self.metric.value, *(None if relation == r else value for r in ("at most", "at least"))),)

    @property
    def _scale(self) -> int:
        return 100 if self._sample.is_chance(self.metric.value) else 1

    def _fill(self, value: Any) -> None:
        self._filling = True
        now = self._sample.metrics.get(self.metric.value, 0)
        self.value.value = round(float(now) * self._scale) if value is None else round(float(value) * self._scale, 9)
        self._unit.value = "%" if self._scale == 100 else ""
        for widget in (self.relation, self.value):
            widget.layout.display = "none" if self.metric.value == NOTHING else None
        self._filling = False


def _one_sided(target: Target) -> list[Target]:
    """A range takes two lines of the form."""
    if len(set(target.bounds)) == 1:
        return [target]
    return [Target(target.metric, at_least=target.at_least), Target(target.metric, at_most=target.at_most)]


def _axes(question: Question, lead: str, over: Mapping[str, Sequence[Any]], changed: Any) -> list[_Axis]:
    given = [*over.items(), None, None]
    return [_Axis(question, lead, given[0], changed), _Axis(question, "and", given[1], changed)]


class SweepForm:
    def __init__(self, question: Question, sample: Answer, given: Tool | None, changed: Callable[[], None]) -> None:
        given = given if isinstance(given, Sweep) else Sweep({})
        metric = widgets.Dropdown(description="Show", options=list(sample.metrics))
        metric.value = given.metric or metric.value
        self.metric = on_value(metric, lambda _: changed())
        self.axes = _axes(question, "against", given.over, changed)
        self.widgets = [bar(self.metric, *(axis.widget for axis in self.axes))]

    def tool(self) -> Tool:
        return Sweep(self.axes[0].over() | self.axes[1].over(), self.metric.value)


class SeekForm:
    def __init__(self, question: Question, sample: Answer, given: Tool | None, changed: Callable[[], None]) -> None:
        given = given if isinstance(given, Seek) else Seek({}, ())
        targets = [*(part for target in given.targets for part in _one_sided(target)), None, None]
        self.axes = _axes(question, "Try", given.over, changed)
        self.goals = [_Goal(sample, "so that", targets[0], changed), _Goal(sample, "and", targets[1], changed)]
        self.widgets = [bar(*(part.widget for part in self.axes)), bar(*(goal.widget for goal in self.goals))]

    def tool(self) -> Tool:
        return Seek(self.axes[0].over() | self.axes[1].over(), self.goals[0].targets() + self.goals[1].targets())


class CompareForm:
    def __init__(self, question: Question, sample: Answer, given: Tool | None, changed: Callable[[], None]) -> None:
        names = [*saved_versions(question.rules_type), PINNED, ON_SCREEN]
        given = given if isinstance(given, Compare) else Compare(names[0])
        self.baseline = widgets.Dropdown(description="Baseline", options=names, value=given.baseline)
        self.variant = widgets.Dropdown(description="Variant", options=names, value=given.variant)
        self.widgets = [bar(*(on_value(menu, lambda _: changed()) for menu in (self.baseline, self.variant)))]

    def tool(self) -> Tool:
        return Compare(self.baseline.value, self.variant.value)


Form = SweepForm | SeekForm | CompareForm
FORMS: dict[str, type[Form]] = {"Compare": CompareForm, "Sweep": SweepForm, "Goal seek": SeekForm}
TABS: dict[type, str] = {Compare: "Compare", Sweep: "Sweep", Seek: "Goal seek"}
