"""The Share panel: a kit for playtesters, the results that come back, and the notebooks as a full report."""

from functools import partial
from typing import Any

import ipywidgets as widgets

from designlab.errors import InputError
from designlab.views.handout.chapters import notebook_title, workbook_notebooks
from designlab.views.handout.page import make_handout
from designlab.views.session import Plan, session
from designlab.views.widgets import parts
from designlab.views.widgets.playtesting import Desk, KitDesk, Kits, ResultsDesk, about


class ShareButton(Desk):
    title = "The full report"

    def __init__(self, kits: Kits) -> None:
        self.desks = [KitDesk(kits), ResultsDesk(kits)] if kits else []

    def build(self) -> Any:
        guard = self.open_surface("", {"retry": self.resume}).guard
        here = session.notebook if session.notebook and session.notebook.is_file() else None
        paths = dict.fromkeys([*workbook_notebooks(), *filter(None, [here])])
        self.ticks = {
            path: widgets.Checkbox(path == here, description=notebook_title(path), indent=False) for path in paths
        }
        self.share = parts.button("Share", guard(self._share), "Make the report", primary=not self.desks)
        every = parts.button("Tick all", partial(self._tick, True))
        none = parts.button("Tick none", partial(self._tick, False))
        ticks = parts.box([*self.ticks.values()], "dl-checks")
        self.show()
        report = parts.frame(self.title, [], about("report"), ticks, parts.bar(self.share, every, none), self.surface)
        return parts.box([*(desk.widget for desk in self.desks), report], "dl-desks")

    def close(self) -> None:
        for desk in self.desks:
            desk.close()
        super().close()

    def _tick(self, value: bool) -> None:
        for tick in self.ticks.values():
            tick.value = value

    def _share(self) -> None:
        chosen, plan = [path for path, tick in self.ticks.items() if tick.value], Plan.of_workbook()
        if not chosen:
            raise InputError("Tick at least one notebook.")
        stem = chosen[0].stem if len(chosen) == 1 else "workbook"
        self.make(stem, "html", lambda: make_handout(chosen, plan).encode())
