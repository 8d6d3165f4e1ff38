"""A player aid as a web page, or as a PDF by way of SVG."""

from textwrap import wrap
from typing import Any

import vl_convert
from markupsafe import Markup

from designlab.errors import InputError
from designlab.model.aid import Aid
from designlab.views.markup import render, static

MARGIN, WIDTH, HEIGHT = 42, 511, 758  # A4, in points
ROW = 15


def aid_file(aid: Aid, kind: str) -> bytes:
    if kind == "html":
        return render("aid.html", aid=aid, style=Markup(static("aid.css"))).encode()
    if kind == "pdf":
        return vl_convert.svg_to_pdf(_as_svg(aid))
    raise InputError(f"A player aid can be saved as html or pdf, not as {kind!r}.")


def _as_svg(aid: Aid) -> str:
    texts: list[dict[str, Any]] = []
    stripes: list[tuple[float, int]] = []
    y = 0.0

    def paragraph(text: str, size: float, *, bold: bool = False, colour: str = "#1c2024", before: int = 3) -> None:
        nonlocal y
        y += before
        for line in wrap(text, int(WIDTH / size / 0.5)):
            y += size * 1.3
            texts.append(
                {"x": 0, "y": y, "size": size, "bold": bold, "anchor": "start", "colour": colour, "text": line}
            )

    paragraph(aid.title, 22, bold=True, before=0)
    paragraph(aid.subtitle, 10.5)
    for section in aid.sections:
        paragraph(section.heading, 14, bold=True, colour="#1b629e", before=12)
        paragraph(section.text, 10.5)
        y += 6
        for index, line in enumerate(section.table):
            if index % 2:
                stripes.append((y, ROW))
            for column, text in enumerate(line):
                place = {"x": WIDTH * (column + 1) / len(line) - 8, "y": y + 11, "anchor": "end", "colour": "#1c2024"}
                texts.append({**place, "size": 10, "bold": not (index and column), "text": text})
            y += ROW
    paragraph(aid.small_print, 8, before=10)
    return str(render("aid.svg", texts=texts, stripes=stripes, margin=MARGIN, width=WIDTH, scale=min(1, HEIGHT / y)))
