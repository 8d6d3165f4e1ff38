"""A question in a notebook, with its controls, the forms of the what-if tools and its whole answer."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from designlab.errors import InputError
from designlab.files.sheets import SheetTable, with_role
from designlab.model import Question
from designlab.session.notebook import Session
from designlab.session.request import ANSWER, COMPARE, FIX, Request, Result, Tool
from designlab.session.store import Document, Unavailable
from designlab.session.working_rules import PanelChange, file_stamps
from designlab.views import display, exports
from designlab.views.form import Form, sweepable
from designlab.views.sections import question_section
from designlab.views.widgets.controls import SHEETS, entered, keep_upload, read_once, sheets_in
from designlab.views.widgets.headline import Headline
from designlab.views.widgets.worker import Update
from designlab.words import listing

AS_OPENED = "This panel's first settings"


class Choices(BaseModel):
    """What the designer has chosen for one question of a panel, as the store keeps it."""

    own: Document = {}
    """The panel's own settings that have been moved from those in its cell."""
    live: list[str] | None = None
    pinned: Document | None = None
    """`own` as it was when the baseline was pinned."""
    form: Document = {}


class Panel(Headline):
    """Asks one of its `questions` at a time, under the working rules and settings of its own.

    Each question takes those of the `settings` that it knows. `tool` and `live` are for the first question.
    """

    unfolded = False

    def __init__(
        self,
        session: Session,
        questions: Sequence[Question],
        settings: Mapping[str, Any],
        tool: Tool | None = None,
        live: Sequence[str] | None = None,
    ) -> None:
        super().__init__(session, questions[0], settings)
        self.questions = {question.name: question for question in questions}
        self._calls: dict[str, tuple[str, Document, Tool | None, Sequence[str] | None]] = {}
        """By question: its key in the store, and the settings, tool and live controls that its cell gives it."""
        for name, question in self.questions.items():
            if question.rules_type is not self.question.rules_type:
                raise InputError(f"{name!r} and {self.question.name!r} need a panel each: their games differ.")
            question.settle(None, own := _known_to(question, settings, questions))
            call = (own, tool, live) if name == self.question.name else (own, None, None)
            self._calls[name] = session.key_for(name, *call, *(tool.versions if tool else ())), *call
        self._menu_key = session.key_for("menu", *self.questions)
        self._turn_to(self.question.name)
        with suppress(Unavailable):  # it is tried again before each action
            self._turn_to(session.choices(self._menu_key, dict[str, str]).get("question", ""))
            self.catch_up()

    def _turn_to(self, name: str) -> None:
        """Make this the question that is asked, as its cell sets it up. `catch_up` then adds the stored choices."""
        self.question = question = self.questions.get(name, self.question)
        self._key, self.initial, tool, live = self._calls[question.name]
        self.title, self.own, self._last_good = question.title, dict(self.initial), dict(self.initial)
        self.own_rules = self.initial.keys() - question.params_type.model_fields.keys()
        usual = [question.field(name).name for name in (question.live if live is None else live)]
        self.live: Sequence[str] = self.session.options.live.get(question.name, usual)
        self.pinned: Document | None = None
        self.form = Form(question, tool)
        self._stored = self._choices()
        self._searched: Request | None = None
        self._files = {name: field.setting.folder for name, field in question.fields.items() if field.kind == "file"}

    def catch_up(self) -> None:
        """Take up the stored choices that are news, as after Undo. Any that the question now refuses are dropped."""
        stored, known = self.session.choices(self._key, Choices), self._stored
        if stored.own != known.own:
            self.own = self.initial | {name: value for name, value in stored.own.items() if self._takes(name, value)}
        if stored.live not in (None, known.live) and self.question.name not in self.session.options.live:
            self.live = [name for name in stored.live or () if name in self.question.fields]
        if stored.pinned != known.pinned:
            self.pinned = stored.pinned
        if stored.form and stored.form != known.form:
            self.form.restore(stored.form)
        self._stored = stored.model_copy(update={"live": known.live if stored.live is None else stored.live})
        self._stored.form = stored.form or known.form

    def _takes(self, name: str, value: Any) -> bool:
        with suppress(InputError):
            return name in self.own_rules or bool(self.question.params_type(**{name: value}))
        return False

    @property
    def request(self) -> Request:
        tool = self.form.tool(self.working.rules)
        pinned = None if self.pinned is None else self.initial | self.pinned
        return replace(super().request, baseline=self.working.baseline, tool=tool, pinned=pinned)

    def section(self) -> Markup:
        try:
            request = self.request
        except InputError:  # a form that is half filled in
            request = super().request
        return question_section(request, () if request.tool else self.live)

    def refresh(self) -> None:
        if self.working.baseline is None or self.pinned is None:
            self.pinned = self._moved() if self.working.baseline else None
        self._draw()
        if refusal := self._refusal():
            return self.worker.cancel(refusal, "Undo")
        if (choices := self._choices()) != self._stored:
            self.session.keep(self._key, choices)
            self._stored = choices
        self._last_good = dict(self.own)
        try:
            request = self.request
        except InputError as unfinished:
            return self.worker.cancel(str(unfinished))
        if self.form.tab == FIX and request != self._searched:  # too slow to start unasked
            request = replace(request, tool=None)
        saved = file_stamps(request.rules.game) if self.form.tab == COMPARE else None
        return self._ask(request, self.seen, saved)

    def watched(self) -> object:
        return [file_stamps(folder) for folder in self._files.values()]

    def _draw(self) -> None:
        """Draw the controls and the form. A refused value stays on show in its control."""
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
            as_read=self._as_read(values),
            presets=[*question.presets, AS_OPENED],
        )

    def _as_read(self, values: Mapping[str, Any]) -> SheetTable | None:
        """The sheet that the question reads, if it reads one, with what each of its rows was taken for."""
        for name in self._files:
            if (reader := self.question.fields[name].setting.reader) and values[name]:
                return read_once(reader, str(values[name]), repr(self.seen))
        return None

    def _moved(self) -> Document:
        """Its own settings that are not as in its cell, as JSON."""
        return dict(to_jsonable_python({n: value for n, value in self.own.items() if value != self.initial.get(n)}))

    def _choices(self) -> Choices:
        form = to_jsonable_python(self.form.entries)
        return Choices(own=self._moved(), live=list(self.live), pinned=self.pinned, form=form)

    def _own_refusal(self) -> str:
        try:
            self.question.settle(self.working.rules, self.own)
        except InputError as refusal:
            return str(refusal)
        return ""

    def _refusal(self) -> str:
        """Why there can be no answer: one of its own settings is refused, or a working rule that it uses."""
        uses_refused = self.working.refused.keys() & set(self.question.uses) - self.own.keys()
        return self._own_refusal() or (self.working.refusal if uses_refused else "")

    def take_back_refused(self) -> bool:
        if was_refused := bool(self._own_refusal()) and self.own != self._last_good:
            self.own = dict(self._last_good)
            self.act()
        return was_refused

    def _still(self, result: Result) -> Markup:
        return display.still(result, inline=False)

    def _showing(self, request: Request, result: Result) -> Update:
        content, sample = display.content(result, buttons=True), request.sample(result.answer)

        def show() -> None:
            self.content = content
            self.form.sample = sample or self.form.sample
            if self.form.tab != ANSWER:
                self._draw()
            self._set_result(result)

        return show

    # What the designer does

    def on_question(self, name: str) -> None:
        self._turn_to(name)
        self.result, self.content = None, {}
        self.session.keep(self._menu_key, {"question": name})
        self.catch_up()

    def on_change(self, settings: Mapping[str, Any], label: str = "") -> None:
        """Set parameters and rules, as one step to undo. A change of rules reaches every panel of the game."""
        own = {n: v for n, v in settings.items() if n in self.own or n in self.question.params_type.model_fields}
        rules = {name: value for name, value in settings.items() if name not in own}
        fields = [self.question.fields[name] for name in own if name in self.question.fields]
        is_drag = bool(own) and not label and all(field.is_number for field in fields)
        if own and not label:
            label = f"Changed {listing(field.label for field in fields)} in “{self.title}”"
        self._set(self.own | own, rules, label, is_drag=is_drag)

    def _set(self, own: Document, rules: Document, label: str, *, is_drag: bool = False) -> None:
        """Make `own` the panel's settings and add `rules` to the working rules. What is refused is not stored."""
        self.own, change = own, None
        if self._moved() != self._stored.own and not self._own_refusal():
            change = PanelChange(page=self.session.page, key=self._key, before=self._stored.own, after=self._moved())
        if rules or change:
            self.working.change(rules, label, change, is_drag=is_drag)

    def on_set(self, name: str, entry: Any) -> None:
        self.on_change({name: entered(self.question.field(name), entry)})

    def on_add(self, name: str, entry: str) -> None:
        """Add a name from a menu to the list in a text box."""
        self.on_change({name: ", ".join(filter(None, [self.own.get(name), entry]))})

    def on_upload(self, name: str, files: Mapping[str, bytes]) -> None:
        (file,) = files.items()
        self.on_change({name: keep_upload(self._files[name], *file)})

    def on_pick(self, source: str) -> None:
        """Take one of the readings that were offered for an ambiguous file."""
        self.on_change({next(iter(self._files)): PurePath(source).name})

    def on_role(self, part: str, role: str) -> None:
        """Correct what a row or a column of the sheet was taken for."""
        name = next(iter(self._files))
        source = (dict(self.working.rules) | dict(self.question.params_type()) | self.own)[name]
        self.on_change({name: with_role(source, part, role)})

    def on_more_games(self) -> None:
        """Play on from the games that the answer on show rests on."""
        if self.result and (games := self.result.more_games) and not self.is_outdated:
            self.on_change({"games": games})
            self._searched = self._searched and self.request

    def on_fold(self) -> None:
        self.unfolded = not self.unfolded

    def on_live(self, name: str, ticked: bool) -> None:
        self.live = [other for other in self.live if other != name] + ([name] if ticked else [])

    def on_preset(self, name: str) -> None:
        """A preset adds to the settings in force, but takes the place of another of this panel's."""
        if name == AS_OPENED:
            self._set(dict(self.initial), {}, f"Went back to the first settings of “{self.title}”")
            return
        usual, undone = Request(self.question, self.working.start, self.initial).values(), dict[str, Any]()
        for preset in self.question.presets.values():
            if Request(self.question, self.working.rules, self.own).has(preset):
                undone |= {key: usual[key] for key in preset if key in usual}
        self.on_change(undone | dict(self.question.presets[name]), f"Chose “{name}”")

    def on_retry(self) -> None:
        """Take back a refused value. The refresh that follows asks again."""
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
        """Take up the settings of a row that a what-if tool found."""
        if self.form.tab != ANSWER and self.result and not self.is_outdated:
            label, self.form.entries["tab"] = f"Applied a row of “{self.form.tab}”", ANSWER
            self.on_change(self.result.answer.settings[int(row)], label)

    def on_export(self, kind: str) -> None:
        if self.result and not self.is_outdated:
            content = exports.export(self.title, self.result, kind)
            self.download(f"{self.question.name}.{kind}", content)


def _known_to(question: Question, settings: Mapping[str, Any], menu: Sequence[Question]) -> Document:
    """The settings, less the parameters that only other questions of the menu take."""
    others = {name for other in menu for name in other.params_type.model_fields}
    return {n: value for n, value in settings.items() if n in question.params_type.model_fields or n not in others}
