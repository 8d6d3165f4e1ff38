"""Something that a cell shows: as a widget, as a still copy in the notebook's file, or as part of a handout."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from threading import Thread
from time import monotonic, sleep
from typing import Any, ClassVar

from IPython.display import DisplayHandle, display
from markupsafe import Markup

from designlab.errors import InputError
from designlab.views.markup import render, static
from designlab.views.session import Bench, running_cell, session

SECTION = "application/vnd.designlab.section+json"
SETTLING_SECONDS = 1.5


class Exhibit(ABC):
    title: str
    _by_cell: ClassVar[dict[str, tuple[str, list["Exhibit"]]]] = {}
    _saved: DisplayHandle | None = None
    _waiting: Thread | None = None
    _unfollow: Callable[[], None] | None = None

    @cached_property
    def widget(self) -> Any:
        return self.build()

    @abstractmethod
    def build(self) -> Any:
        """Make the widget."""

    @abstractmethod
    def still(self) -> Markup:
        """How it stands now, in HTML that needs no script."""

    def section(self) -> Markup:
        """Its part of a handout."""
        return render("section.html", title=self.title, controls=(), body=self.still(), grid="")

    def close(self) -> None:
        """Stop following the rules, because the cell has run again."""
        self._saved = None
        if self._unfollow:
            self._unfollow()
            self._unfollow = None

    def follow(self, bench: Bench, refresh: Callable[[], None]) -> None:
        """Call `refresh` now, and whenever the game's rules change."""
        bench.listeners.append(refresh)
        self._unfollow = partial(bench.listeners.remove, refresh)
        refresh()

    def touched(self) -> None:
        """Bring the notebook's still copy up to date, once the designer pauses."""
        self._due = monotonic() + SETTLING_SECONDS
        if self._saved and not self._waiting:
            self._waiting = Thread(target=self._update_saved_copy, daemon=True)
            self._waiting.start()

    def _update_saved_copy(self) -> None:
        while (left := self._due - monotonic()) > 0:
            sleep(left)
        self._waiting = None
        with suppress(InputError):
            if saved := self._saved:
                saved.update(self._saved_copy(self.still()), raw=True)

    def _saved_copy(self, body: Markup) -> dict[str, str]:
        style = Markup(static("answer.css", "scene.css"))
        return {
            "text/html": str(render("saved.html", title=self.title, body=body, style=style)),
            "text/plain": self.title,
        }

    def _ipython_display_(self) -> None:
        audience = session.audience
        if audience == "handout":
            display({SECTION: {"html": str(self.section())}}, raw=True)
        elif audience == "file":
            if body := self.still():
                display(self._saved_copy(body), raw=True)
        else:
            self._replace_earlier_run()
            display(self.widget._repr_mimebundle_() | {"text/plain": ""}, raw=True)
            if audience == "lab":
                self._saved = display(self._saved_copy(Markup()), raw=True, display_id=True)
                self.touched()

    def _replace_earlier_run(self) -> None:
        request = running_cell()
        if cell := request.get("metadata", {}).get("cellId"):
            run, shown = self._by_cell.get(cell, ("", []))
            if run != request["header"]["msg_id"]:
                for earlier in shown:
                    if earlier is not self:
                        earlier.close()
                shown = []
            self._by_cell[cell] = (request["header"]["msg_id"], [*shown, self])
