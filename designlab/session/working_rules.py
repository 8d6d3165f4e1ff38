"""A game's working rules and baseline, with their history.

The store holds them as changes to single rules, over the game's starting rules. So an edit of `deck.csv` still
counts, and two pages that each change a rule lose neither change.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from time import time
from typing import Any, Self

from designlab.errors import InputError
from designlab.files.places import workbook_folder
from designlab.files.rules_file import assumed_in
from designlab.model import Rules
from designlab.session.store import Document, Documents
from designlab.versions import STARTING, starting_rules
from designlab.words import listing

MOST_STEPS = 100
DRAG_SECONDS = 1.0
"""Changes to one rule that come closer together than this are one step to undo."""
STAND_IN = " Until it is mended, the standard game stands in."


class WorkingRules:
    rules: Rules
    baseline: Rules | None
    start: Rules
    """What Reset goes back to."""
    problem: str
    """Why a file that the rules come from is being done without."""

    def __init__(
        self, rules_type: type[Rules], store: Documents, changed: Callable[[Any], None] = lambda _: None
    ) -> None:
        self.rules_type, self._store, self._changed = rules_type, store, changed
        ours = rules_type.__module__.startswith("designlab.")  # a designer's own class may well inherit its `game`
        self._name = self._shared_name = rules_type.game if ours else f"{rules_type.game}-{rules_type.__name__}"
        self.given: Rules | None = None
        self.refused: dict[str, Any] = {}
        """Values that are impossible so far. They stay on show, and hold once another change allows them."""
        self.refusal = ""
        self._seen: tuple[object, Document, str] = (None, {}, "")
        self.sync()

    # Reading

    def sync(self, *, announce: bool = False) -> None:
        """Take up what another page, or a spreadsheet, has changed."""
        files, document, unread = (self.given, file_stamps(self.rules_type.game)), {}, ""
        try:
            document = self._store.read(self._name)
        except InputError as error:
            unread = str(error)
        if files != self._seen[0]:
            self._read_start()
        if announce or (files, document, unread) != self._seen:
            self._seen = files, document, unread
            self._take(document, unread)
            self._changed(self)

    def _read_start(self) -> None:
        path, self._broken, self._assumed = workbook_folder("data", self.rules_type.game) / STARTING, "", ""
        try:
            self.start = self.given or starting_rules(self.rules_type)
            if path.is_file() and not self.given:
                self._assumed = " ".join(assumed_in(path, self.rules_type))
        except InputError as error:
            self.start, self._broken = self.rules_type(), f"{error}{STAND_IN}"

    def _take(self, document: Document, unread: str) -> None:
        self._document: Document = {"done": [], "undone": [], "baseline": None} | document
        self._now: Document = {"changes": {}, "assumed": None} | [{}, *self._document["done"]][-1]
        self.rules, self.baseline = self.start, None
        whole = self._now["changes"].keys() >= self.rules_type.model_fields.keys()
        self.problem = unread or ("" if whole else self._broken)
        try:
            if (baseline := self._document["baseline"]) is not None:
                self.baseline = self._over_start(baseline)
            self.rules = self._over_start(self._now["changes"])
        except InputError as error:
            self.problem = f"Your changes do not fit the starting rules, so they are left out. {error}"

    def _over_start(self, changes: Document) -> Rules:
        return self.start.with_changes(**{n: v for n, v in changes.items() if n in self.rules_type.model_fields})

    @property
    def assumed(self) -> str:
        """What was assumed in reading the file that was loaded last, or else the starting rules."""
        return self._assumed if self._now["assumed"] is None else str(self._now["assumed"])

    def last(self, pile: str) -> str:
        """The latest step that was "done", or "undone", in words."""
        return str(self._document[pile][-1]["label"]) if self._document[pile] else ""

    def accepted_rules(self) -> Rules:
        """The rules, to be saved or sent. While the screen shows a refused value, there are none."""
        if self.refusal:
            raise InputError(f"Mend or undo the refused value first. {self.refusal}")
        return self.rules

    def checked(self) -> Self:
        """For what is handed to others, where no game may stand in for the designer's."""
        if self.problem:
            raise InputError(self.problem.removesuffix(STAND_IN))
        return self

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
            fields = [self.rules_type.fields()[name] for name in moved]
            slid = not label and all(field.is_number for field in fields)
            label = label or f"Changed {listing(field.label for field in fields)}"
            self._step(label, self._now["changes"] | moved, self._now["assumed"], merge=slid)

    def replace(self, rules: Rules | None, label: str, assumed: str | None = None) -> None:
        """With no rules, go back to the starting ones."""
        with self.changing():
            self.refused, self.refusal = {}, ""
            whole = rules and self._broken
            self._step(label, _differing(rules or self.start, None if whole else self.start), assumed)

    def load(self, path: Path, label: str) -> None:
        """A rules file replaces all the rules, and a sheet only its own part of them."""
        with self.changing():
            is_sheet = path.suffix.lower() != ".toml"
            rules = self.rules.with_changes(**{self.rules.sheet: path}) if is_sheet else self.rules_type.load(path)
            self.replace(rules, label, " ".join(assumed_in(path, self.rules_type)))

    def undo(self) -> None:
        """Take back a refused value, or else the last step."""
        self._shift("done", "undone", 0 if self.refused else 1)

    def redo(self) -> None:
        self._shift("undone", "done", 1)

    def pin(self, baseline: Rules | None) -> None:
        self._write(baseline=baseline and baseline.model_dump(mode="json"))

    def start_from(self, rules: Rules, page: str) -> None:
        """Leave the workbook's rules alone, for a history that belongs to this page and these rules."""
        digest = sha256(rules.model_dump_json().encode()).hexdigest()[:10]
        self.given, self._name = rules, f"{page}-{self._shared_name}-{digest}"
        self.refused, self.refusal = {}, ""
        self.sync()

    def _step(self, label: str, changes: Document, assumed: str | None, *, merge: bool = False) -> None:
        if (changes, assumed) == (self._now["changes"], self._now["assumed"]):
            return self.sync(announce=True)
        done, step = self._document["done"], {"label": label, "changes": changes, "assumed": assumed, "time": time()}
        if merge and label == self.last("done") and time() - self._now["time"] < DRAG_SECONDS:
            done = done[:-1]
        return self._write(done=[*done, step][-MOST_STEPS:], undone=[])

    def _shift(self, source: str, target: str, steps: int) -> None:
        with self.changing():
            self.refused, self.refusal = {}, ""
            cut = max(0, len(self._document[source]) - steps)
            stay, moved = self._document[source][:cut], self._document[source][cut:]
            self._write(**{source: stay, target: [*self._document[target], *moved]})

    def _write(self, **parts: Any) -> None:
        self._store.update(self._name, parts)
        self.sync(announce=True)


def file_stamps(folder: str) -> set[tuple[str, int, int]]:
    """Changes whenever a file in this folder of `data/` does."""
    with suppress(OSError), os.scandir(workbook_folder("data", folder)) as files:
        return {(f.name, f.stat().st_mtime_ns, f.stat().st_size) for f in files if f.name[0] not in ".~"}
    return set()


def _differing(rules: Rules, other: Rules | None) -> Document:
    return rules.model_dump(mode="json", include={name for name, value in rules if value != getattr(other, name, None)})
