"""A question in a notebook: its own choices, over the game's working rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Question
from designlab.views import display, exports
from designlab.views.form import ANSWER, Form, sweepable
from designlab.views.handout.sections import question_section
from designlab.views.markup import render
from designlab.views.request import Fix, Request, Result, Tool
from designlab.views.session import session
from designlab.views.widgets import parts
from designlab.views.widgets.controls import Controls
from designlab.views.widgets.exhibit import Exhibit
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.worker import Update
from designlab.views.working_rules import file_stamps

AS_OPENED = "This panel's first settings"


class Headline(Exhibit):
    """A question's headline alone, for a page of findings. `own` holds its parameters, and any rules of its own."""

    def __init__(self, question: Question, settings: Mapping[str, Any]) -> None:
        self.question, self.title, self.own = question, "", dict(settings)
        self.bench = session.bench(question.rules_type)
        self.result: Result | None = None
        self._asked: object = None

    @property
    def request(self) -> Request:
        return Request(self.question, self.bench.rules, session.capped(self.question, self.own))

    def build(self) -> Any:
        surface = self.open_surface(render("notes.html", notes=()), {"retry": self.refresh})
        return parts.box([surface], "dl-root", "dl-lone")

    def refresh(self) -> None:
        self._ask(self.request)

    def still(self) -> Markup:
        is_open = hasattr(self, "surface")
        if is_open and (problem := self.surface.status.get("problem")):
            return render("problem.html", message=problem)
        try:
            return Markup() if is_open and not self.result else self._still(self.result or self.request.result())
        except InputError as refusal:
            return render("problem.html", message=refusal)

    def section(self) -> Markup:
        return Markup('<div class="dl-root">{}</div>').format(self.still())

    def _still(self, result: Result) -> Markup:
        return render("headline.html", result=result)

    def _ask(self, request: Request, *rests_on: object) -> None:
        caveat = self.bench.problem or self.bench.assumed
        if (asked := (request, caveat, rests_on)) != self._asked or self.surface.status.get("problem"):
            self._asked = asked
            self.worker.submit(partial(self._answers, request, caveat))

    def _answers(self, request: Request, caveat: str) -> Iterator[Update]:
        for result in request.results():
            yield self._showing(replace(result, remark=f"{caveat} {result.remark}".strip()))

    def _showing(self, result: Result) -> Update:
        def show() -> None:
            self.result, self.surface.html = result, render("notes.html", notes=()) + self._still(result)
            self.touched()

        return show


class Panel(Headline):
    """Controls, the forms of the what-if tools, and the whole answer."""

    def __init__(
        self, question: Question, settings: Mapping[str, Any], tool: Tool | None, live: Sequence[str] | None
    ) -> None:
        super().__init__(question, settings)
        question.settle(question.rules_type(), settings)
        self.title, self.initial = question.title, dict(settings)
        self._own_rules = settings.keys() - question.params_type.model_fields.keys()
        self._key = session.claim(repr((question.name, settings, tool, live)))
        kept = session.choices().get(self._key, {})
        try:
            question.params_type(**{name: v for name, v in kept["own"].items() if name not in self._own_rules})
            for name in [*kept["live"], *(v for key, v in kept["form"].items() if key.startswith("axis.") and v)]:
                question.field(name)
        except (InputError, KeyError):  # nothing was kept, or the question has been rewritten since
            kept = {}
        self.own |= kept.get("own", {})
        usual = [question.field(name).name for name in (question.live if live is None else live)]
        self.live: Sequence[str] = session.plan.live.get(question.name, kept.get("live", usual))
        self.pinned: Mapping[str, Any] | None = kept.get("pinned")
        self.form = Form(question, tool, kept.get("form", {}))
        self._kept, self._last_good = self._choices(), self.initial
        self._searched: Request | None = None
        self._files = [field for field in question.fields.values() if field.kind == "file"]

    @property
    def request(self) -> Request:
        tool, pinned = self.form.tool(self.bench.rules), None if self.pinned is None else self.initial | {**self.pinned}
        return replace(super().request, baseline=self.bench.baseline, tool=tool, pinned=pinned)

    def change(self, label: str = "", /, **settings: Any) -> None:
        """Set parameters and rules. A change of rules reaches every panel of the game, on every page."""
        own = {n: v for n, v in settings.items() if n in self.own or n in self.question.params_type.model_fields}
        self.own |= own
        if len(own) < len(settings):
            self.bench.change({name: value for name, value in settings.items() if name not in own}, label)
        else:
            self.refresh()

    def section(self) -> Markup:
        try:
            request = self.request
        except InputError:  # a form that is half filled in
            request = super().request
        return question_section(request, () if request.tool else self.live)

    def build(self) -> Any:
        actions: dict[str, Any] = {"export": self._export, "apply": self._apply, "retry": self._retry}
        actions["pick"] = lambda source: self.change(**{self._files[0].name: PurePath(source).name})
        guard = self.open_surface(render("answer.html", shown=None, picture="", live=True), actions).guard
        self.surface.observe(lambda _: self.touched(), ["content", "status"])
        self.controls = Controls(lambda name, value: self.change(**{name: value}), guard)
        self.tools = Surface("", {"set": guard(self._fill_in), "search": guard(self._search)})
        self.tabs = widgets.ToggleButtons(options=self.form.tabs(self.bench.rules), value=self.form.tab)
        self.presets = parts.menu("Presets…", [*self.question.presets, AS_OPENED], guard(self._preset))
        self.more, self._folded = widgets.ToggleButton(description="More settings"), widgets.VBox()
        return parts.frame(
            self.title,
            [parts.on_value(self.tabs, guard(partial(self._fill_in, "tab")))],
            self.controls.grid(map(self.question.field, self.question.main), self._own_rules),
            parts.bar(parts.on_value(self.more, guard(self._fold)), self.presets),
            self._folded,
            self.tools,
            self.surface,
        )

    def refresh(self) -> None:
        self._stamps = self._file_stamps()
        if self.bench.baseline is None or self.pinned is None:
            self.pinned = self._moved() if self.bench.baseline else None
        self.controls.show(self._values(), self.bench.rules.idle())
        self.tools.html = self.form.html(self.bench.rules)
        if refusal := self._refusal():
            return self.worker.cancel(refusal, "Undo")
        if (choices := self._choices()) != self._kept:
            session.keep(self._key, choices)
            self._kept = choices
        self._last_good = dict(self.own)
        try:
            request = self.request
        except InputError as unfinished:
            return self.worker.cancel(str(unfinished))
        if isinstance(request.tool, Fix) and request != self._searched:  # too slow to start unasked
            request = replace(request, tool=None)
        return self._ask(request, self._stamps, self.form.tab == "Compare" and file_stamps(request.rules.game))

    def tick(self) -> None:
        super().tick()
        if self._stamps != self._file_stamps():
            self.refresh()

    def _file_stamps(self) -> list[object]:
        return [file_stamps(field.setting.folder) for field in self._files]

    def _moved(self) -> dict[str, Any]:
        return {name: value for name, value in self.own.items() if value != self.initial.get(name)}

    def _choices(self) -> dict[str, Any]:
        return {"own": self._moved(), "live": self.live, "pinned": self.pinned, "form": dict(self.form.entries)}

    def _values(self) -> dict[str, Any]:
        """What the controls show, refused values and all."""
        if not self._refusal():
            return dict(self.bench.rules) | Request(self.question, self.bench.rules, self.own).values()
        return dict(self.question.params_type()) | dict(self.bench.rules) | self.bench.refused | self.own

    def _refusal(self) -> str:
        try:
            self.question.settle(self.bench.rules, self.own)
        except InputError as refusal:
            return str(refusal)
        return self.bench.refusal if self.bench.refused.keys() & set(self.question.uses) - self.own.keys() else ""

    def _retry(self) -> None:
        if self._refusal():
            self.own = dict(self._last_good)
            if self.bench.refused:
                self.bench.undo()
        self.refresh()

    def _still(self, result: Result) -> Markup:
        return display.still(result, inline=False)

    def _showing(self, result: Result) -> Update:
        content = display.content(result, buttons=True)

        def show() -> None:
            self.result, self.surface.content = result, content
            waiting = self.form.tab != ANSWER and not self.form.sample
            self.form.sample = result.plain or self.form.sample
            if waiting:
                self.refresh()

        return show

    def _fill_in(self, name: str, entry: Any = None) -> None:
        self.form.enter(name, entry, self.bench.rules)
        self.refresh()

    def _search(self) -> None:
        self._searched = self.request
        if not (isinstance(fix := self._searched.tool, Fix) and fix.ideas):
            raise InputError("Give at least one goal a number, and tick at least one thing to change.")
        self.refresh()

    def _fold(self, opened: bool) -> None:
        if opened and not self._folded.children:
            others = [field for name, field in self.question.fields.items() if name not in self.question.main]
            self._folded.children = [self.controls.grid(others, self._own_rules), self._live_choices()]
            self.refresh()
        parts.reveal(self._folded, opened)

    def _live_choices(self) -> Any:
        names = dict.fromkeys([*self.live, *(n for n in sweepable(self.question) if n in self.question.main)])
        ticks = {
            name: widgets.Checkbox(name in self.live, description=self.question.field(name).label, indent=False)
            for name in names
        }

        def ticked(_: bool) -> None:
            self.live = [name for name, tick in ticks.items() if tick.value]
            self.refresh()

        lead = [widgets.Label("Live in a handout:")] if ticks else []
        return parts.bar(*lead, *(parts.on_value(tick, self.surface.guard(ticked)) for tick in ticks.values()))

    def _preset(self, name: str) -> None:
        """A preset adds to the settings in force, but takes the place of another of this panel's."""
        if name == AS_OPENED:
            self.own = dict(self.initial)
            return self.refresh()
        usual, undone = Request(self.question, self.bench.start, self.initial).values(), dict[str, Any]()
        for preset in self.question.presets.values():
            if Request(self.question, self.bench.rules, self.own).has(preset):
                undone |= {key: usual[key] for key in preset if key in usual}
        return self.change(f"Chose “{name}”", **(undone | dict(self.question.presets[name])))

    def _apply(self, row: str) -> None:
        if self.form.tab != ANSWER and self.result and not self.surface.is_outdated:
            settings = self.result.answer.settings[int(row)]
            label, self.tabs.value = f"Applied a row of “{self.form.tab}”", ANSWER
            self.change(label, **settings)

    def _export(self, kind: str) -> None:
        if self.result and not self.surface.is_outdated:
            content = exports.export(self.title, self.result, kind, about=True)
            self.surface.download(f"{self.question.name}.{kind}", content)
