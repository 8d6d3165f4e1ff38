"""The base of all that is on screen while a notebook has a kernel."""

from abc import ABC, abstractmethod
from typing import Any

from designlab.session.notebook import VIEW_LOCK, Session, running_cell
from designlab.session.working_rules import WorkingRules
from designlab.views.markup import render
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.worker import Worker


class LiveView(ABC):
    """The action "undo" calls `on_undo`. After each action, and each change of its rules, it is drawn afresh."""

    working: WorkingRules = None  # type: ignore[assignment]
    """The rules that it follows, if it has any."""

    def __init__(self, session: Session) -> None:
        self.session = session

    def open(self) -> Surface:
        """Make its widget, as part of the cell that is running."""
        with VIEW_LOCK:
            if not hasattr(self, "surface"):
                self.surface = Surface(self.act)
                self.worker = Worker(self.surface)
            if self not in self.session.views:
                self.session.views.append(self)
                self.act()
            self.cell, self.run = running_cell()
        return self.surface

    def close(self) -> None:
        """Stop following the rules, because the cell has run again."""
        self.worker.cancel()
        self.session.views.remove(self)

    def act(self, action: str = "", *values: Any) -> None:
        with VIEW_LOCK:
            try:
                if action == "cancel":
                    return self.worker.cancel("Cancelled.", "Try again")
                if action == "give_way":
                    return self.worker.give_way()
                if action:
                    getattr(self, f"on_{action}")(*values)
                return self.refresh()
            except Exception as error:  # Jupyter would hide it
                return self.surface.complain(error)

    @abstractmethod
    def refresh(self) -> None:
        """Draw it, and start any work that it now needs."""

    def draw(self, template: str, **values: Any) -> None:
        self.surface.html = render(template, view=self, **values)

    def tick(self) -> None:
        """Called a few times a second."""
        self.surface.beat()
