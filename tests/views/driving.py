"""Working a panel as a designer would, without a browser."""

import io
from datetime import datetime

import openpyxl


def opened(exhibit):
    exhibit.widget  # noqa: B018 - it is built on first use
    return settled(exhibit)


def settled(view):
    assert view.worker.idle.wait(60)
    return view


def move(view, **settings):
    for name, value in settings.items():
        view.controls.inputs[name][-1].value = value
    return settled(view)


def summary(view):
    return settled(view).surface.content["summary"]


def upload(widget, name, content):
    content = content.encode() if isinstance(content, str) else content
    widget.value = [{"name": name, "type": "", "size": 0, "content": content, "last_modified": datetime.now()}]


def workbook(sheets):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(out)
    return out.getvalue()
