"""A notebook's text and ordinary outputs as safe HTML, with no code and nothing to fetch."""

import mimetypes
import re
from base64 import b64encode
from collections.abc import Container, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nh3
from markdown_it import MarkdownIt
from markupsafe import Markup

from designlab.errors import InputError
from designlab.files.places import SHIPPED, home
from designlab.session.notebook import DO_IT_YOURSELF
from designlab.views.sections import SECTION

WORKBOOK_ONLY = "workbook-only"
"""Cells with this tag are left out of handouts."""
_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_IMAGES = ("image/svg+xml", "image/png", "image/jpeg", "image/gif")


def cell_html(cell: Any, notebook: Path, anchors: Mapping[str, str]) -> Markup:
    """`anchors` gives the place in the handout of each notebook that is in it, by file name."""

    def safe(html: str) -> Markup:
        return _safe(html, notebook, anchors, cell.get("attachments", {}))

    def output_html(output: Any) -> Markup:
        data = output.get("data", {})
        if SECTION in data:
            if refusal := data[SECTION].get("refusal"):
                raise InputError(f"{notebook.name}: {refusal}")
            return Markup(data[SECTION]["html"])
        if "text/markdown" in data:
            return safe(_MARKDOWN.render(data["text/markdown"]))
        if kind := next((kind for kind in _IMAGES if kind in data), None):
            encoded = b64encode(data[kind].encode()).decode() if "svg" in kind else data[kind]
            return Markup('<p><img src="data:{};base64,{}" alt="A figure from the notebook"></p>').format(kind, encoded)
        if "text/html" in data:
            return Markup('<div class="dl-root"><div class="dl-table">{}</div></div>').format(safe(data["text/html"]))
        if "application/vnd.jupyter.widget-view+json" in data:
            return Markup()
        text = output.text if output.get("name") == "stdout" else data.get("text/plain", "")
        return Markup("<pre>{}</pre>").format(_without_paths(text, notebook.parent)) if text else Markup()

    if {WORKBOOK_ONLY, DO_IT_YOURSELF} & set(cell.metadata.get("tags", ())):
        return Markup()
    if cell.cell_type == "markdown":
        return safe(_MARKDOWN.render(cell.source))
    return Markup("\n").join(map(output_html, cell.get("outputs", ())))


def with_live_links(html: str, places: Container[str]) -> Markup:
    """A link to a heading that was left out leads to its notebook, and one that leads nowhere becomes plain text."""

    def mended(link: re.Match[str]) -> str:
        if not (address := re.search(r'href="(?:#((part-\d+)[^"]*))?', link[1])):
            return link[2]
        return link[0] if not address[1] or address[1] in places else f'<a href="#{address[2]}">{link[2]}</a>'

    return Markup(re.sub(r"<a((?: [^>]*)?)>(.*?)</a>", mended, str(html), flags=re.DOTALL))


def _safe(html: str, notebook: Path, anchors: Mapping[str, str], attachments: Mapping[str, Any]) -> Markup:
    def address(_tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return _inlined(unquote(value), notebook.parent, attachments)
        if attribute != "href" or re.match(r"https?://|mailto:", value):
            return value
        page, _, heading = unquote(value).partition("#")
        anchor = anchors.get(Path(page).name or notebook.name)
        return anchor and f"#{anchor}{_slug(heading)}"

    def lowered(heading: re.Match[str]) -> str:
        """The page has its own first-level heading, so the notebook's each go down one."""
        level, text = int(heading[1]) + 1, heading[2]
        return f'<h{level} id="{anchors[notebook.name]}{_slug(Markup(text).striptags())}">{text}</h{level}>'

    schemes = {"http", "https", "mailto", "data", "attachment"}
    cleaned = nh3.clean(_without_paths(html, notebook.parent), attribute_filter=address, url_schemes=schemes)
    return Markup(re.sub(r"<h([1-5])>(.+?)</h\1>", lowered, cleaned))


def _slug(heading: str) -> str:
    return "".join(f"-{word}" for word in re.findall(r"\w+", heading.lower()))


def _inlined(source: str, folder: Path, attachments: Mapping[str, Any]) -> str | None:
    """A picture that is attached to the cell or lies beside the notebook. Any other is dropped."""
    if source.startswith("data:image/"):
        return source
    for kind, encoded in attachments.get(source.removeprefix("attachment:"), {}).items():
        return f"data:{kind};base64,{encoded}"
    kind = mimetypes.guess_type(source)[0]
    if kind in _IMAGES and "//" not in source and (folder / source).is_file():
        return f"data:{kind};base64,{b64encode((folder / source).read_bytes()).decode()}"
    return None


def _without_paths(text: str, folder: Path) -> str:
    for private in (folder, home(), SHIPPED, Path.home()):
        if len(private.parts) > 1:
            text = re.sub(rf"(?<![\w/+.]){re.escape(str(private))}(?!\w)", "…", text)
    return text
