"""A widget for each kind of setting."""

from collections.abc import Callable, Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from designlab.files.places import home, workbook_folder, write_atomically
from designlab.model.settings import Field
from designlab.views.widgets.parts import box, on_value, upload

LONG_LABEL = 30
SHEETS = (".csv", ".tsv", ".xlsx")


class Controls:
    """The widgets of some settings. `changed(name, value)` hears of the designer's moves, not of `show`."""

    def __init__(self, changed: Callable[[str, Any], None], guard: Callable[..., Any]) -> None:
        self._changed, self._guard = changed, guard
        self._showing = False
        self.inputs: dict[str, list[Any]] = {}
        self._fields: dict[str, Field] = {}

    def grid(self, fields: Iterable[Field]) -> Any:
        return box([self._control(field) for field in fields if adjustable(field)], "dl-controls")

    def show(self, values: Mapping[str, Any]) -> None:
        self._showing = True
        try:
            for name, inputs in self.inputs.items():
                for widget in inputs if name in values else ():
                    _put(widget, self._fields[name], values[name])
        finally:
            self._showing = False

    def _control(self, field: Field) -> Any:
        inputs = self.inputs[field.name] = _inputs(field)
        self._fields[field.name] = field
        for widget in inputs:
            on_value(widget, self._guard(lambda value: self._moved(field, value)))
        if field.kind == "file":
            keep = self._guard(lambda name, content: self._moved(field, _keep(field, name, content)))
            return box([inputs[0].add_class("dl-control"), upload("Upload", ",".join(SHEETS), keep)], "dl-file")
        if any(len(label) > LONG_LABEL for label in (field.setting.choices or {}).values()):
            inputs[0].add_class("dl-wide")
        return box(inputs, "dl-control", "dl-number") if len(inputs) > 1 else inputs[0].add_class("dl-control")

    def _moved(self, field: Field, value: Any) -> None:
        if not self._showing:
            self.show({field.name: value})
            self._changed(field.name, value)


def adjustable(field: Field) -> bool:
    return field.kind != "rows" and len(field.setting.choices or "ab") > 1


def _inputs(field: Field) -> list[Any]:
    setting = field.setting
    assumed = setting.origin == "assumed"
    labelled = {
        "description": field.label + " (assumed)" * assumed,
        "tooltip": f"{setting.help} {'Our assumption, not a written rule.' * assumed}".strip() or field.label,
    }
    if field.kind == "choice":
        return [
            widgets.Dropdown(options=[(label, value) for value, label in (setting.choices or {}).items()], **labelled)
        ]
    if field.kind == "switch":
        return [widgets.Checkbox(indent=False, **labelled)]
    if field.kind == "file":
        return [widgets.Dropdown(**labelled)]
    if field.kind in ("text", "numbers"):
        return [widgets.Text(continuous_update=False, **labelled)]
    slider, typed = (
        (widgets.IntSlider, widgets.IntText) if field.kind == "whole" else (widgets.FloatSlider, widgets.FloatText)
    )
    if not (span := field.options()):
        return [typed(**labelled)]
    beyond = typed(tooltip=f"{field.label}: type a number to go past the slider")
    return [slider(min=span[0], max=span[-1], step=setting.step, readout=False, **labelled), beyond]


def _put(widget: Any, field: Field, value: Any) -> None:
    if field.kind == "file":
        folder = workbook_folder("data", field.setting.folder)
        names = sorted({path.name for path in folder.glob("*") if path.suffix.lower() in SHEETS} | {value})
        if tuple(names) != widget.options:
            widget.options = names
    elif field.kind == "numbers" and not isinstance(value, str):
        value = ", ".join(map(str, value))
    elif hasattr(widget, "min") and widget.min < value < widget.max and value not in field.options():
        widget.step = 1 if field.kind == "whole" else 1e-6  # or the browser would snap the rule to a step
    widget.value = value  # a slider stops at its end; the box beside it has the true number


def _keep(field: Field, name: str, content: bytes) -> str:
    """Store an upload in the setting's folder, beside any different file of the same name."""
    folder = home() / "data" / field.setting.folder
    folder.mkdir(parents=True, exist_ok=True)
    path, numbers = folder / name, count(2)
    while path.exists() and path.read_bytes() != content:
        path = folder / f"{Path(name).stem} {next(numbers)}{Path(name).suffix}"
    write_atomically(path, content)
    return path.name
