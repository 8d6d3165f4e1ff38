"""A player aid as a web page or a PDF."""

from markupsafe import Markup

from designlab.errors import InputError
from designlab.model.aid import Aid
from designlab.views.markup import render, static
from designlab.views.pdf import pdf


def aid_file(aid: Aid, kind: str) -> bytes:
    if kind == "html":
        return render("aid.html", aid=aid, style=Markup(static("aid.css"))).encode()
    if kind == "pdf":
        return pdf("aid.typ", aid=aid)
    raise InputError(f"A player aid can be saved as html or pdf, not as {kind!r}.")
