"""A game's working rules and baseline, with the history that Undo and Redo step through.

The store holds the rules as changes to single rules, over the game's starting rules. So an edit of `deck.csv` still
counts, and two pages that each change a rule lose neither change.
"""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from time import time
from typing import Any, Self

from pydantic import BaseModel

from designlab.errors import InputError
from designlab.files.places import workbook_folder
from designlab.files.rules_file import assumed_in
from designlab.model import Rules
from designlab.session.store import Damaged, Document, Documents, Page, Unavailable
from designlab.versions import STARTING
from designlab.words import listing

MOST_STEPS = 200
DRAG_SECONDS = 1.0
"""Changes to one number that come closer together than this are one step to undo."""


class PanelChange(BaseModel):
    """A change of one panel's own settings. `page` names its notebook's document, and `key` its place in that."""

    page: str
    key: str
    before: Document
    after: Document


class Step(BaseModel):
    """One thing that the designer did, and how the rules stood afterwards."""

    label: str
    changes: Document
    """Every rule that then differed from the starting rules."""
    assumed: str | None = None
    """What was assumed in reading the file that was loaded last, if one was."""
    time: float = 0
    panel: PanelChange | None = None


class History(BaseModel, extra="forbid"):
    """A game's document in the store."""

    done: list[Step] = []
    undone: list[Step] = []
    baseline: Document | None = None

    @property
    def latest(self) -> Step:
        """The last step that was done, or an empty one."""
        return self.done[-1] if self.done else Step(label="", changes={})


class WorkingRules:
    """One kernel's view of a game's working rules. `on_change` is called with it whenever they may have changed."""

    rules: Rules
    baseline: Rules | None
    start: Rules
    """What Reset goes back to."""
    problem: str
    """Why `rules` are not the designer's own: a file that they come from cannot be used. Usually empty."""

    def __init__(
        self, rules_type: type[Rules], store: Documents, on_change: Callable[[Any], None] = lambda _: None
    ) -> None:
        self.rules_type, self._store, self._on_change = rules_type, store, on_change
        ours = rules_type.__module__.startswith("designlab.")  # a designer's own class may well inherit its `game`
        self._name = self._shared_name = rules_type.game if ours else f"{rules_type.game}-{rules_type.__name__}"
        self.given: Rules | None = None
        """The rules that this notebook starts from instead, after `use_rules`."""
        self.refused: dict[str, Any] = {}
        """Values that are impossible so far. They stay on show, and hold once another change allows them."""
        self.refusal = ""
        self.history, self._unread = History(), ""
        self._files: object = None
        self._is_changing = False
        self.sync()

    # Reading

    def sync(self) -> None:
        """Take up what another page, or a spreadsheet, has changed."""
        if self._read() and not self._is_changing:
            self._on_change(self)

    @property
    def assumed(self) -> str:
        """What was assumed in reading the file that was loaded last, or else the starting rules."""
        return self._assumed if self.history.latest.assumed is None else self.history.latest.assumed

    @property
    def warning(self) -> str:
        """The `problem`, if there is one, with what is on show meanwhile."""
        stand_in = "the standard game stands in" if self._broken else "the starting rules stand in"
        return self.problem and f"{self.problem} Until it is mended, {stand_in}."

    def accepted_rules(self) -> Rules:
        """The rules, to be saved or sent. Refused while the screen shows a value that they cannot take."""
        if self.refusal:
            raise InputError(f"Mend or undo the refused value first. {self.refusal}")
        return self.rules

    def checked(self) -> Self:
        """This object, unless other rules are standing in for the designer's: then the `problem` is raised."""
        if self.problem:
            raise InputError(self.problem)
        return self

    def _read(self) -> bool:
        """Read the store and the starting rules again, and say whether either has changed."""
        files = self.given, file_stamps(self.rules_type.game)
        try:
            history, unread = self._store.read(self._name, History), ""
        except Damaged as error:
            history, unread = History(), str(error)
        except Unavailable as error:  # what was read last still holds, and the next look may well succeed
            if self._is_changing:
                raise
            history, unread = self.history, self._unread if self._files else str(error)
        if (files, history, unread) == (self._files, self.history, self._unread):
            return False
        if files != self._files:
            self._read_start()
        self._files, self.history, self._unread = files, history, unread
        self._apply_history()
        return True

    def _read_start(self) -> None:
        path, self._broken, self._assumed = workbook_folder("data", self.rules_type.game) / STARTING, "", ""
        self.start = self.given or self.rules_type()
        try:
            if path.is_file() and not self.given:
                self.start, self._assumed = self.rules_type.load(path), " ".join(assumed_in(path, self.rules_type))
        except InputError as error:
            self._broken = str(error)

    def _apply_history(self) -> None:
        changes, baseline = self.history.latest.changes, self.history.baseline
        self.rules, self.baseline = self.start, None
        needs_start = not changes.keys() >= self.rules_type.model_fields.keys()
        self.problem = self._unread or (self._broken if needs_start else "")
        with suppress(InputError):  # a baseline that no longer fits must not cost the rules
            self.baseline = None if baseline is None else self._over_start(baseline)
        try:
            self.rules = self._over_start(changes)
        except InputError as error:
            self.problem = f"Your changes do not fit the starting rules. {error}"

    def _over_start(self, changes: Document) -> Rules:
        """The starting rules with these changes. `with_changes` would not do: it may adjust other rules to suit."""
        return type(self.start)(**{name: changes.get(name, value) for name, value in self.start})

    # Changing

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Within this the rules are the latest, and no other page can change them. Views are told at the end."""
        if self._is_changing:
            yield
            return
        self._is_changing = True
        try:
            with self._store.locked():
                self._read()
                yield
        finally:
            self._is_changing = False
            self._read()
            self._on_change(self)

    def change(
        self, changes: Mapping[str, Any], label: str = "", panel: PanelChange | None = None, *, is_drag: bool = False
    ) -> None:
        """Add to the rules in force, as one step to undo. What they cannot take is kept as `refused`.

        `panel` is a change of a panel's own settings that belongs to the same step. With `is_drag`, the step takes
        the place of a like one made just before. With no `label`, both are worked out from the rules that change.
        """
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
            moved, latest = _differing(rules, self.rules), self.history.latest
            if not label:
                fields = [self.rules_type.fields()[name] for name in moved]
                label, is_drag = f"Changed {listing(f.label for f in fields)}", all(f.is_number for f in fields)
            self._add(Step(label=label, changes=latest.changes | moved, assumed=latest.assumed, panel=panel), is_drag)

    def replace(self, rules: Rules | None, label: str, assumed: str | None = None) -> None:
        """Put these rules in force, or the starting rules if they are None. `assumed` is said with every answer."""
        with self.changing():
            self.refused, self.refusal = {}, ""
            changes = _differing(rules or self.start, None if rules and self._broken else self.start)
            self._add(Step(label=label, changes=changes, assumed=assumed))

    def add_tweak(self, version: Rules, label: str) -> None:
        """Add what this version changes in the standard game and in the starting rules. All else is kept."""
        with self.changing():
            tweaked = self.rules.with_tweak(version, self.rules_type(), self.start)
            self.change(_differing(tweaked, self.rules), label)

    def load(self, path: Path, label: str) -> None:
        """Take up a file. A rules file replaces all the rules, and a sheet only its own part of them."""
        with self.changing():
            is_sheet = path.suffix.lower() != ".toml"
            rules = self.rules.with_changes(**{self.rules.sheet: path}) if is_sheet else self.rules_type.load(path)
            self.replace(rules, label, " ".join(assumed_in(path, self.rules_type)))

    def undo(self) -> None:
        """Take back a refused value, or else the last step."""
        with self.changing():
            was_refused, self.refused, self.refusal = bool(self.refused), {}, ""
            if self.history.done and not was_refused:
                *done, step = self.history.done
                self._set_panel(step, undoing=True)
                self._write(done=done, undone=[*self.history.undone, step])

    def redo(self) -> None:
        """Do again the step that was undone last."""
        with self.changing():
            self.refused, self.refusal = {}, ""
            if self.history.undone:
                *undone, step = self.history.undone
                self._set_panel(step)
                self._write(done=[*self.history.done, step], undone=undone)

    def pin(self, baseline: Rules | None) -> None:
        """Make these rules the baseline that every answer is shown beside; None unpins it."""
        with self.changing():
            self._write(baseline=baseline and baseline.model_dump(mode="json"))

    def start_from(self, rules: Rules, page: str) -> None:
        """Leave the workbook's rules alone, and switch to a history that belongs to this page and these rules."""
        self.given, self._name = rules, f"{page}-{self._shared_name}-{rules.fingerprint[:10]}"
        self.refused, self.refusal, self.history, self._files = {}, "", History(), None
        self.sync()

    def _add(self, step: Step, is_drag: bool = False) -> None:
        done, latest, step.time = self.history.done, self.history.latest, time()
        if (step.changes, step.assumed) == (latest.changes, latest.assumed) and not step.panel:
            return
        if is_drag and step.time - latest.time < DRAG_SECONDS and _subject(step) == _subject(latest):
            done = done[:-1]
            if step.panel and latest.panel:
                step.panel.before = latest.panel.before
        self._set_panel(step)
        self._write(done=[*done, step][-MOST_STEPS:], undone=[])

    def _set_panel(self, step: Step, *, undoing: bool = False) -> None:
        """Store the settings that this step gave its panel, if it has one, or those from before it."""
        if panel := step.panel:
            choices = self._store.recall(panel.page, Page).get(panel.key, {})
            own = panel.before if undoing else panel.after
            self._store.update(panel.page, {panel.key: choices | {"own": own}}, Page)

    def _write(self, **parts: Any) -> None:
        self._store.update(self._name, parts, History)
        self._read()


def file_stamps(folder: str) -> set[tuple[str, int, int]]:
    """The name, time and size of each file in this folder of `data/`, to tell when one has changed."""
    with suppress(OSError), os.scandir(workbook_folder("data", folder)) as files:
        return {(f.name, f.stat().st_mtime_ns, f.stat().st_size) for f in files if f.name[0] not in ".~"}
    return set()


def _subject(step: Step) -> object:
    """What a step changed. It stays the same through a drag of one slider."""
    return step.label, step.panel and (step.panel.page, step.panel.key)


def _differing(rules: Rules, other: Rules | None) -> Document:
    """The rules that are not as in `other`, as JSON; with None, all of them."""
    return rules.model_dump(
        mode="json", include={name for name, value in rules if not other or value != dict(other)[name]}
    )
