"""A question in a notebook: its own choices, over the rules that the notebook shares."""

import pickle
from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Question
from designlab.views import display
from designlab.views.exhibit import Exhibit
from designlab.views.handout.sections import question_section
from designlab.views.markup import render
from designlab.views.request import Request, Result, Tool
from designlab.views.session import session
from designlab.views.widgets.question_view import QuestionView


class Panel(Exhibit):
    """`own` holds the parameters, and any rules that this panel keeps apart from the notebook's."""

    def __init__(
        self, question: Question, settings: Mapping[str, Any], tool: Tool | None, live: Sequence[str] | None
    ) -> None:
        self.question, self.title, self.tool = question, question.title, tool
        self.bench = session.bench(question.rules_type)
        self.initial, self.own = dict(settings), dict(settings)
        self.live = tuple(question.field(name).name for name in (question.live if live is None else live))
        self.view: QuestionView | None = None
        self.result: Result | None = None
        self.pinned: Mapping[str, Any] | None = None
        self._call = repr((question.name, settings, tool, live))
        session.panels[self._call].append(self._choices)
        if plan := session.plan:
            for choices in plan.panels.get(self._call, ())[len(session.panels[self._call]) - 1 :][:1]:
                self.own, self.tool, self.live, self.pinned = pickle.loads(choices)
            self.live = tuple(plan.live.get(question.name, self.live))
        question.settle(question.rules_type(), self.initial)

    def _choices(self) -> bytes:
        return pickle.dumps((self.own, self.tool, self.live, self.pinned))

    @property
    def request(self) -> Request:
        settings = session.capped(self.question, self.own)
        return Request(self.question, self.bench.rules, settings, self.bench.baseline, self.tool, self.pinned)

    def change(self, **settings: Any) -> None:
        """Set parameters and rules, all or none. A change of rules reaches the game's other panels."""
        moved = self.request.with_changes(**settings)
        self.own = dict(moved.settings)
        if moved.rules != self.bench.rules:
            self.bench.change(moved.rules)
        elif self.view:
            self.view.refresh()

    def build(self) -> Any:
        self.view = QuestionView(self)
        self.follow(self.bench, self.view.refresh)
        return self.view.widget

    def still(self) -> Markup:
        if self.view and (problem := self.view.surface.status.get("problem")):
            return render("problem.html", message=problem)
        if self.view and not self.result:
            return Markup()
        try:
            return display.still(self.result or self.request.result(), inline=False)
        except InputError as refusal:
            return render("problem.html", message=refusal)

    def section(self) -> Markup:
        return question_section(self.request, () if self.tool else self.live)

    def close(self) -> None:
        super().close()
        session.panels[self._call] = [other for other in session.panels[self._call] if other != self._choices]
        if self.view:
            self.view.worker.cancel()
