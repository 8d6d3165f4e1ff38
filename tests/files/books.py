"""Workbooks in each format, as bytes."""

import io
import zipfile

import xlwt
from openpyxl import Workbook


def workbook(change=lambda book: None, edits=(), **tabs):
    """XLSX bytes. `edits` replace XML, for what only a real spreadsheet program writes."""
    book, saved, edited = Workbook(), io.BytesIO(), io.BytesIO()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    change(book)
    book.save(saved)
    with zipfile.ZipFile(saved) as before, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as after:
        for name in before.namelist():
            part = before.read(name).replace(b"<v/>", b"<v></v>").replace(b"<v />", b"<v></v>")
            for old, new in edits:
                part = part.replace(old, new)
            after.writestr(name, part)
    return edited.getvalue()


def old_workbook(rows, change=lambda tab: None):
    """XLS bytes."""
    book, saved = xlwt.Workbook(), io.BytesIO()
    tab = book.add_sheet("Cards", cell_overwrite_ok=True)
    for down, row in enumerate(rows):
        for across, cell in enumerate(row):
            tab.write(down, across, cell)
    change(tab)
    book.save(saved)
    return saved.getvalue()


def open_document(rows, kind='office:value-type="string"', edits=()):
    """ODS bytes. `edits` replace XML."""
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    cell = f"<table:table-cell {kind}><text:p>{{}}</text:p></table:table-cell>".format
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    for old, new in edits:
        body = body.replace(old, new)
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="Cards">'
            f"{body}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return saved.getvalue()
