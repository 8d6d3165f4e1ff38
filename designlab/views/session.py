"""What the exhibits of one notebook share: the store, each game's working rules, and whom they are shown to."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from threading import RLock, Thread
from time import sleep
from typing import Any, Literal, NamedTuple

from designlab.errors import InputError
from designlab.files.places import home
from designlab.model import Question, Rules
from designlab.views.store import Document, FolderStore, Store
from designlab.views.working_rules import WorkingRules, document_name, plain

Audience = Literal["script", "lab", "app", "file", "handout"]
TICK_SECONDS = 0.4
SCREEN = RLock()
"""Held by whichever thread is changing widgets or rules: the kernel's, a worker's or the watcher's."""


class Bench(NamedTuple):
    """What is chosen for one game in a handout. It comes before the workbook's rules and a notebook's own."""

    rules: Rules
    baseline: Rules | None = None


@dataclass(frozen=True)
class Plan:
    """What the kernels that make a handout start from."""

    documents: Mapping[str, Document] = field(default_factory=dict)
    """Their copy of the store."""
    live: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By question, the controls that stay live."""
    games: int | None = None
    """A cap on every simulation, for a quick draft."""

    @classmethod
    def of_workbook(cls, rules: Iterable[Rules] = (), baselines: Iterable[Rules] = (), **options: Any) -> "Plan":
        """The stored rules, baselines and settings. Rules given here displace their game's rules and baseline."""
        documents = FolderStore().documents() | cls.pack(map(Bench, rules))
        for baseline in baselines:
            documents.setdefault(document_name(type(baseline)), {})["baseline"] = plain(baseline)
        return cls(documents, **options)

    @staticmethod
    def pack(benches: Iterable[Bench]) -> dict[str, Document]:
        return {
            document_name(type(rules)): {
                "done": [{"changes": plain(rules)}],
                "baseline": baseline and plain(baseline),
                "chosen": True,
            }
            for rules, baseline in benches
        }


class Session:
    def __init__(self) -> None:
        self._watcher: Thread | None = None
        self.begin("script")

    def begin(self, audience: Audience, notebook: Path | None = None, plan: Plan | None = None) -> None:
        """Whoever starts the kernel says whom it serves. Only a person's changes reach the working copy."""
        self.audience, self.notebook, self.plan = audience, notebook, plan or Plan()
        self.store = FolderStore() if self.is_live else Store(self.plan.documents)
        self.page = _page_name(notebook or Path("notebook"))
        self.benches: dict[type[Rules], WorkingRules] = {}
        self.ticks: list[Callable[[], None]] = []
        self.shown: dict[str, tuple[str, list[Any]]] = {}
        """By cell: its latest run, and what that run showed."""
        self._callers: defaultdict[str, list[tuple[str, str]]] = defaultdict(list)

    @property
    def is_live(self) -> bool:
        return self.audience in ("lab", "app")

    def bench(self, rules_type: type[Rules]) -> WorkingRules:
        with SCREEN:
            if rules_type not in self.benches:
                self.benches[rules_type] = WorkingRules(rules_type, self.store)
            bench = self.benches[rules_type]
            bench.sync()
        if bench.problem and self.audience == "handout":
            raise InputError(bench.problem.partition(" Until it is mended")[0])
        return bench

    def capped(self, question: Question, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with no more games than the plan allows, and then no training of a player either."""
        params, quick = question.params_type.model_fields, dict[str, Any]()
        if self.plan.games and question.simulated:
            quick["games"] = min(settings.get("games", params["games"].default), self.plan.games)
        if self.plan.games and "learn" in params:
            quick["learn"] = False
        return {**settings, **quick}

    # What was chosen in each exhibit

    def claim(self, call: str) -> str:
        """A key for the choices of the exhibit that this call makes. Like calls are numbered, in order."""
        callers, (cell, run) = self._callers[call], running_cell()
        number = next((n for n, (c, r) in enumerate(callers) if cell and c == cell and r != run), len(callers))
        callers[number : number + 1] = [(cell, run)]
        return f"{call} {number + 1}"

    def choices(self) -> Document:
        with suppress(InputError):
            return self.store.read(self.page)
        return {}

    def keep(self, key: str, choices: Document) -> None:
        with self.store.locked():
            self.store.write(self.page, self.choices() | {key: choices})

    # Following other pages

    def watch(self, tick: Callable[[], None]) -> None:
        """Call `tick` a few times a second, each time after taking up any change of the rules."""
        self.ticks.append(tick)
        if not self._watcher:
            self._watcher = Thread(target=self._watch, daemon=True)
            self._watcher.start()

    def _watch(self) -> None:
        while True:
            sleep(TICK_SECONDS)
            behind = [bench.sync for bench in list(self.benches.values()) if self.ticks and bench.is_behind()]
            for step in [*behind, *self.ticks]:
                with SCREEN, suppress(Exception):  # one exhibit's fault must not stop the others from following
                    step()


def running_cell() -> tuple[str, str]:
    """The ids of the cell and of this run of it, where the front end gives them."""
    from IPython.core.getipython import get_ipython

    kernel = getattr(get_ipython(), "kernel", None)
    request = kernel.get_parent() if kernel else {}
    return request.get("metadata", {}).get("cellId", ""), request.get("header", {}).get("msg_id", "")


def _page_name(notebook: Path) -> str:
    """It stays the same when the whole working copy moves."""
    place = str(notebook.resolve()).removeprefix(str(home()) + os.sep)
    return f"page-{notebook.stem[:60]}-{sha256(os.fsencode(place)).hexdigest()[:6]}"


session = Session()
