"""The bar over a game's first panel: how the rules stand, their history, their versions, and a way to edit them."""

from typing import Any

from designlab.errors import InputError
from designlab.files.places import home
from designlab.files.rules_file import assumed_in
from designlab.versions import saved_versions, version_path
from designlab.views.markup import render
from designlab.views.session import session
from designlab.views.widgets import parts
from designlab.views.widgets.rules_editor import RulesEditor
from designlab.views.widgets.surface import Surface
from designlab.views.working_rules import WorkingRules


class RulesBar:
    def __init__(self, bench: WorkingRules) -> None:
        self.bench, self.rules_type = bench, bench.rules_type
        self.editor: RulesEditor | None = None
        self._open = self._name = ""
        actions: dict[str, Any] = {
            "undo": bench.undo,
            "redo": bench.redo,
            "reset": bench.reset,
            "pin": lambda: bench.pin(bench.settled() if bench.baseline is None else None),
            "players": lambda count: bench.change({"players": int(count)}),
            "tweak": self._tweak,
            "load": self._load,
            "open": self._toggle,
            "name": lambda name: setattr(self, "_name", name.strip()),
            "save": self._save,
            "retry": lambda: self._save(overwrite=True),
            "spread": self._spread,
        }
        self.surface = Surface("", actions)
        self.widget = parts.box([self.surface], "dl-root", "dl-rules-bar")
        self._follower = self.surface.guard(self.refresh)
        bench.listeners.append(self._follower)
        session.watch(self.surface.beat)
        self.refresh()

    def close(self) -> None:
        self.bench.listeners.remove(self._follower)
        session.ticks.remove(self.surface.beat)

    def refresh(self, note: str = "") -> None:
        bench, fields = self.bench, self.rules_type.fields()
        self.surface.status = {}
        self.surface.html = render(
            "bar.html",
            bench=bench,
            changes=bench.rules.differences(self.rules_type()),
            against=bench.baseline and bench.rules.differences(bench.baseline),
            players=fields.get("players"),
            versions=list(saved_versions(self.rules_type)),
            sections={"rules": "Rules"} | {f.name: f.label for f in fields.values() if f.kind == "rows"},
            open=self._open,
            note=note,
        )
        if self.editor:
            self.editor.refresh([self._open])

    def _toggle(self, section: str) -> None:
        self._open = "" if section == self._open else section
        if not self.editor and self._open != "save":
            self.editor = RulesEditor(self.bench, Surface("", {}))
            self.widget.children += (self.editor.widget,)
        self.refresh()

    def _load(self, name: str) -> None:
        path = saved_versions(self.rules_type)[name]
        rules, assumed = self.rules_type.load(path), assumed_in(path, self.rules_type)
        self.bench.replace(rules, " ".join([f"“{name}” replaced all the rules.", *assumed]))

    def _tweak(self, name: str) -> None:
        """Add what the version changes in the standard game."""
        usual, version = dict(self.rules_type()), self.rules_type.load(saved_versions(self.rules_type)[name])
        self.bench.change({n: value for n, value in version if value != usual[n]}, f"Added “{name}”")

    def _spread(self) -> None:
        WorkingRules(self.rules_type, session.store).replace(self.bench.settled(), "Took up one notebook's own rules")
        self.refresh("Every other notebook has these rules too. Undo on its bar takes them back.")

    def _save(self, *, overwrite: bool = False) -> None:
        """Replacing takes another button, so that a double click cannot do it."""
        rules, path = self.bench.settled(), version_path(self.rules_type, self._name)
        if overwrite or not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            rules.save(path, overwrite=overwrite, name=self._name)
        elif not self._holds(path):
            self.surface.status = {"problem": f"{path.name} exists already.", "retry": "Replace it, but keep comments"}
            return
        self.bench.sync()
        self.refresh(f"Saved as {path.relative_to(home()).as_posix()}. Every page has it among its versions.")

    def _holds(self, path: Any) -> bool:
        try:
            return self.rules_type.load(path) == self.bench.rules
        except InputError:
            return False
