"""The link to the browser. Python draws HTML, and the browser reports what is clicked, entered or uploaded."""

from collections.abc import Sequence
from time import monotonic
from typing import Any
from uuid import uuid4

import anywidget
import traitlets

from designlab.errors import InputError
from designlab.files.sheets import Ambiguous
from designlab.session.notebook import VIEW_LOCK
from designlab.views.markup import chart_library, static

BEAT_SECONDS = 2


class Surface(anywidget.AnyWidget):
    """An element with `data-action=A` calls `act(A)`, with any `data-value` and then whatever was entered."""

    _esm = static("answer.js", "surface.js")
    _css = static("answer.css", "panel.css", "scene.css")

    html = traitlets.Unicode().tag(sync=True)
    content = traitlets.Dict().tag(sync=True)
    """The answer on show, from `display.content`."""
    status = traitlets.Dict().tag(sync=True)
    """Any problem, and the progress of any work. `showStatus` in surface.js has its keys."""
    heard = traitlets.Unicode().tag(sync=True)
    """The serial number of the last message that `html` allows for."""
    kernel = traitlets.Unicode(uuid4().hex).tag(sync=True)
    """Names this kernel. The browser greys out its surfaces when none of them has sent anything for a while."""

    def __init__(self) -> None:
        super().__init__()
        self._beaten = 0.0
        self.on_msg(self._receive)

    def act(self, action: str = "", *values: Any) -> None:
        """Carry out what the designer did in the browser."""
        raise NotImplementedError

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

    def beat(self) -> None:
        """Tell the browser that the kernel is alive, if it has not been told lately."""
        if monotonic() - self._beaten > BEAT_SECONDS:
            self._beaten = monotonic()
            self.send({"beat": True})

    def download(self, name: str, content: bytes) -> None:
        """Have the browser save this content as a file."""
        self.send({"download": name}, [content])

    def complain(self, error: Exception) -> None:
        """Show an error. If it is a file with several readings, show a button for each."""
        bug = "" if isinstance(error, InputError) else f"This went wrong unexpectedly ({type(error).__name__}): "
        self.status = {"problem": f"{bug}{error}"}
        if isinstance(error, Ambiguous):  # each way to read the file gets a button, whose action is "pick"
            self.status = {"problem": error.problem, "picks": dict(error.candidates)}
