"""The Share button: a handout, or a player aid, of the rules on screen."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from designlab.errors import InputError
from designlab.files.places import home, write_atomically
from designlab.model.aid import Aid
from designlab.views.aid import aid_file
from designlab.views.exhibit import Exhibit
from designlab.views.handout.chapters import notebook_title, workbook_notebooks
from designlab.views.handout.page import make_handout
from designlab.views.markup import render
from designlab.views.session import Plan, session
from designlab.views.widgets import parts
from designlab.views.widgets.worker import Update

ABOUT = (
    "One file that works on a phone, offline, with the rules and settings now on screen. "
    "Simulations are finished first, which can take a minute. "
    "If you have edited this notebook's text or cells, save it first."
)


class ShareButton(Exhibit):
    title = "Share with playtesters"

    def __init__(self, aids: Mapping[str, Callable[[], Aid]]) -> None:
        self.aids = aids

    def still(self) -> Markup:
        return Markup()

    def section(self) -> Markup:
        return Markup()

    def build(self) -> Any:
        actions = {"cancel": lambda: self.worker.cancel()}
        guard = self.open_surface(render("notes.html", notes=[ABOUT]), actions).guard
        here = session.notebook if session.notebook and session.notebook.is_file() else None
        paths = dict.fromkeys([*workbook_notebooks(), *filter(None, [here])])
        self.ticks = {
            path: widgets.Checkbox(here in (path, None), description=notebook_title(path), indent=False)
            for path in paths
        }
        self.share = parts.button("Share", guard(self._share), "Make the handout", primary=True)
        every = parts.button("Tick all", partial(self._tick, True))
        none = parts.button("Tick none", partial(self._tick, False))
        aids = [
            parts.button(f"{name} ({kind.upper()})", guard(partial(self._aid, name, kind)))
            for name in self.aids
            for kind in ("pdf", "html")
        ]
        ticks = parts.box(list(self.ticks.values()), "dl-checks")
        return parts.frame(self.title, [], ticks, parts.bar(self.share, every, none, *aids), self.surface)

    def _tick(self, value: bool) -> None:
        for tick in self.ticks.values():
            tick.value = value

    def _share(self) -> None:
        chosen, plan = [path for path, tick in self.ticks.items() if tick.value], Plan.of_workbook()
        if not chosen:
            raise InputError("Tick at least one notebook.")
        self._make(
            chosen[0].stem if len(chosen) == 1 else "workbook", "html", lambda: make_handout(chosen, plan).encode()
        )

    def _aid(self, name: str, kind: str) -> None:
        self._make("player-aid", kind, lambda: aid_file(self.aids[name](), kind))

    def _make(self, stem: str, kind: str, content: Callable[[], bytes]) -> None:
        def deliver(made: bytes) -> None:
            path = home() / "handouts" / f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}.{kind}"
            self.surface.download(path.name, made)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, made)
            note = f"Downloaded {path.name} ({len(made) / 1e6:.1f} MB). A copy is in the workbook's handouts folder."
            self.surface.html = render("notes.html", notes=[note])

        def job() -> Iterator[Update]:
            yield partial(deliver, content())

        for bench in session.benches.values():
            bench.settled()
        self.worker.submit(job)
