"""A notebook's cells as part of a report: prose, outputs and widgets as they stood, with no code."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any

from markupsafe import Markup
from nbconvert.filters import strip_ansi

from designlab.errors import InputError
from designlab.session.notebook import DO_IT_YOURSELF
from designlab.share.report.kernel import CHART, RULES
from designlab.share.report.safe_html import Cleaner, picture
from designlab.views.charts import draw_svg
from designlab.views.sections import SECTION, left_out, without_paths

WORKBOOK_ONLY = "workbook-only"
"""The tag of cells that are meant for the workbook alone, such as what to press."""
WIDGET = "application/vnd.jupyter.widget-view+json"
WIDGET_STATES = "application/vnd.jupyter.widget-state+json"
_JOIN = Markup("\n").join


def cells_html(notebook: Any, path: Path, anchors: Mapping[Path, str]) -> str:
    """The cells of a notebook that has been run. `anchors` gives each shared notebook's place in the report."""
    widgets = notebook.metadata.get("widgets", {}).get(WIDGET_STATES, {}).get("state", {})
    parts = []
    for cell in notebook.cells:
        if not {WORKBOOK_ONLY, DO_IT_YOURSELF} & set(cell.metadata.get("tags", ())):
            clean = Cleaner(path, anchors, cell.get("attachments", {}))
            outputs = _Outputs(clean, widgets).html(cell.get("outputs", ()))
            parts.append(clean.markdown(cell.source) if cell.cell_type == "markdown" else outputs)
    return without_paths("\n".join(parts), path.parent)


@dataclass(frozen=True)
class _Outputs:
    """Turns outputs into HTML that needs no script. `widgets` has the last state of each widget, by its id."""

    clean: Cleaner
    widgets: Mapping[str, Any]

    def html(self, outputs: Sequence[Any]) -> Markup:
        """The HTML of one cell's outputs, or of one Output widget's."""
        return _JOIN(
            _printed("".join(output["text"] for output in run), stream) if stream else _JOIN(map(self._output, run))
            for stream, run in groupby(outputs, key=lambda output: output.get("name"))
        )

    def _output(self, output: Any) -> Markup:
        data, metadata = output.get("data", {}), output.get("metadata", {})
        if output["output_type"] == "error":
            return _printed(f"{output['ename']}: {output['evalue']}")
        if SECTION in data:
            return self._section(data[SECTION])
        if WIDGET in data:
            return self._widget(data[WIDGET]["model_id"])
        if CHART in data:
            return self._chart(data[CHART])
        if kind := next((kind for kind in data if kind.startswith("image/")), None):
            return picture(kind, data[kind], metadata.get(kind, metadata))
        if "text/html" in data:
            return Markup('<div class="dl-root dl-output">{}</div>').format(self.clean.html(data["text/html"]))
        if source := data.get("text/markdown") or data.get("text/latex"):
            return self.clean.markdown(source, is_latex="text/markdown" not in data)
        if others := [kind for kind in data if kind not in ("text/plain", RULES)]:
            return left_out(f"an output of the type {kind}" for kind in others)
        return _printed(data.get("text/plain", ""))

    def _section(self, section: Mapping[str, str]) -> Markup:
        if "refusal" in section:
            raise InputError(f"{self.clean.notebook.name}: {section['refusal']}")
        return Markup(section["html"])

    def _chart(self, spec: dict[str, Any]) -> Markup:
        try:
            return picture("image/svg+xml", draw_svg(spec), {})
        except InputError:
            return left_out(["a chart that cannot be drawn without a network"])

    def _widget(self, reference: str, title: str | None = None) -> Markup:
        """A widget, under any title that its box gives it. Tabs and folds are all opened, and hidden widgets go."""
        widget = self.widgets.get(reference.removeprefix("IPY_MODEL_"), {})
        state, kind = widget.get("state", {}), widget.get("model_name", "").removesuffix("Model")
        layout = self.widgets.get(str(state.get("layout")).removeprefix("IPY_MODEL_"), {}).get("state", {})
        if layout.get("display") == "none" or layout.get("visibility") in ("hidden", "collapse"):
            return Markup()
        if title:
            return Markup("<p><b>{}</b></p>").format(title) + self._widget(reference)
        if state.get("for_report"):
            return self._section(state["for_report"])
        if children := state.get("children"):
            titled = list(zip_longest(children, state.get("titles", ())))[: len(children)]
            shown = [titled[n] for n in range(len(children)) if kind != "Stack" or n == state["selected_index"]]
            inside = _JOIN(self._widget(*child) for child in shown)
            return Markup('<div class="dl-row-of-widgets">{}</div>').format(inside) if kind == "HBox" else inside
        if kind == "Output" or "children" in state:
            return self.html(state.get("outputs", ()))
        if state.get("_anywidget_id", "").endswith(".JupyterChart"):
            return self._chart(state["spec"])
        if kind == "Image" and widget.get("buffers") and state["format"] != "url":
            return picture(f"image/{state['format']}", widget["buffers"][0]["data"], state)
        if (value := self._value(state, kind)) is None:
            name = state.get("description") or state.get("_anywidget_id", "").rpartition(".")[2] or kind
            return left_out([f"the widget “{name}”" if name else "a widget"])
        label = Markup("<b>{}</b> ").format(state["description"]) if state.get("description") else ""
        return Markup('<div class="dl-root dl-widget">{}{}</div>').format(label, value)

    def _value(self, state: Mapping[str, Any], kind: str) -> object:
        """What a control stands at, or None if it has nothing that a report may show."""
        value = state.get("value")
        if kind.endswith("Progress"):
            done, whole = (state[end] - state["min"] for end in ("value", "max"))
            return Markup('<progress value="{}" max="{}"></progress>').format(done, whole)
        if kind in ("HTML", "HTMLMath"):
            return self.clean.html(str(value)) if kind == "HTML" else self.clean.markdown(str(value), is_latex=True)
        if "_options_labels" in state:
            chosen = state["index"] if isinstance(state["index"], list) else [state["index"]]
            return ", ".join(state["_options_labels"][place] for place in chosen if place is not None)
        if kind in ("Password", "FileUpload", "Any") or not isinstance(value, str | int | float | list):
            return None
        if isinstance(value, bool):
            return "yes" if value else "no"
        return " to ".join(map(str, value)) if isinstance(value, list) else value


def _printed(text: str, stream: str = "stdout") -> Markup:
    """Printed text as a terminal would leave it, with each line as it was last written.

    Of standard error only progress bars stay, which rewrite their lines. The rest is warnings, which quote code.
    """
    shown, withheld = [], []
    for line in re.split(r"\r?\n", strip_ansi(text)):
        last = line.rstrip("\r").rpartition("\r")[2]
        if stream == "stdout" or ("\r" in line and not re.search(r":\d+: \w+: ", last)):
            shown.append(last)
        elif last.strip():
            withheld.append("a warning")
    printed = Markup("<pre>{}</pre>").format("\n".join(shown)) if "".join(shown).strip() else Markup()
    return printed + left_out(withheld)
