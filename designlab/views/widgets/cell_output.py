"""What the functions of `designlab.workbook` return, to be shown as the output of a cell."""

from contextlib import suppress
from threading import Thread
from time import monotonic

import traitlets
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
"""How long a view must stay unchanged before its copy in the notebook's file is renewed."""


class CellOutput(LiveView):
    """A view that is shown as a live widget, as static HTML or as part of a report, to suit the session's audience."""

    title = ""
    for_report = traitlets.Dict().tag(sync=True)
    """Its section of a report, when it is inside another widget and so is never displayed itself."""
    _saved: DisplayHandle | None = None
    _due: float | None = None

    def still(self) -> Markup:
        """How it stands now, in HTML that needs no script."""
        return Markup()

    def section(self) -> Markup:
        """Its part of a report. Empty if it has no place there."""
        return self.still() and render("section.html", title=self.title, body=self.still())

    def parts(self) -> list[LiveView]:
        """The views that its cell shows. A game's rules bar goes over the first view of that game."""
        barred = [view.working for view in self.session.views if isinstance(view, RulesBar)]
        needs_bar = self.working and self.working not in barred and self.working.rules.fields()
        return [RulesBar(self.session, self.working.rules_type), self] if needs_bar else [self]

    def prepare(self) -> None:
        """Get ready to be shown inside another widget, such as a `VBox`."""
        if self.session.audience == "report":
            self.for_report = self._section_or_refusal()
        elif self.session.audience == "file":
            self.html = framed(self.title, self.still())
        else:
            self.connect()

    def renew_saved_copy(self, *_: object) -> None:
        """Bring the still copy in the notebook's file up to date, once the designer pauses."""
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

    def _section_or_refusal(self) -> dict[str, str]:
        try:
            return {"html": str(self.section())}
        except InputError as refusal:  # IPython would swallow it
            return {"refusal": str(refusal)}

    def _ipython_display_(self) -> None:
        if self.session.audience == "report":
            display({SECTION: self._section_or_refusal()}, raw=True)
        elif self.session.audience != "file":
            self._display_live()
        elif body := self.still():
            display(self._saved_copy(body), raw=True)

    def _display_live(self) -> None:
        with VIEW_LOCK:
            self.cell_run = running_cell()
            self.session.retire_views(self.cell_run)
            for part in self.parts():
                part.connect()
                bundle, _ = part._repr_mimebundle_()  # type: ignore[misc]
                display({kind: data for kind, data in bundle.items() if kind != "text/plain"}, raw=True)
        if self.session.audience == "lab":
            self._saved = display(self._saved_copy(Markup()), raw=True, display_id=True)
            self.observe(self.renew_saved_copy, ["html", "content", "status"])
            self.renew_saved_copy()


class RulesBarOutput(RulesBar, CellOutput):
    """A game's rules bar in a cell of its own."""

    def parts(self) -> list[LiveView]:
        return [self]


class RulesPanel(RulesEditor, CellOutput):
    """The rules editor as a panel, with every section open."""

    def __init__(self, session: Session, rules_type: type[Rules]) -> None:
        super().__init__(session, rules_type)
        self.title, self.opened = f"{rules_type.title}: all the rules", list(self.sections)

    def still(self) -> Markup:
        return rules_html(self.working.rules, self.working.assumed)
