"""The one custom widget. It shows HTML and a chart, reports clicks and entries, and hands files to the browser."""

from collections.abc import Callable, Mapping
from time import monotonic
from typing import Any
from uuid import uuid4

import anywidget
import traitlets

from designlab.errors import InputError
from designlab.files.sheets import Ambiguous
from designlab.views.markup import chart_library, static
from designlab.views.session import SCREEN

BEAT_SECONDS = 2


class Surface(anywidget.AnyWidget):
    """An element with `data-action=A` calls `actions[A]`, with any `data-value` and whatever was entered."""

    _esm = static("answer.js", "surface.js")
    _css = static("answer.css", "panel.css", "scene.css")

    html = traitlets.Unicode().tag(sync=True)
    content = traitlets.Dict().tag(sync=True)
    status = traitlets.Dict().tag(sync=True)
    kernel = traitlets.Unicode(uuid4().hex).tag(sync=True)
    """Its frame is shown as dead when no surface of this kernel has a `beat` or any other news."""

    def __init__(self, html: str, actions: Mapping[str, Callable[..., None]]) -> None:
        super().__init__(html=str(html))
        self.actions, self._beaten = dict(actions), 0.0
        self.on_msg(lambda _widget, message, _buffers: self.act(message["action"], *message.get("values", ())))

    @property
    def is_outdated(self) -> bool:
        """Whether what it shows is for earlier settings than those on screen."""
        return bool(self.status.get("problem") or self.status.get("stale"))

    def act(self, action: str, *values: Any) -> None:
        if action == "library":
            self.send({}, [chart_library().encode()])
        else:
            self.guard(self.actions[action])(*values)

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

    def guard(self, handler: Callable[..., None]) -> Callable[..., None]:
        """Jupyter hides an exception in a handler, so show it here."""

        def guarded(*arguments: Any) -> None:
            with SCREEN:
                try:
                    handler(*arguments)
                except Exception as error:
                    self.complain(error)

        return guarded
