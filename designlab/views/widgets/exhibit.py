"""Something that a cell shows: as a widget, as a still copy in the notebook's file, or as part of a handout."""

from contextlib import suppress
from threading import Thread
from time import monotonic

from IPython.display import DisplayHandle, display
from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import Rules
from designlab.session.notebook import VIEW_LOCK, Session, running_cell
from designlab.views.display import framed
from designlab.views.markup import render
from designlab.views.rules_summary import rules_html
from designlab.views.sections import SECTION
from designlab.views.widgets.live import LiveView
from designlab.views.widgets.rules_bar import RulesBar
from designlab.views.widgets.rules_editor import RulesEditor

SETTLING_SECONDS = 1.5


class Exhibit(LiveView):
    title = ""
    _saved: DisplayHandle | None = None
    _due: float | None = None

    def still(self) -> Markup:
        """How it stands now, in HTML that needs no script."""
        return Markup()

    def section(self) -> Markup:
        """Its part of a handout."""
        return self.still() and render("section.html", title=self.title, body=self.still())

    def parts(self) -> list[LiveView]:
        """What its cell shows. A game's first exhibit brings its bar."""
        barred = [view.working for view in self.session.views if isinstance(view, RulesBar)]
        needs_bar = self.working and self.working not in barred and self.working.rules.fields()
        return [RulesBar(self.session, self.working.rules_type), self] if needs_bar else [self]

    def touched(self, *_: object) -> None:
        """Bring the notebook's still copy up to date, once the designer pauses."""
        self._due = monotonic() + SETTLING_SECONDS

    def tick(self) -> None:
        super().tick()
        if self._saved and self._due and self._due < monotonic():
            self._due = None
            Thread(target=self._update_saved_copy, args=[self._saved], daemon=True).start()

    def _update_saved_copy(self, saved: DisplayHandle) -> None:
        with suppress(InputError):
            if body := self.still():
                saved.update(self._saved_copy(body), raw=True)

    def _saved_copy(self, body: Markup) -> dict[str, str]:
        html = framed(self.title, body, has_controls=self.session.audience == "lab")
        return {"text/html": str(html), "text/plain": self.title}

    def _ipython_display_(self) -> None:
        if self.session.audience == "handout":
            try:
                display({SECTION: {"html": str(self.section())}}, raw=True)
            except InputError as refusal:  # IPython would swallow it
                display({SECTION: {"refusal": str(refusal)}}, raw=True)
        elif self.session.audience != "file":
            self._take_the_cell()
        elif body := self.still():
            display(self._saved_copy(body), raw=True)

    def _take_the_cell(self) -> None:
        cell, run = running_cell()
        with VIEW_LOCK:
            for view in list(self.session.views) if cell else ():
                if view.cell == cell and view.run != run and view is not self:
                    view.close()
            for part in self.parts():
                display(part.open(), exclude=["text/plain"])
        if self.session.audience == "lab":
            self._saved = display(self._saved_copy(Markup()), raw=True, display_id=True)
            self.surface.observe(self.touched, ["html", "content", "status"])
            self.touched()


class LoneBar(RulesBar, Exhibit):
    def parts(self) -> list[LiveView]:
        return [self]


class RulesPanel(RulesEditor, Exhibit):
    """The rules editor as a panel, with every section open."""

    def __init__(self, session: Session, rules_type: type[Rules]) -> None:
        super().__init__(session, rules_type)
        self.title, self.opened = f"{rules_type.title}: all the rules", list(self.sections)

    def still(self) -> Markup:
        return rules_html(self.working.rules, self.working.assumed)
