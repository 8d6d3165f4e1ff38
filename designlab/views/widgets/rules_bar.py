"""The bar over a game's first panel: how the rules stand, their history, their versions, and the editor."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from designlab.errors import InputError
from designlab.files.places import home
from designlab.session.served import ServedKit, served_links, stop_serving
from designlab.session.working_rules import WorkingRules
from designlab.versions import saved_versions, version_path
from designlab.views.widgets.rules_editor import RulesEditor


class RulesBar(RulesEditor):
    """A game's rules in one line, with Undo, the baseline and the saved versions. The editor folds out of it."""

    template = "bar.html"
    name = ""
    """What is typed as the name of a version."""
    news = ""
    clash = ""
    """The file that a save would replace, if it holds other rules."""

    @property
    def versions(self) -> dict[str, Path]:
        return saved_versions(self.rules_type)

    def act(self, action: str = "", *values: Any) -> None:
        self.news = self.clash = ""
        super().act(action, *values)

    def watched(self) -> dict[str, ServedKit]:
        return served_links(self.session.store)

    def on_stop_serving(self) -> None:
        stop_serving(self.session.store)

    def on_open(self, section: str) -> None:
        self.opened = () if section in self.opened else (section,)

    def on_undo(self) -> None:
        """Take back a panel's refused value, which is newer than any step, or else the last step."""
        if not any(view.take_back_refused() for view in self.session.views if view.working is self.working):
            self.working.undo()

    def on_redo(self) -> None:
        self.working.redo()

    def on_reset(self) -> None:
        self.working.replace(None, "Reset to the starting rules")

    def on_pin(self) -> None:
        self.working.pin(None if self.working.baseline else self.working.accepted_rules())

    def on_load(self, name: str) -> None:
        self.working.load(self.versions[name], f"“{name}” replaced all the rules.")

    def on_tweak(self, name: str) -> None:
        self.working.add_tweak(self.rules_type.load(self.versions[name]), f"Added “{name}”")

    def on_use_everywhere(self) -> None:
        everyones = WorkingRules(self.rules_type, self.session.store)
        everyones.replace(self.working.accepted_rules(), "Took up one notebook's own rules", self.working.assumed)
        self.news = "Every other notebook has these rules too. Undo on its bar takes them back."

    def on_name(self, name: str) -> None:
        self.name = name.strip()

    def on_save(self, overwrite: str = "") -> None:
        """Save the rules as a version. Replacing one takes another button, so that a double click cannot do it."""
        rules, path = self.working.accepted_rules(), version_path(self.rules_type, self.name)
        if overwrite or not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            rules.save(path, overwrite=bool(overwrite), name=self.name)
            self.working.sync()
        with suppress(InputError):
            if self.rules_type.load(path) == rules:
                self.news = f"Saved as {path.relative_to(home()).as_posix()}. Every page has it among its versions."
        self.clash = "" if self.news else path.name
