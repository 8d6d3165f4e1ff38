"""A question's headline alone, for a page of findings. It follows the rules and sharpens, as a panel does."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Question
from designlab.views.exhibit import Exhibit
from designlab.views.markup import render
from designlab.views.request import Request, Result
from designlab.views.session import session
from designlab.views.widgets import parts
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.worker import Update, Worker


class Headline(Exhibit):
    title = ""
    worker: Worker

    def __init__(self, question: Question, settings: Mapping[str, Any]) -> None:
        self.question, self.settings = question, session.capped(question, settings)
        self.bench = session.bench(question.rules_type)
        self._result: Result | None = None

    def still(self) -> Markup:
        try:
            return render(
                "headline.html", result=self._result or Result(self.question(self.bench.rules, **self.settings))
            )
        except InputError as refusal:
            return render("problem.html", message=refusal)

    def section(self) -> Markup:
        return Markup('<div class="dl-root">{}</div>').format(self.still())

    def touched(self) -> None:
        if self._result:
            super().touched()

    def build(self) -> Any:
        self.surface = Surface(render("notes.html", notes=()), {"cancel": lambda _: self.worker.cancel("Cancelled.")})
        self.worker = Worker(self.surface)
        self.follow(self.bench, lambda: self.worker.submit(self._answers))
        return parts.box([self.surface], "dl-root", "dl-lone")

    def _answers(self) -> Iterator[Update]:
        for result in Request(self.question, self.bench.rules, self.settings).results():
            yield partial(self._show, result)

    def _show(self, result: Result) -> None:
        self._result = result
        self.surface.html = render("notes.html", notes=()) + render("headline.html", result=result)
        self.touched()
