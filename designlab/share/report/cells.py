"""A notebook's cells as part of a report: prose, outputs and widgets as they stood, with no code."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any

from markupsafe import Markup

from designlab.errors import InputError
from designlab.session.notebook import DO_IT_YOURSELF
from designlab.share.report.safe_html import IMAGES, Cleaner, picture
from designlab.views.charts import draw_svg
from designlab.views.sections import SECTION, left_out

WORKBOOK_ONLY = "workbook-only"
"""The tag of cells that are meant for the workbook alone, such as what to press."""
CHART = "application/vnd.designlab.vegalite+json"
WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_STATES = "application/vnd.jupyter.widget-state+json"


def cells_html(notebook: Any, cells: Iterable[Any], path: Path, anchors: Mapping[str, str]) -> Markup:
    """These cells of a notebook that has been run. `anchors` gives each shared notebook's place, by file name."""
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATES, {}).get("state", {})
    parts = []
    for cell in cells:
        if not {WORKBOOK_ONLY, DO_IT_YOURSELF} & set(cell.metadata.get("tags", ())):
            clean = Cleaner(path, anchors, cell.get("attachments", {}))
            is_prose = cell.cell_type == "markdown"
            parts.append(
                clean.markdown(cell.source) if is_prose else _Stills(clean, widgets).of(cell.get("outputs", ()))
            )
    return Markup("\n").join(parts)


@dataclass(frozen=True)
class _Stills:
    """Makes still HTML of outputs. `widgets` has the last state of each of the notebook's widgets, by its id."""

    clean: Cleaner
    widgets: Mapping[str, Any]

    def of(self, outputs: Sequence[Any]) -> Markup:
        """The HTML of one cell's outputs, or of one Output widget's."""
        parts: list[Markup] = []
        for stream, run in groupby(outputs, key=lambda output: output.get("name")):
            if not stream:
                parts += map(self._output, run)
            elif "\r" in (text := "".join(output["text"] for output in run)) or stream == "stdout":
                parts.append(self.clean.text(text))  # a progress bar rewrites its line on standard error
            else:
                parts.append(left_out(["a warning"]))  # it quotes code and paths
        return Markup("\n").join(parts)

    def _output(self, output: Any) -> Markup:
        data = output.get("data", {})
        if output["output_type"] == "error":
            return self.clean.text(f"{output['ename']}: {output['evalue']}")
        if SECTION in data:
            return self._section(data[SECTION])
        if WIDGET in data:
            return self._widget(data[WIDGET]["model_id"])
        if CHART in data:
            return self._chart(data[CHART])
        if kind := next((kind for kind in IMAGES if kind in data), None):
            return Markup("<p>{}</p>").format(picture(kind, data[kind]))
        if "text/html" in data:
            return Markup('<div class="dl-root dl-output">{}</div>').format(self.clean.html(data["text/html"]))
        if source := data.get("text/markdown") or data.get("text/latex"):
            return self.clean.markdown(source)
        if others := [kind for kind in data if kind != "text/plain"]:
            return left_out(f"an output of the type {kind}" for kind in others)
        return self.clean.text(data.get("text/plain", ""))

    def _section(self, section: Mapping[str, str]) -> Markup:
        if "refusal" in section:
            raise InputError(f"{self.clean.notebook.name}: {section['refusal']}")
        return Markup(section["html"])

    def _chart(self, spec: dict[str, Any]) -> Markup:
        try:
            return Markup("<p>{}</p>").format(picture("image/svg+xml", draw_svg(spec)))
        except InputError:
            return left_out(["a chart that cannot be drawn without a network"])

    def _widget(self, reference: str) -> Markup:
        widget = self.widgets.get(reference.removeprefix("IPY_MODEL_"), {})
        state, kind = widget.get("state", {}), widget.get("model_name", "").removesuffix("Model")
        if state.get("for_report"):
            return self._section(state["for_report"])
        if "children" in state:
            return self._box(state, kind)
        if kind == "Output":
            return self.of(state["outputs"])
        if state.get("_anywidget_id", "").endswith(".JupyterChart"):
            return self._chart(state["spec"])
        if kind == "Image" and widget.get("buffers") and f"image/{state['format']}" in IMAGES:
            return picture(f"image/{state['format']}", widget["buffers"][0]["data"])
        if (value := self._value(state, kind)) is None:
            name = state.get("description") or state.get("_anywidget_id", "").rpartition(".")[2] or kind
            return left_out([f"the widget “{name}”" if name else "a widget"])
        label = Markup("<b>{}</b> ").format(state["description"]) if state.get("description") else ""
        return Markup('<div class="dl-root dl-widget">{}{}</div>').format(label, value)

    def _box(self, state: Mapping[str, Any], kind: str) -> Markup:
        """Every child in turn. Tabs and folds are all opened, each under its title."""
        children = Markup("\n").join(
            (Markup("<p><b>{}</b></p>").format(title) if title else Markup()) + self._widget(child)
            for child, title in zip_longest(state["children"], state.get("titles", ())[: len(state["children"])])
        )
        return Markup('<div class="dl-row-of-widgets">{}</div>').format(children) if kind == "HBox" else children

    def _value(self, state: Mapping[str, Any], kind: str) -> object:
        """What a control stands at, or None if it has nothing that a report may show."""
        if kind.endswith("Progress"):
            done, whole = (state[end] - state["min"] for end in ("value", "max"))
            return Markup('<progress value="{}" max="{}"></progress>').format(done, whole)
        if kind in ("HTML", "HTMLMath"):
            return (self.clean.html if kind == "HTML" else self.clean.markdown)(state["value"])
        if "_options_labels" in state:
            chosen = state["index"] if isinstance(state["index"], list) else [state["index"]]
            return ", ".join(state["_options_labels"][place] for place in chosen if place is not None)
        value = state.get("value")
        if kind in ("Password", "FileUpload", "Any") or not isinstance(value, str | int | float | list):
            return None
        if isinstance(value, bool):
            return "yes" if value else "no"
        return " to ".join(map(str, value)) if isinstance(value, list) else value
