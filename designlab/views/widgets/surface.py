"""The one widget. Python draws HTML from its state, and the browser reports what is clicked, entered or dropped in."""

from collections.abc import Callable, Sequence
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
    status = traitlets.Dict().tag(sync=True)
    heard = traitlets.Unicode().tag(sync=True)
    """The serial number of the last message that `html` allows for."""
    kernel = traitlets.Unicode(uuid4().hex).tag(sync=True)
    """It is shown as dead when no surface of this kernel has a `beat` or any other news."""

    def __init__(self, act: Callable[..., None]) -> None:
        super().__init__()
        self._act, self._beaten = act, 0.0
        self.on_msg(self._receive)

    def _receive(self, _widget: Any, message: dict[str, Any], buffers: Sequence[memoryview]) -> None:
        if message["action"] == "library":
            self.send({}, [chart_library().encode()])
            return
        files = [dict(zip(message["files"], map(bytes, buffers), strict=True))] if message["files"] else []
        with VIEW_LOCK, self.hold_sync():
            self._act(message["action"], *message["values"], *files)
            self.heard = message["serial"]

    @property
    def is_outdated(self) -> bool:
        """Whether what it shows is for earlier settings than those on screen."""
        return bool(self.status.get("problem") or self.status.get("stale"))

    def beat(self) -> None:
        if monotonic() - self._beaten > BEAT_SECONDS:
            self._beaten = monotonic()
            self.send({"beat": True})

    def download(self, name: str, content: bytes) -> None:
        self.send({"download": name}, [content])

    def complain(self, error: Exception) -> None:
        bug = "" if isinstance(error, InputError) else f"This went wrong unexpectedly ({type(error).__name__}): "
        self.status = {"problem": f"{bug}{error}"}
        if isinstance(error, Ambiguous):  # each way to read the file gets a button, whose action is "pick"
            self.status = {"problem": str(error).partition(" To choose")[0], "picks": dict(error.candidates)}
