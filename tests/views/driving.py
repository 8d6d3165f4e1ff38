"""Working a panel as a designer would, without a browser."""

import io
import re
from html import unescape

import openpyxl

import designlab.workbook
from designlab.session.notebook import VIEW_LOCK, Session
from designlab.session.store import Documents


def session():
    return designlab.workbook.session


def begin(audience, notebook=None, options=None):
    """As if in a new kernel."""
    with VIEW_LOCK:
        for view in list(session().views):
            view.disconnect()
    store = Documents() if audience == "lab" else Documents().copy()
    designlab.workbook.session = Session(audience, store, notebook, options)


def restart():
    begin("lab", session().notebook)


def opened(view):
    view.connect()
    return settled(view)


def settled(view):
    view.wait()
    return view


def move(view, **settings):
    for name, value in settings.items():
        view.act("set", name, str(value))
    return settled(view)


def control(view, name):
    """What its box shows."""
    return unescape(re.findall(rf'<input [^>]*data-value="{name}"[^>]* value="(.*?)"', view.html)[-1])


def summary(view):
    return settled(view).content["summary"]


def upload(view, name, content, *setting):
    view.act("upload", *setting, {name: content.encode() if isinstance(content, str) else content})


def workbook(sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()
