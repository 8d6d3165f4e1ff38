"""A question in a notebook: its own choices, over the game's working rules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Question
from designlab.session.notebook import Session
from designlab.session.request import ANSWER, COMPARE, FIX, Request, Result, Tool
from designlab.session.working_rules import file_stamps
from designlab.views import display, exports
from designlab.views.form import Form, sweepable
from designlab.views.sections import question_section
from designlab.views.widgets.controls import SHEETS, entered, keep_upload, sheets_in
from designlab.views.widgets.exhibit import Exhibit
from designlab.views.widgets.worker import Update

AS_OPENED = "This panel's first settings"


class Headline(Exhibit):
    """A question's headline alone, for a page of findings. `own` holds its parameters, and any rules of its own."""

    def __init__(self, session: Session, question: Question, settings: Mapping[str, Any]) -> None:
        super().__init__(session)
        self.question, self.own, self.working = question, dict(settings), session.working_rules(question.rules_type)
        self.result: Result | None = None
        self._asked: object = None

    @property
    def request(self) -> Request:
        settings = self.session.capped(self.question, self.own)
        return Request(self.question, self.working.rules, settings, caveat=self.working.problem or self.working.assumed)

    def refresh(self) -> None:
        self._ask(self.request)
        self.draw("lone.html")

    def on_retry(self) -> None:
        self._asked = None

    def still(self) -> Markup:
        is_open = hasattr(self, "surface")
        if is_open and (problem := self.surface.status.get("problem")):
            return display.problem(problem)
        try:
            return Markup() if is_open and not self.result else self._still(self.result or self.request.result())
        except InputError as refusal:
            return display.problem(refusal)

    def section(self) -> Markup:
        return Markup('<div class="dl-root">{}</div>').format(self.still())

    def _still(self, result: Result) -> Markup:
        return display.headline(result)

    def _ask(self, request: Request, *rests_on: object) -> None:
        if (request, rests_on) != self._asked or self.surface.status.get("problem"):
            self._asked = request, rests_on
            self.worker.submit(lambda: map(self._showing, request.results()))

    def _showing(self, result: Result) -> Update:
        def show() -> None:
            self.result = result
            self.draw("lone.html")

        return show


class Panel(Headline):
    """Controls, the forms of the what-if tools, and the whole answer."""

    unfolded = False

    def __init__(
        self,
        session: Session,
        question: Question,
        settings: Mapping[str, Any],
        tool: Tool | None = None,
        live: Sequence[str] | None = None,
    ) -> None:
        super().__init__(session, question, settings)
        question.settle(question.rules_type(), settings)
        self.title, self.initial = question.title, dict(settings)
        self.own_rules = settings.keys() - question.params_type.model_fields.keys()
        self._key, kept = session.stored_choices(question.name, settings, tool, live)
        try:
            question.params_type(**{name: v for name, v in kept["own"].items() if name not in self.own_rules})
            for name in [*kept["live"], *(v for key, v in kept["form"].items() if key.startswith("axis.") and v)]:
                question.field(name)
        except (InputError, KeyError):  # nothing was kept, or the question has been rewritten since
            kept = {}
        self.own |= kept.get("own", {})
        usual = [question.field(name).name for name in (question.live if live is None else live)]
        self.live: Sequence[str] = session.options.live.get(question.name, kept.get("live", usual))
        self.pinned: Mapping[str, Any] | None = kept.get("pinned")
        self.form = Form(question, tool, kept.get("form", {}))
        self._kept, self._last_good = self._choices(), self.initial
        self._searched: Request | None = None
        self._files = {name: field.setting.folder for name, field in question.fields.items() if field.kind == "file"}

    @property
    def request(self) -> Request:
        tool, pinned = (
            self.form.tool(self.working.rules),
            None if self.pinned is None else self.initial | {**self.pinned},
        )
        return replace(super().request, baseline=self.working.baseline, tool=tool, pinned=pinned)

    def section(self) -> Markup:
        try:
            request = self.request
        except InputError:  # a form that is half filled in
            request = super().request
        return question_section(request, () if request.tool else self.live)

    def refresh(self) -> None:
        self._stamps = self._file_stamps()
        if self.working.baseline is None or self.pinned is None:
            self.pinned = self._moved() if self.working.baseline else None
        self._draw()
        if refusal := self._refusal():
            return self.worker.cancel(refusal, "Undo")
        if (choices := self._choices()) != self._kept:
            self.session.store.update(self.session.page, {self._key: choices})
            self._kept = choices
        self._last_good = dict(self.own)
        try:
            request = self.request
        except InputError as unfinished:
            return self.worker.cancel(str(unfinished))
        if self.form.tab == FIX and request != self._searched:  # too slow to start unasked
            request = replace(request, tool=None)
        return self._ask(request, self._stamps, self.form.tab == COMPARE and file_stamps(request.rules.game))

    def tick(self) -> None:
        super().tick()
        if self._stamps != self._file_stamps():
            self.act()

    def _draw(self) -> None:
        """The controls show refused values too."""
        rules, question = self.working.rules, self.question
        if self._refusal():
            values = dict(question.params_type()) | dict(rules) | self.working.refused | self.own
        else:
            values = dict(rules) | Request(question, rules, self.own).values()
        self.draw(
            "panel.html",
            values=values,
            main=[question.field(name) for name in question.main],
            others=[field for name, field in question.fields.items() if name not in question.main],
            may_live=self.unfolded and {*self.live, *(n for n in sweepable(question) if n in question.main)},
            sheets={name: sorted({*sheets_in(folder), str(values[name])}) for name, folder in self._files.items()},
            accepted=SHEETS,
            presets=[*question.presets, AS_OPENED],
        )

    def _file_stamps(self) -> list[object]:
        return [file_stamps(folder) for folder in self._files.values()]

    def _moved(self) -> dict[str, Any]:
        return {name: value for name, value in self.own.items() if value != self.initial.get(name)}

    def _choices(self) -> dict[str, Any]:
        return {"own": self._moved(), "live": self.live, "pinned": self.pinned, "form": dict(self.form.entries)}

    def _refusal(self) -> str:
        try:
            self.question.settle(self.working.rules, self.own)
        except InputError as refusal:
            return str(refusal)
        return self.working.refusal if self.working.refused.keys() & set(self.question.uses) - self.own.keys() else ""

    def _still(self, result: Result) -> Markup:
        return display.still(result, inline=False)

    def _showing(self, result: Result) -> Update:
        content = display.content(result, buttons=True)

        def show() -> None:
            self.result, self.surface.content = result, content
            self.form.sample = result.plain or self.form.sample
            if self.form.tab != ANSWER:
                self._draw()

        return show

    # What the designer does

    def on_change(self, settings: Mapping[str, Any], label: str = "") -> None:
        """Set parameters and rules. A change of rules reaches every panel of the game, on every page."""
        own = {n: v for n, v in settings.items() if n in self.own or n in self.question.params_type.model_fields}
        self.own |= own
        if len(own) < len(settings):
            self.working.change({name: value for name, value in settings.items() if name not in own}, label)

    def on_set(self, name: str, entry: Any) -> None:
        self.on_change({name: entered(self.question.field(name), entry)})

    def on_upload(self, name: str, files: Mapping[str, bytes]) -> None:
        (file,) = files.items()
        self.on_change({name: keep_upload(self._files[name], *file)})

    def on_pick(self, source: str) -> None:
        self.on_change({next(iter(self._files)): PurePath(source).name})

    def on_fold(self) -> None:
        self.unfolded = not self.unfolded

    def on_live(self, name: str, ticked: bool) -> None:
        self.live = [other for other in self.live if other != name] + ([name] if ticked else [])

    def on_preset(self, name: str) -> None:
        """A preset adds to the settings in force, but takes the place of another of this panel's."""
        if name == AS_OPENED:
            self.own = dict(self.initial)
            return
        usual, undone = Request(self.question, self.working.start, self.initial).values(), dict[str, Any]()
        for preset in self.question.presets.values():
            if Request(self.question, self.working.rules, self.own).has(preset):
                undone |= {key: usual[key] for key in preset if key in usual}
        self.on_change(undone | dict(self.question.presets[name]), f"Chose “{name}”")

    def on_retry(self) -> None:
        if self._refusal():
            self.own = dict(self._last_good)
            if self.working.refused:
                self.working.undo()

    def on_form(self, name: str, entry: Any = None) -> None:
        self.form.enter(name, entry, self.working.rules)

    def on_search(self) -> None:
        self._searched = self.request
        if not (self._searched.tool and self._searched.tool.ideas):
            raise InputError("Give at least one goal a number, and tick at least one thing to change.")

    def on_apply(self, row: str) -> None:
        if self.form.tab != ANSWER and self.result and not self.surface.is_outdated:
            label, self.form.entries["tab"] = f"Applied a row of “{self.form.tab}”", ANSWER
            self.on_change(self.result.answer.settings[int(row)], label)

    def on_export(self, kind: str) -> None:
        if self.result and not self.surface.is_outdated:
            content = exports.export(self.title, self.result, kind)
            self.surface.download(f"{self.question.name}.{kind}", content)
