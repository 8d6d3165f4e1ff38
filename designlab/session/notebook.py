"""What the exhibits of one notebook share: each game's working rules, the store, and whom they are shown to."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from threading import RLock, Thread
from time import sleep
from typing import Any, Literal

from IPython.core.getipython import get_ipython

from designlab.errors import InputError
from designlab.files.places import home
from designlab.model import Question, Rules
from designlab.session.store import Document, Documents
from designlab.session.working_rules import WorkingRules

Audience = Literal["script", "lab", "app", "file", "handout"]
TICK_SECONDS = 0.4
VIEW_LOCK = RLock()
"""Held by whichever thread is changing widgets or rules: the kernel's, a worker's or the watcher's."""


@dataclass(frozen=True)
class ReportOptions:
    """How a handout is to be made."""

    chosen: Mapping[str, str] = field(default_factory=dict)
    """By game, the name of any rules that were chosen for it. They come before a notebook's own."""
    live: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By question, the controls that stay live."""
    games: int | None = None
    """A cap on every simulation, for a quick draft."""


class Session:
    def __init__(
        self, audience: Audience, store: Documents, notebook: Path | None, options: ReportOptions | None = None
    ) -> None:
        self.audience, self.store, self.notebook, self.options = audience, store, notebook, options or ReportOptions()
        self.page = _page_name(notebook or Path("notebook"))
        self.rules_in_use: dict[type[Rules], WorkingRules] = {}
        self.views: list[Any] = []
        """Those that are on screen."""
        self._callers: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)
        if audience in ("lab", "app"):
            Thread(target=self._watch, daemon=True).start()

    def working_rules(self, rules_type: type[Rules]) -> WorkingRules:
        with VIEW_LOCK:
            if rules_type not in self.rules_in_use:
                self.rules_in_use[rules_type] = WorkingRules(rules_type, self.store, self._announce)
            working = self.rules_in_use[rules_type]
            working.sync()
        return working.checked() if self.audience == "handout" else working

    def capped(self, question: Question, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with no more games than the options allows, and then no training of a player either."""
        params, quick = question.params_type.model_fields, dict[str, Any]()
        if self.options.games and question.simulated:
            quick["games"] = min(settings.get("games", params["games"].default), self.options.games)
        if self.options.games and "learn" in params:
            quick["learn"] = False
        return {**settings, **quick}

    def stored_choices(self, *call: object) -> tuple[str, Document]:
        """The key for the choices of the exhibit that this call makes, and those kept. Like calls are numbered."""
        callers, (cell, run) = self._callers[repr(call)], running_cell()
        number = next((n for n, (c, r) in enumerate(callers) if cell and c == cell and r != run), len(callers))
        callers[number : number + 1] = [(cell, run)]
        key = f"{call!r} {number + 1}"
        return key, self.recall(self.page).get(key, {})

    def recall(self, name: str) -> Document:
        """Choices that cannot be read are no great loss."""
        with suppress(InputError):
            return self.store.read(name)
        return {}

    def _announce(self, working: WorkingRules) -> None:
        for view in [view for view in self.views if view.working is working]:
            view.act()

    def _watch(self) -> None:
        """Take up what other pages change."""
        while True:
            sleep(TICK_SECONDS)
            for step in [*(view.tick for view in self.views), *{v.working.sync for v in self.views if v.working}]:
                with VIEW_LOCK, suppress(Exception):  # one exhibit's fault must not stop the others from following
                    step()


def running_cell() -> tuple[str, str]:
    """The ids of the cell and of this run of it, where the front end gives them."""
    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request.get("metadata", {}).get("cellId", ""), request.get("header", {}).get("msg_id", "")


def _page_name(notebook: Path) -> str:
    """It stays the same when the whole working copy moves."""
    place = str(notebook.resolve()).removeprefix(str(home()) + os.sep)
    return f"page-{notebook.stem[:60]}-{sha256(os.fsencode(place)).hexdigest()[:6]}"
