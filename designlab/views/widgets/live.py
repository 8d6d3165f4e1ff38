"""The base of every widget that the workbook shows."""

from typing import Any

from designlab.session.notebook import VIEW_LOCK, Session, running_cell
from designlab.session.working_rules import WorkingRules
from designlab.views.markup import render
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.worker import Worker


class LiveView(Surface):
    """A widget that is drawn from a template, and drawn afresh after each action and each change of its rules.

    The browser's action "undo" calls the method `on_undo`, and so on. A view does no work, and sends nothing to the
    browser, until it is displayed, put in a box or asked for its answer.
    """

    working: WorkingRules = None  # type: ignore[assignment]
    """The game's working rules, which every page shares and this view follows. None if it follows no rules."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.worker = session, Worker(self)
        self.workers = [self.worker]
        self.cell_run = running_cell()
        """The run of a cell that made it or showed it last."""

    def open(self) -> None:
        """Do nothing. ipywidgets would link to the browser here, as the widget is made; `model_id` does it later."""

    @property
    def model_id(self) -> str:
        """The name that the browser knows it by. Whatever shows it asks for this first."""
        if self.comm is None:
            self.prepare()
            super().open()
        return str(super().model_id)

    def prepare(self) -> None:
        """Get ready to be shown."""
        self.connect()

    @property
    def is_connected(self) -> bool:
        """Whether it is following the rules."""
        return self in self.session.views

    def connect(self) -> None:
        """Start to follow the rules, in place of whatever an earlier run of the same cell showed."""
        with VIEW_LOCK:
            if not self.is_connected:
                self.session.retire_views(self.cell_run)
                self.session.views.append(self)
                self.act()

    def disconnect(self) -> None:
        """Stop working, and stop following the rules."""
        with VIEW_LOCK:
            for worker in self.workers:
                worker.cancel()
            if self.is_connected:
                self.session.views.remove(self)

    def close(self) -> None:
        if self.comm is not None:
            self.disconnect()
        super().close()

    def wait(self) -> None:
        """Return once the work that is under way is done."""
        for worker in self.workers:
            worker.wait()

    def act(self, action: str = "", *values: Any) -> None:
        """Carry out an action, if one is given, and refresh. An error is shown in the view, not raised."""
        with VIEW_LOCK:
            try:
                if action == "cancel":
                    for worker in self.workers:
                        worker.cancel("Cancelled.", "Try again")
                elif action == "give_way":
                    for worker in self.workers:
                        worker.give_way()
                else:
                    self.catch_up()
                    if action:
                        getattr(self, f"on_{action}")(*values)
                    self.refresh()
            except Exception as error:  # Jupyter would hide it
                self.complain(error)

    def catch_up(self) -> None:
        """Called before each action, to take up whatever has been stored for this view from elsewhere."""

    def refresh(self) -> None:
        """Draw it, and start any work that it now needs."""
        raise NotImplementedError

    def take_back_refused(self) -> bool:
        """Undo a value of its own that is on show but refused, and say whether it had one."""
        return False

    def draw(self, template: str, **values: Any) -> None:
        """Show this template, which gets the view itself as `view`."""
        self.html = render(template, view=self, **values)

    def tick(self) -> None:
        """Called a few times a second while it is connected. It tells the browser that the kernel is still alive."""
        self.beat()
