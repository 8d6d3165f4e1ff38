"""The one custom widget. It shows HTML and a chart, reports clicks, and hands files to the browser."""

from collections.abc import Callable, Mapping
from typing import Any

import anywidget
import traitlets

from designlab.errors import InputError
from designlab.views.markup import chart_library, static


class Surface(anywidget.AnyWidget):
    """A click on `<button data-action=A data-value=V>` calls `actions[A](V)`."""

    _esm = static("answer.js", "surface.js")
    _css = static("answer.css", "panel.css", "scene.css")

    html = traitlets.Unicode().tag(sync=True)
    content = traitlets.Dict().tag(sync=True)
    status = traitlets.Dict().tag(sync=True)

    def __init__(self, html: str, actions: Mapping[str, Callable[[str], None]]) -> None:
        super().__init__(html=str(html))
        self._actions = actions
        self.on_msg(lambda _widget, message, _buffers: self.act(message["action"], message.get("value", "")))

    def act(self, action: str, value: str = "") -> None:
        if action == "library":
            self.send({}, [chart_library().encode()])
        else:
            self.guard(self._actions[action])(value)

    def download(self, name: str, content: bytes) -> None:
        self.send({"download": name}, [content])

    def complain(self, error: Exception) -> None:
        bug = "" if isinstance(error, InputError) else f"This went wrong unexpectedly ({type(error).__name__}): "
        self.status = {"problem": f"{bug}{error}"}

    def guard(self, handler: Callable[..., None]) -> Callable[..., None]:
        """Jupyter hides an exception in a handler, so show it here."""

        def guarded(*arguments: Any) -> None:
            try:
                handler(*arguments)
            except Exception as error:
                self.complain(error)

        return guarded
