"""What the views of one notebook share: each game's working rules, the store, and whom they are shown to."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from threading import RLock, Thread
from time import sleep
from typing import Any, Literal, NamedTuple, TypeVar

from IPython.core.getipython import get_ipython

from designlab.files.places import home
from designlab.model import Question, Rules
from designlab.session.store import Documents, Page, parse_as
from designlab.session.working_rules import WorkingRules

Audience = Literal["script", "lab", "app", "file", "report"]
"""Who sees the output: plain Python, a person in Jupyter, a person in the app, a file from nbconvert, or a report."""
T = TypeVar("T")
TICK_SECONDS = 0.4
KERNEL_SETTINGS = {"KernelManager": {"transport_encryption": "auto"}}
"""For every kernel that designlab starts. Without it, other users of the machine could listen in."""
DO_IT_YOURSELF = "do-it-yourself"
"""The tag of cells that teach code, or how to run it. The app and reports show no code, so they leave these out."""
REPORT_VARIABLE = "DESIGNLAB_HANDOUT"
"""The environment variable that tells a kernel which report it is part of."""
VIEW_LOCK = RLock()
"""Held by whichever thread is changing widgets or rules: the kernel's, a worker's or the watcher's."""


@dataclass(frozen=True)
class ReportOptions:
    """What was asked of a report on the command line."""

    chosen: Mapping[str, str] = field(default_factory=dict)
    """By game, the name of any rules that were chosen for it. They come before a notebook's own."""
    live: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By question, the controls that stay live."""
    games: int | None = None
    """A cap on every simulation, for a quick draft."""


class CellRun(NamedTuple):
    """The ids of a cell and of one run of it. The cell's is empty where the front end gives none."""

    cell: str
    run: str

    def replaces(self, other: "CellRun") -> bool:
        """Whether this is another run of the same cell."""
        return bool(self.cell) and self.cell == other.cell and self.run != other.run


class Session:
    """The state of one notebook's kernel. In Jupyter and in the app, a thread follows what other pages change."""

    def __init__(
        self, audience: Audience, store: Documents, notebook: Path | None, options: ReportOptions | None = None
    ) -> None:
        self.audience, self.store, self.notebook, self.options = audience, store, notebook, options or ReportOptions()
        self.page = _page_name(notebook or Path("notebook"))
        """The name of this notebook's document in the store."""
        self.rules_in_use: dict[type[Rules], WorkingRules] = {}
        self.views: list[Any] = []
        """The views that follow the working rules."""
        self._callers: defaultdict[str, list[CellRun]] = defaultdict(list)
        if audience in ("lab", "app"):
            Thread(target=self._watch, daemon=True).start()

    def working_rules(self, rules_type: type[Rules]) -> WorkingRules:
        """A game's working rules, brought up to date. A report refuses any that stand in for the designer's."""
        with VIEW_LOCK:
            if rules_type not in self.rules_in_use:
                self.rules_in_use[rules_type] = WorkingRules(rules_type, self.store, self._announce)
            working = self.rules_in_use[rules_type]
            working.sync()
        return working.checked() if self.audience == "report" else working

    def capped(self, question: Question, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with no more games than a report's options allow."""
        params, quick = question.params_type.model_fields, dict[str, Any]()
        if self.options.games and question.simulated:
            quick["games"] = min(settings.get("games", params["games"].default), self.options.games)
        return {**settings, **quick}

    def use_rules(self, rules: Rules, rules_type: type[Rules]) -> None:
        """Start this notebook's views of a game from these rules, unless a report has chosen others for it."""
        if rules.game not in self.options.chosen:
            with VIEW_LOCK:
                self.working_rules(rules_type).start_from(rules, self.page)

    def key_for(self, *call: object) -> str:
        """The store's key for a view, from the arguments that made it. Views with the same ones are numbered in order.

        Keys are stored, so the `repr` of each part of a call must stay the same from one release to the next.
        """
        callers, now = self._callers[repr(call)], running_cell()
        place = next((place for place, earlier in enumerate(callers) if now.replaces(earlier)), len(callers))
        callers[place : place + 1] = [now]
        return f"{call!r} {place + 1}"

    def choices(self, key: str, shape: type[T]) -> T:
        """What a view has kept under this key, as an instance of `shape`; an empty one if it has another shape."""
        kept = self.store.recall(self.page, Page).get(key, {})
        with suppress(ValueError):
            return parse_as(shape, kept)
        return parse_as(shape, {})

    def keep(self, key: str, choices: object) -> None:
        """Store a view's choices with this notebook's."""
        self.store.update(self.page, {key: choices}, Page)

    def retire_views(self, now: CellRun) -> None:
        """Disconnect the views of any earlier run of this cell, which are no longer on screen."""
        for view in [view for view in self.views if now.replaces(view.cell_run)]:
            view.disconnect()

    def _announce(self, working: WorkingRules) -> None:
        """Refresh each view that follows these working rules."""
        for view in [view for view in self.views if view.working is working]:
            view.act()

    def _watch(self) -> None:
        """Take up what other pages change."""
        while True:
            sleep(TICK_SECONDS)
            for step in [*(view.tick for view in self.views), *{v.working.sync for v in self.views if v.working}]:
                with VIEW_LOCK, suppress(Exception):  # one view's fault must not stop the others from following
                    step()


def running_cell() -> CellRun:
    """The cell that the kernel is running now."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return CellRun(request.get("metadata", {}).get("cellId", ""), request.get("header", {}).get("msg_id", ""))


def _page_name(notebook: Path) -> str:
    """A notebook's name in the store, from its place in the working copy, so that the whole copy can be moved."""
    place = str(notebook.resolve()).removeprefix(str(home()) + os.sep)
    return f"page-{notebook.stem[:60]}-{sha256(os.fsencode(place)).hexdigest()[:6]}"
