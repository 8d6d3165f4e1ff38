"""Small pieces that every widget is laid out with."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup


def box(children: Sequence[Any], *classes: str) -> Any:
    widget = widgets.Box(list(children))
    for name in classes:
        widget.add_class(name)
    return widget


def reveal(widget: Any, shown: bool) -> None:
    widget.layout.display = None if shown else "none"


def bar(*children: Any) -> Any:
    return box(children, "dl-bar")


def frame(title: str, beside: Sequence[Any], *children: Any) -> Any:
    heading = widgets.HTML(Markup('<p class="dl-title">{}</p>').format(title)).add_class("dl-grow")
    return box([bar(heading, *beside), *children], "dl-root", "dl-frame")


def button(label: str, click: Callable[[], None], tooltip: str = "", *, primary: bool = False) -> Any:
    widget = widgets.Button(description=label, tooltip=tooltip, button_style="primary" if primary else "")
    widget.on_click(lambda _: click())
    return widget


def on_value(widget: Any, handler: Callable[[Any], None]) -> Any:
    widget.observe(lambda change: handler(change["new"]), "value")
    return widget


def menu(prompt: str, names: Sequence[str], choose: Callable[[str], None]) -> Any:
    """A dropdown of things to do, which goes back to its prompt."""
    widget = widgets.Dropdown(options=[prompt, *names], tooltip=prompt)

    def chosen(name: str) -> None:
        if widget.index:
            widget.index = 0
            choose(name)

    return on_value(widget, chosen)


def upload(label: str, accept: str, receive: Callable[[str, bytes], None]) -> Any:
    widget = widgets.FileUpload(description=label, accept=accept)

    def arrived(files: Sequence[Any]) -> None:
        for file in files:
            receive(Path(file["name"]).name, bytes(file["content"]))
        widget.value = ()

    return on_value(widget, arrived)
