"""A game's working rules and baseline, with their history.

The store holds them as changes to single rules, over the game's starting rules. So an edit of `deck.csv` still
counts, and two pages that each change a rule lose neither change.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from time import time
from typing import Any

from designlab.errors import InputError
from designlab.files.places import workbook_folder
from designlab.files.rules_file import assumed_in
from designlab.model import Rules
from designlab.versions import STARTING, starting_rules
from designlab.views.store import Document, Store
from designlab.words import listing

MOST_STEPS = 100
DRAG_SECONDS = 1.0
"""Changes to one rule that come closer together than this are one step to undo."""


def document_name(rules_type: type[Rules]) -> str:
    """A designer's own class may well inherit its `game`."""
    ours = rules_type.__module__.startswith("designlab.")
    return rules_type.game if ours else f"{rules_type.game}-{rules_type.__name__}"


def plain(rules: Rules) -> Document:
    return rules.model_dump(mode="json")


class WorkingRules:
    rules: Rules
    baseline: Rules | None
    start: Rules
    """What Reset goes back to."""
    problem: str
    """Why a file that the rules come from is being done without."""
    assumed: str
    """What was assumed in reading those files."""

    def __init__(self, rules_type: type[Rules], store: Store) -> None:
        self.rules_type, self.name, self._store = rules_type, document_name(rules_type), store
        self.given: Rules | None = None
        self.refused: dict[str, Any] = {}
        """Values that are impossible so far. They stay on show, and hold once another change allows them."""
        self.refusal = ""
        self.listeners: list[Callable[[], None]] = []
        self._seen: tuple[object, Document, str] = (None, {}, "")
        self.sync()

    # Reading

    def _sources(self) -> tuple[object, Document, str]:
        """(what the starting rules come from, the stored document, why it cannot be read)"""
        files = (self.given, file_stamps(self.rules_type.game))
        try:
            return files, self._store.read(self.name), ""
        except InputError as error:
            return files, {}, str(error)

    def is_behind(self) -> bool:
        return self._sources() != self._seen

    def sync(self, *, announce: bool = False) -> None:
        """Take up what another page, or a spreadsheet, has changed."""
        files, document, unread = sources = self._sources()
        if files != self._seen[0]:
            self._read_start()
        if sources != self._seen:
            self._seen, announce = sources, True
            self._take(document, unread)
        for listener in list(self.listeners) if announce else ():
            listener()

    def _read_start(self) -> None:
        path, self._broken, self.assumed = workbook_folder("data", self.rules_type.game) / STARTING, "", ""
        try:
            self.start = self.given or starting_rules(self.rules_type)
            if path.is_file() and not self.given:
                self.assumed = " ".join(assumed_in(path, self.rules_type))
        except InputError as error:
            self.start, self._broken = self.rules_type(), f"{error} Until it is mended, the standard game stands in."

    def _take(self, document: Document, unread: str) -> None:
        self._document: Document = {"done": [], "undone": [], "baseline": None} | document
        self.rules, self.baseline = self.start, None
        whole = self._changes.keys() >= self.rules_type.model_fields.keys()
        self.problem = unread or ("" if whole else self._broken)
        try:
            if (baseline := self._document["baseline"]) is not None:
                self.baseline = self._over_start(baseline)
            self.rules = self._over_start(self._changes)
        except InputError as error:
            self.problem = f"Your changes do not fit the starting rules, so they are left out. {error}"

    def _over_start(self, changes: Document) -> Rules:
        return self.start.with_changes(**{n: v for n, v in changes.items() if n in self.rules_type.model_fields})

    @property
    def _changes(self) -> Document:
        return dict(self._document["done"][-1]["changes"]) if self._document["done"] else {}

    def last(self, pile: str) -> str:
        """The latest step that was "done", or "undone", in words."""
        return str(self._document[pile][-1]["label"]) if self._document[pile] else ""

    def settled(self) -> Rules:
        """The rules, to be saved or sent. While the screen shows a refused value, there are none."""
        if self.refusal:
            raise InputError(f"Mend or undo the refused value first. {self.refusal}")
        return self.rules

    # Changing

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Within this the rules are the latest, and no other page can change them."""
        with self._store.locked():
            self.sync()
            yield

    def change(self, changes: Mapping[str, Any], label: str = "") -> None:
        """Add to the rules in force. What they cannot take is `refused`."""
        with self.changing():
            wanted = {**self.refused, **changes}
            try:
                rules = self.rules.with_changes(**wanted)
                self.refused, self.refusal = {}, ""
            except InputError as refusal:
                rules, self.refused, self.refusal = self.rules, wanted, str(refusal)
                with suppress(InputError):  # an earlier refusal does not hold up another rule
                    rules = rules.with_changes(**changes)
                    self.refused = {name: value for name, value in wanted.items() if name not in changes}
            moved = _differing(rules, self.rules)
            names = listing(self.rules_type.fields()[name].label for name in moved)
            slid = not label and all(self.rules_type.fields()[name].is_number for name in moved)
            self._step(label or f"Changed {names}", self._changes | moved, merge=slid)

    def replace(self, rules: Rules, label: str) -> None:
        with self.changing():
            self.refused, self.refusal = {}, ""
            self._step(label, plain(rules) if self._broken else _differing(rules, self.start))

    def reset(self) -> None:
        with self.changing():
            self.refused, self.refusal = {}, ""
            self._step("Reset to the starting rules", {})

    def undo(self) -> None:
        """Take back a refused value, or else the last step."""
        self._shift("done", "undone", 0 if self.refused else 1)

    def redo(self) -> None:
        self._shift("undone", "done", 1)

    def pin(self, baseline: Rules | None) -> None:
        with self.changing():
            self._write(baseline=None if baseline is None else plain(baseline))

    def start_from(self, rules: Rules, page: str) -> None:
        """Leave the workbook's rules alone, for a history that belongs to this page and these rules."""
        if not self._document.get("chosen"):
            digest = sha256(rules.model_dump_json().encode()).hexdigest()[:10]
            self.given, self.name = rules, f"{page}-{document_name(self.rules_type)}-{digest}"
            self.refused, self.refusal = {}, ""
            self.sync()

    def _step(self, label: str, changes: Document, *, merge: bool = False) -> None:
        done = self._document["done"]
        if changes == self._changes:
            return self.sync(announce=True)
        if merge and label == self.last("done") and time() - done[-1]["time"] < DRAG_SECONDS:
            done = done[:-1]
        return self._write(done=[*done, {"label": label, "changes": changes, "time": time()}][-MOST_STEPS:], undone=[])

    def _shift(self, source: str, target: str, steps: int) -> None:
        with self.changing():
            self.refused, self.refusal = {}, ""
            cut = max(0, len(self._document[source]) - steps)
            stay, moved = self._document[source][:cut], self._document[source][cut:]
            self._write(**{source: stay, target: [*self._document[target], *moved]})

    def _write(self, **parts: Any) -> None:
        self._store.write(self.name, self._document | parts)
        self.sync(announce=True)


def file_stamps(folder: str) -> set[tuple[str, int, int]]:
    """Changes whenever a file in this folder of `data/` does."""
    with suppress(OSError), os.scandir(workbook_folder("data", folder)) as files:
        return {(f.name, f.stat().st_mtime_ns, f.stat().st_size) for f in files if f.name[0] not in ".~"}
    return set()


def _differing(rules: Rules, other: Rules) -> Document:
    return {name: value for name, value in plain(rules).items() if getattr(rules, name) != getattr(other, name)}
