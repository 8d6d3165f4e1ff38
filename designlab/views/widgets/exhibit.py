"""Something that a cell shows: as a widget, as a still copy in the notebook's file, or as part of a handout."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cached_property
from threading import Thread
from time import monotonic
from typing import Any

from IPython.display import DisplayHandle, display
from markupsafe import Markup

from designlab.errors import InputError
from designlab.views.handout.sections import SECTION
from designlab.views.markup import render, static
from designlab.views.session import SCREEN, running_cell, session
from designlab.views.widgets.rules_bar import RulesBar
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.worker import Worker
from designlab.views.working_rules import WorkingRules

SETTLING_SECONDS = 1.5


class Exhibit(ABC):
    title: str
    bench: WorkingRules
    _saved: DisplayHandle | None = None
    _due: float | None = None
    _follower: Callable[[], None] | None = None

    @cached_property
    def widget(self) -> Any:
        with SCREEN:
            widget = self.build()
            session.watch(self.tick)
            if hasattr(self, "bench"):
                self._follower = self.surface.guard(self.refresh)
                self.bench.listeners.append(self._follower)
                self._follower()
        return widget

    @abstractmethod
    def build(self) -> Any:
        """Make the widget, around a surface from `open_surface`."""

    @abstractmethod
    def still(self) -> Markup:
        """How it stands now, in HTML that needs no script."""

    def refresh(self) -> None:
        """Follow the game's rules."""
        self.touched()

    def section(self) -> Markup:
        """Its part of a handout."""
        return render("section.html", title=self.title, controls=(), body=self.still(), grid="")

    def open_surface(self, html: str, actions: Mapping[str, Callable[..., None]]) -> Surface:
        self.surface = Surface(html, {"cancel": lambda: self.worker.cancel("Cancelled.", "Try again"), **actions})
        self.worker = Worker(self.surface)
        return self.surface

    def close(self) -> None:
        """Stop following the rules, because the cell has run again."""
        self.worker.cancel()
        with suppress(ValueError):
            session.ticks.remove(self.tick)
            if self._follower:
                self.bench.listeners.remove(self._follower)

    def touched(self) -> None:
        """Bring the notebook's still copy up to date, once the designer pauses."""
        self._due = monotonic() + SETTLING_SECONDS

    def tick(self) -> None:
        self.surface.beat()
        if self._saved and self._due and self._due < monotonic():
            self._due = None
            Thread(target=self._update_saved_copy, args=[self._saved], daemon=True).start()

    def _update_saved_copy(self, saved: DisplayHandle) -> None:
        with suppress(InputError):
            if body := self.still():
                saved.update(self._saved_copy(body), raw=True)

    def _saved_copy(self, body: Markup) -> dict[str, str]:
        style = Markup(static("answer.css", "scene.css"))
        html = render("saved.html", title=self.title, body=body, style=style, live=session.is_live)
        return {"text/html": str(html), "text/plain": self.title}

    def _ipython_display_(self) -> None:
        if session.audience == "handout":
            try:
                display({SECTION: {"html": str(self.section())}}, raw=True)
            except InputError as refusal:  # IPython would swallow it
                display({SECTION: {"refusal": str(refusal)}}, raw=True)
        elif session.audience == "file":
            if body := self.still():
                display(self._saved_copy(body), raw=True)
        else:
            with SCREEN:
                for part in self._take_the_cell():
                    display(part.widget, exclude=["text/plain"])
            if session.audience == "lab":
                self._saved = display(self._saved_copy(Markup()), raw=True, display_id=True)

    def _take_the_cell(self) -> list[Any]:
        """Close what the cell's last run showed, and give what to show: a game's first exhibit brings its bar."""
        cell, run = running_cell()
        last_run, shown = session.shown.get(cell, (run, []))
        if cell and last_run != run:
            for earlier in shown:
                if earlier is not self:
                    earlier.close()
            shown = []
        session.shown[cell] = (run, shown)
        barred = [bar.bench for _, parts in session.shown.values() for bar in parts if isinstance(bar, RulesBar)]
        needs_bar = hasattr(self, "bench") and self.bench not in barred and self.bench.rules.fields()
        new = [RulesBar(self.bench), self] if needs_bar else [self]
        shown += new
        return new
