"""A widget for each kind of setting."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from designlab.files.places import home, workbook_folder, write_atomically
from designlab.settings import Field
from designlab.views.form import adjustable
from designlab.views.widgets.parts import box, on_value, reveal, upload

LONG_LABEL = 30
SHEETS = (".csv", ".tsv", ".xlsx", ".ods", ".xls")


class Controls:
    """The widgets of some settings. `changed(name, value)` hears of the designer's moves, not of `show`."""

    def __init__(self, changed: Callable[[str, Any], None], guard: Callable[..., Any]) -> None:
        self._changed, self._guard = changed, guard
        self._showing = False
        self.inputs: dict[str, list[Any]] = {}
        self._placed: list[tuple[Field, Any]] = []

    def grid(self, fields: Iterable[Field], apart: Collection[str] = ()) -> Any:
        """The controls, and after them a note for each assumption that has only one choice."""
        fields = [_apart(field) if field.name in apart else field for field in fields]
        ordered = sorted((field for field in fields if field.kind != "rows"), key=lambda field: not adjustable(field))
        placed = [(field, self._control(field) if adjustable(field) else _note(field)) for field in ordered]
        self._placed += placed
        return box([widget for _, widget in placed], "dl-controls")

    def show(self, values: Mapping[str, Any], idle: Collection[str]) -> None:
        """The controls of `idle` rules, and of seats that nobody has, are hidden."""
        self._showing = True
        try:
            for field, placed in self._placed:
                reveal(placed, field.name not in idle and field.setting.seat <= values.get("players", 0))
                for widget in self.inputs.get(field.name, ()):
                    _put(widget, field, values[field.name])
        finally:
            self._showing = False

    def _control(self, field: Field) -> Any:
        inputs = self.inputs[field.name] = _inputs(field)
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
            self._changed(field.name, int(value) if field.kind == "whole" and value == int(value) else value)


def _apart(field: Field) -> Field:
    return replace(field, setting=replace(field.setting, label=f"{field.label}, in this panel only"))


def _note(field: Field) -> Any:
    text = field.describe(field.options()[0]) + " (assumed)" * (field.setting.origin == "assumed")
    return widgets.HTML(Markup("<small>{}</small>").format(text)).add_class("dl-note")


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
    if field.kind in ("text", "formula", "numbers"):
        return [widgets.Text(continuous_update=False, placeholder=setting.help, **labelled)]
    slider = widgets.IntSlider if field.kind == "whole" else widgets.FloatSlider
    typed = widgets.FloatText  # even for a whole number, because IntText turns 2.5 into 25
    if not (span := field.options()):
        return [typed(**labelled)]
    beyond = typed(tooltip=f"{field.label}: type a number to go past the slider")
    return [slider(min=span[0], max=span[-1], step=setting.step, readout=False, **labelled), beyond]


def _put(widget: Any, field: Field, value: Any) -> None:
    if field.kind == "file":
        folder, value = workbook_folder("data", field.setting.folder), str(value)
        names = sorted({path.name for path in folder.glob("*") if path.suffix.lower() in SHEETS} | {value})
        if tuple(names) != widget.options:
            widget.options = names
    elif field.kind == "numbers" and not isinstance(value, str):
        value = ", ".join(map(str, value))
    elif field.kind == "formula":
        value = str(value)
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
