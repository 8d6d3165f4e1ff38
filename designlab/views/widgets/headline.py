"""A question's headline as a widget, whose answer follows the working rules. A panel builds on it."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import traitlets
from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Answer, Question, Rules
from designlab.session.notebook import Session
from designlab.session.request import Request, Result
from designlab.views import display
from designlab.views.markup import render
from designlab.views.widgets.cell_output import CellOutput
from designlab.views.widgets.worker import Update


class _UpToDate(traitlets.Instance[Any]):
    """A trait that is never read stale: reading it connects its view, and reading `answer` waits for the work."""

    def get(self, view: Any, cls: Any = None) -> Any:
        view.connect()
        view.working.sync()
        if self.name == "answer":
            view.wait()
        return super().get(view, cls)


class Headline(CellOutput):
    """A question's headline and method, for a page of findings. It has two traits to read, observe or link.

    `answer` is the `Answer` on show, or None while there is none. `rules` are the `Rules` that it is asked of.
    Setting them gives this notebook its own rules, as `use_rules` does.
    """

    answer = _UpToDate(Answer, allow_none=True, read_only=True)
    rules = _UpToDate(Rules, allow_none=True)
    result: Result | None = None
    _asked: tuple[Request, object] | None = None

    def __init__(self, session: Session, question: Question, settings: Mapping[str, Any]) -> None:
        super().__init__(session)
        self.question, self.working = question, session.working_rules(question.rules_type)
        self.own = dict(settings)
        """The question's parameters, and any rules that hold for this view alone."""

    @property
    def request(self) -> Request:
        """What it is asking at this moment."""
        settings = self.session.capped(self.question, self.own)
        return Request(self.question, self.working.rules, settings, caveat=self.working.warning or self.working.assumed)

    def observe(self, handler: Any, names: Any = traitlets.All, type: Any = "change") -> None:
        """As for any widget. Observing `answer` or `rules` sets the view to work, even if it is not on show."""
        if {"answer", "rules"} & set(traitlets.parse_notifier_name(names)):
            self.connect()
        super().observe(handler, names, type)

    def refresh(self) -> None:
        self.draw("headline_view.html")
        self._ask(self.request)

    def on_retry(self) -> None:
        self._asked = None

    def still(self) -> Markup:
        if problem := self.status.get("problem"):
            return display.problem(problem)
        if self.is_connected and not self.result:
            return Markup()
        try:
            return self._still(self.result or self.request.result())
        except InputError as refusal:
            return display.problem(refusal)

    def section(self) -> Markup:
        return Markup('<div class="dl-root">{}</div>').format(self.still())

    def _still(self, result: Result) -> Markup:
        return render("headline.html", result=result)

    def _ask(self, request: Request, *rests_on: object) -> None:
        """Start on a request, unless it and the files that it `rests_on` are those of the last one."""
        if (request, rests_on) != self._asked or self.status.get("problem"):
            plays_on = self.result and self._asked and request.only_adds_games_to(self._asked[0])
            shown = self.result.answer.method.games if self.result and plays_on else None
            self._asked = request, rests_on
            self.worker.submit(lambda: (self._showing(request, each) for each in request.results(after=shown or 0)))
            self.rules = self._rules_in_force()

    def _showing(self, request: Request, result: Result) -> Update:
        """Does the slow part of drawing a request's result, on the worker, and gives the function that shows it."""

        def show() -> None:
            self._set_result(result)
            self.draw("headline_view.html")

        return show

    def _set_result(self, result: Result) -> None:
        self.result = result
        self.set_trait("answer", result.answer.noting(result.rough, self.working.warning or self.working.assumed))

    def _rules_in_force(self) -> Rules:
        with suppress(InputError):
            return self.question.settle(self.working.rules, self.own)[0]
        return self.working.rules

    @traitlets.validate("rules")
    def _take_rules(self, proposal: Any) -> Rules:
        self.question.rules_type.require(proposal.value)
        if proposal.value != self._rules_in_force():
            self.session.use_rules(proposal.value, self.question.rules_type)
        return self._rules_in_force()

    @traitlets.observe("status")
    def _drop_outdated_answer(self, change: Any) -> None:
        if change.new.get("problem"):
            self.set_trait("answer", None)
            if self.result and self.result.rough:  # it says that more games are being played
                self.result, self.content = None, {}
