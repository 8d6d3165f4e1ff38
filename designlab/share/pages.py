"""Every file that is shared starts as an HTML template in `templates/`. It becomes a web page or a PDF here."""

import json
from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import FileSystemLoader
from markupsafe import Markup

from designlab.views.markup import TEMPLATES, xml_safe

FOLDER = Path(__file__).parent / "templates"
_TEMPLATES = TEMPLATES.overlay(loader=FileSystemLoader(FOLDER))


def web_page(template: str, title: str, style: str, scripts: Sequence[str] = (), **values: Any) -> str:
    """One page that holds all that it needs. The browser lets it run only these scripts, and fetch nothing.

    With `served=True` among the values, it may send to the server that it came from.
    """
    hashes = " ".join(f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts)
    frame = {"title": title, "style": Markup(style), "scripts": map(Markup, scripts), "hashes": Markup(hashes)}
    return _TEMPLATES.get_template("page.html").render(frame | values, body=template)


def pdf(template: str, title: str, layout: str = "print.typ", **values: Any) -> bytes:
    """The template on paper. It must be well-formed XML, of the elements that print.typ knows.

    The Typst file `layout` gets the HTML and the values as data, so users' text is never read as markup.
    """
    import typst

    html = xml_safe(f"<body>{_TEMPLATES.get_template(template).render(values, title=title)}</body>")
    data = json.dumps({"title": title, **values}, default=lambda _: None)
    return typst.compile(str(FOLDER / layout), sys_inputs={"html": html, "data": data}, format="pdf")
