"""A panel's widgets, kept in step with its choices and the notebook's rules."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any

import ipywidgets as widgets

from designlab.errors import InputError
from designlab.files.versions import saved_versions, starting_rules
from designlab.views import display, exports
from designlab.views.markup import render
from designlab.views.request import Request, Result
from designlab.views.widgets import parts
from designlab.views.widgets.controls import Controls
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.tool_forms import FORMS, TABS, Form, sweepable
from designlab.views.widgets.worker import Update, Worker

if TYPE_CHECKING:
    from designlab.views.panel import Panel

ANSWER = "Answer"


class QuestionView:
    def __init__(self, panel: Panel) -> None:
        self.panel, self.question, self.bench = panel, panel.question, panel.bench
        actions = {"export": self._export, "apply": self._apply, "cancel": self._cancel}
        actions["retry"] = lambda _: self._refresh()
        self.surface = Surface(render("answer.html", shown=None, picture="", live=True), actions)
        self.worker, guard = Worker(self.surface), self.surface.guard
        self._draft: dict[str, Any] = {}  # moves that are impossible so far, kept until another makes them possible
        self._asked: Request | None = None
        self.form: Form | None = None
        self.controls = Controls(self._moved, guard)

        tabs = [ANSWER, *(name for name in FORMS if name == "Compare" or sweepable(self.question))]
        self.tabs = widgets.ToggleButtons(options=tabs, value=TABS.get(type(panel.tool), ANSWER))
        self.presets = parts.menu("Presets…", self._preset_names(), guard(self._preset))
        self.pin = parts.button("", guard(self._toggle_pin), "Show every answer beside the answer for these rules")
        self.more = widgets.ToggleButton(description="More settings")
        self._folded, self._form_box = widgets.VBox(), widgets.VBox(_dom_classes=["dl-tool"])
        self.reset = parts.button("Reset", guard(self._reset), "Back to the starting rules and settings")
        self.widget = parts.frame(
            self.question.title,
            [parts.on_value(self.tabs, guard(lambda _: self._open_tab()))],
            self.controls.grid(self.question.field(name) for name in self.question.main),
            parts.bar(parts.on_value(self.more, guard(self._fold)), self.presets, self.reset, self.pin),
            self._folded,
            self._form_box,
            self.surface,
        )
        self._form_box.layout.display = "none"
        self.surface.observe(lambda _: panel.touched(), ["content", "status"])
        self.refresh = guard(self._refresh)

    def _refresh(self) -> None:
        if self.bench.baseline is None or self.panel.pinned is None:
            self.panel.pinned = dict(self.panel.own) if self.bench.baseline else None
        request, self._draft = self.panel.request, {}
        self.pin.description = "Pin as baseline" if self.bench.baseline is None else "Unpin the baseline"
        parts.offer(self.presets, self._preset_names())
        self.controls.show(request.values())
        if request != self._asked or self.surface.status.get("problem"):
            self._asked = request
            self.worker.submit(partial(self._answers, request))

    def _answers(self, request: Request) -> Iterator[Update]:
        for result in request.results():
            yield partial(self._show, result, display.content(result, buttons=True))

    def _show(self, result: Result, content: dict[str, Any]) -> None:
        self.panel.result, self.surface.content = result, content
        if self.tabs.value != ANSWER and self.form is None:
            self._open_tab()

    def _moved(self, name: str, value: Any) -> None:
        self._draft[name] = value
        try:
            self.panel.change(**self._draft)
        except InputError as refusal:
            self.worker.cancel(str(refusal))

    def _open_tab(self) -> None:
        """A tool's form lists the metrics, so it waits for the first answer."""
        result, given = self.panel.result, self.panel.tool
        self.form = None
        if self.tabs.value != ANSWER and result:
            changed = self.surface.guard(self._use_form)
            self.form = FORMS[self.tabs.value](self.question, result.plain or result.answer, given, changed)
            self._form_box.children = self.form.widgets
        self._form_box.layout.display = None if self.form else "none"
        if not (self.form and TABS.get(type(given)) == self.tabs.value):
            self._use_form()

    def _use_form(self) -> None:
        self.panel.tool = self.form.tool() if self.form else None
        self._refresh()

    def _fold(self, opened: bool) -> None:
        if opened and not self._folded.children:
            others = [field for name, field in self.question.fields.items() if name not in self.question.main]
            self._folded.children = [self.controls.grid(others), self._live_choices()]
            self.controls.show(self.panel.request.values() | self._draft)
        self._folded.layout.display = None if opened else "none"

    def _live_choices(self) -> Any:
        names = dict.fromkeys([*self.panel.live, *(n for n in sweepable(self.question) if n in self.question.main)])
        ticks = {
            name: widgets.Checkbox(name in self.panel.live, description=self.question.field(name).label, indent=False)
            for name in names
        }

        def ticked(_: bool) -> None:
            self.panel.live = tuple(name for name, tick in ticks.items() if tick.value)

        lead = [widgets.Label("Live in a handout:")] if ticks else []
        return parts.bar(*lead, *(parts.on_value(tick, ticked) for tick in ticks.values()))

    def _preset_names(self) -> list[str]:
        return [*self.question.presets, *saved_versions(self.question.rules_type)]

    def _preset(self, name: str) -> None:
        presets, rules_type = self.question.presets, self.question.rules_type
        if name in presets:
            usual = Request(self.question, starting_rules(rules_type), self.panel.initial).values()
            undone = {key: usual[key] for preset in presets.values() for key in preset if key in usual}
            self.panel.change(**(undone | dict(presets[name])))
        else:
            self.bench.change(rules_type.load(saved_versions(rules_type)[name]))

    def _reset(self) -> None:
        self.panel.own = dict(self.panel.initial)
        self.bench.change(starting_rules(self.question.rules_type))

    def _toggle_pin(self) -> None:
        self.bench.pin(self.bench.rules if self.bench.baseline is None else None)

    def _cancel(self, _: str) -> None:
        self.worker.cancel("Cancelled. Any answer below is an earlier one.")
        self.surface.status = {**self.surface.status, "retry": True}

    def _apply(self, row: str) -> None:
        if self.panel.result and self.panel.result.answer.settings:
            settings = self.panel.result.answer.settings[int(row)]
            self.tabs.value = ANSWER
            self.panel.change(**settings)

    def _export(self, kind: str) -> None:
        if self.panel.result:
            self.surface.download(
                f"{self.question.name}.{kind}", exports.export(self.panel.title, self.panel.result, kind)
            )
