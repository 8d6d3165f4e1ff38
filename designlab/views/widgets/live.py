"""The base of every widget that the workbook shows. Python draws HTML, and the browser reports what is done to it."""

from collections.abc import Sequence
from time import monotonic
from typing import Any
from uuid import uuid4

import anywidget
import traitlets

from designlab.errors import InputError
from designlab.files.sheets import Ambiguous
from designlab.session.notebook import VIEW_LOCK, Session, running_cell
from designlab.session.working_rules import WorkingRules
from designlab.views.markup import chart_library, render, static
from designlab.views.widgets.worker import Worker

HEARTBEAT_SECONDS = 2


class LiveView(anywidget.AnyWidget):
    """A widget that is drawn from a template, and drawn afresh after each action and each change of its rules.

    Using an element with `data-action="undo"` calls the method `on_undo`, with any `data-value` and then whatever was
    entered. A view does no work, and sends nothing to the browser, until it is displayed, put in a box or asked for
    its answer.
    """

    _esm = static("answer.js", "live.js")
    _css = static("answer.css", "panel.css", "scene.css")

    html = traitlets.Unicode().tag(sync=True)
    content = traitlets.Dict().tag(sync=True)
    """The answer on show, from `display.content`."""
    status = traitlets.Dict().tag(sync=True)
    """Any problem, and the progress of any work. `showStatus` in live.js has its keys."""
    heard = traitlets.Unicode().tag(sync=True)
    """The id of the browser's last message that has been acted on. Until then it keeps what was typed on show."""
    kernel = traitlets.Unicode(uuid4().hex).tag(sync=True)
    """Names this kernel. The browser greys out its views when none of them has sent anything for a while."""
    working: WorkingRules = None  # type: ignore[assignment]
    """The game's working rules, which every page shares and this view follows. None if it follows no rules."""
    seen: Any = None
    """What `watched` gave when it was last refreshed."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.worker = session, Worker(self)
        self.workers = [self.worker]
        self.cell_run = running_cell()
        """The run of a cell that made it or showed it last."""
        self._last_heartbeat = 0.0
        self.on_msg(self._receive)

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
                    self.seen = self.watched()
                    self.refresh()
            except Exception as error:  # Jupyter would hide it
                self.complain(error)

    def catch_up(self) -> None:
        """Called before each action, to take up whatever has been stored for this view from elsewhere."""

    def watched(self) -> object:
        """The state of whatever it follows beside the rules, such as files. It is refreshed when this changes."""
        return None

    def refresh(self) -> None:
        """Draw it, and start any work that it now needs."""
        raise NotImplementedError

    def take_back_refused(self) -> bool:
        """If one of its own controls holds an invalid value, restore the last valid one and return True."""
        return False

    def draw(self, template: str, **values: Any) -> None:
        """Show this template, which gets the view itself as `view`."""
        self.html = render(template, view=self, **values)

    def tick(self) -> None:
        """Called a few times a second while it is connected. It also tells the browser that the kernel is alive."""
        if monotonic() - self._last_heartbeat > HEARTBEAT_SECONDS:
            self._last_heartbeat = monotonic()
            self.send({"beat": True})
        if self.watched() != self.seen:
            self.act()

    def _receive(self, _widget: Any, message: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        if message["action"] == "library":
            self.send({}, [chart_library().encode()])
            return
        files = [dict(zip(message["files"], map(bytes, buffers), strict=True))] if message["files"] else []
        with VIEW_LOCK, self.hold_sync():
            self.act(message["action"], *message["values"], *files)
            self.heard = message["serial"]

    @property
    def is_outdated(self) -> bool:
        """Whether what it shows is for earlier settings than those on screen."""
        return bool(self.status.get("problem") or self.status.get("stale"))

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save this content as a file."""
        self.send({"download": name}, [content])

    def complain(self, error: Exception) -> None:
        """Show an error. If it is a file with several readings, show a button for each."""
        bug = "" if isinstance(error, InputError) else f"This went wrong unexpectedly ({type(error).__name__}): "
        self.status = {"problem": f"{bug}{error}"}
        if isinstance(error, Ambiguous):  # each way to read the file gets a button, whose action is "pick"
            self.status = {"problem": error.problem, "picks": dict(error.candidates)}
