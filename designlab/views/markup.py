"""Templates and static files. Every template escapes what it is given."""

import re
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import vl_convert
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from designlab.model.cache import remembered

_HERE = Path(__file__).parent
TEMPLATES = Environment(
    loader=FileSystemLoader(_HERE / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)


def render(template: str, **values: Any) -> Markup:
    """A file of `templates/`, filled in with these values."""
    return Markup(TEMPLATES.get_template(template).render(values))


@cache
def static(*names: str) -> str:
    """The text of these files of `static/`, one after another."""
    return "\n".join((_HERE / "static" / name).read_text(encoding="utf-8") for name in names)


@cache
def chart_library() -> str:
    """Vega, Vega-Lite and Vega-Embed as one script, which sets `window.vegaEmbed`. Bundling takes seconds."""
    key = ("chart library", version("vl-convert-python"))
    return remembered(key, lambda: vl_convert.javascript_bundle(None))  # type: ignore[arg-type]


def xml_safe(value: Any) -> Any:
    """Text, or lists and dicts of it, with a space for each character that XML forbids, as SVG and XLSX do."""
    if isinstance(value, dict):
        return {name: xml_safe(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [xml_safe(each) for each in value]
    return re.sub(r"[\0-\x08\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]", " ", value) if isinstance(value, str) else value
