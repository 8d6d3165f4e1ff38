"""The sheets of an XLSX, ODS or XLS file as grids, with their hidden rows and merged cells.

XLSX and ODS are zipped XML, and one pass over it gives all that is needed. The libraries that read them each lose
something that decides a count: hidden rows, errors, or whether a formula was ever worked out. xlrd reads XLS.
"""

import io
import re
import zlib
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import BadZipFile, ZipFile

from designlab.errors import InputError
from designlab.files.grids import MAX_COLUMNS, MAX_ROWS, Grid
from designlab.files.incoming import check_size

MAX_UNPACKED_BYTES = 20_000_000
NO_VALUE = "a formula with no stored value"

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = "It is damaged, has a password, or is no XLSX, XLS or ODS workbook."
_YES = ("1", "true")


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OFFICE))


def read_workbook(content: bytes) -> list[Grid]:
    """A grid for each sheet. A cell with an error reads as its text, such as "#REF!", and never as a blank."""
    if content.startswith(_OLD_OFFICE):
        return _read_xls(content)
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            wanted = [part for part in archive.infolist() if not re.search("media/|Pictures/", part.filename)]
            check_size("It unpacks to", sum(part.file_size for part in wanted), MAX_UNPACKED_BYTES)
            return list(_read_ods(archive) if "content.xml" in archive.namelist() else _read_xlsx(archive))
    except InputError:
        raise
    except (BadZipFile, zlib.error, RuntimeError, LookupError, SyntaxError, ValueError, OverflowError):
        raise InputError(_DAMAGED) from None


def _date_or_time(days: float) -> object:
    """The date or the length of time in a cell that is formatted as one. It is stored as a number of days."""
    return timedelta(days) if days < 10 else datetime(1899, 12, 30) + timedelta(days)


def _attribute(element: Element, name: str, default: str = "") -> str:
    """An attribute's value, in whichever namespace it is."""
    return next((value for key, value in element.items() if key.endswith(f"}}{name}")), default)


def _read_xlsx(archive: ZipFile) -> Iterator[Grid]:
    from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format
    from openpyxl.utils import coordinate_to_tuple, escape, range_boundaries

    def part(path: str) -> Element:
        return fromstring(archive.read(path)) if path in archive.namelist() else Element("missing")

    def text(element: Element) -> str:
        runs = [*element.iterfind("{*}t"), *element.iterfind("{*}r/{*}t")]
        return str(escape.unescape("".join(run.text or "" for run in runs)))

    def value(cell: Element) -> object:
        kind, stored = cell.get("t", "n"), cell.findtext("{*}v")
        if cell.find("{*}f") is not None and ((not stored and kind != "str") or (stored == "0" and is_stale)):
            return NO_VALUE
        if not stored:
            return "".join(map(text, cell.iterfind("{*}is")))
        if kind == "n":
            return _date_or_time(float(stored)) if int(cell.get("s", 0)) in dated else float(stored)
        return strings[int(stored)] if kind == "s" else stored in _YES if kind == "b" else stored

    book, styles = fromstring(archive.read("xl/workbook.xml")), part("xl/styles.xml")
    is_stale = any(each.get("fullCalcOnLoad") in _YES for each in book.iterfind("{*}calcPr"))
    strings = [text(each) for each in part("xl/sharedStrings.xml")]
    formats = BUILTIN_FORMATS | {int(f.attrib["numFmtId"]): f.get("formatCode") for f in styles.iterfind("*/{*}numFmt")}
    used = (formats.get(int(style.get("numFmtId", 0))) for style in styles.iterfind("{*}cellXfs/*"))
    dated = {style for style, code in enumerate(used) if is_date_format(code)}
    paths = {link.get("Id"): link.attrib["Target"] for link in part("xl/_rels/workbook.xml.rels")}
    for tab in book.iterfind("{*}sheets/*"):
        sheet = fromstring(archive.read("xl/" + paths[_attribute(tab, "id")].lstrip("/").removeprefix("xl/")))
        grid, number = Grid(tab.attrib["name"], hidden=tab.get("state", "visible") != "visible"), 0
        for row in sheet.iterfind("{*}sheetData/*"):
            number, column, cells = int(row.get("r", number + 1)), 0, {}
            for cell in row:
                column = coordinate_to_tuple(cell.attrib["r"])[1] if "r" in cell.attrib else column + 1
                cells[column - 1] = value(cell)
            grid.add(number, cells, hidden=row.get("hidden") in _YES)
        spans = (range_boundaries(merge.attrib["ref"]) for merge in sheet.iterfind("{*}mergeCells/*"))
        grid.merges = [(range(top, bottom + 1), left - 1) for left, top, _, bottom in spans]
        yield grid


def _read_ods(archive: ZipFile) -> Iterator[Grid]:
    def size(element: Element, measure: str) -> int:
        return max(1, int(_attribute(element, f"number-{measure}", "1")))

    def value(cell: Element) -> object:
        for space in (each for each in cell.iter() if each.tag.endswith(("}s", "}tab", "}line-break"))):
            space.text = " "
        shown = " ".join("".join(paragraph.itertext()) for paragraph in cell.iterfind("{*}p"))
        if (stored := _attribute(cell, "value")) and not shown.startswith(("#", "Err:")):
            return float(stored)
        is_unworked = _attribute(cell, "formula") and not _attribute(cell, "value-type") and not len(cell)
        return NO_VALUE if is_unworked else shown or _attribute(cell, "string-value")

    content = fromstring(archive.read("content.xml"))
    styles = content.iterfind(".//{*}table-properties/..")
    hidden = {_attribute(style, "name") for style in styles if _attribute(style[0], "display") == "false"}
    for table in content.iterfind(".//{*}spreadsheet/{*}table"):
        grid, number = Grid(_attribute(table, "name"), hidden=_attribute(table, "style-name") in hidden), 1
        for row in table.iterfind(".//{*}table-row"):
            rows, column, cells = range(number, number := number + size(row, "rows-repeated")), 0, dict[int, object]()
            for cell in row:
                columns = range(column, column := column + size(cell, "columns-repeated"))
                if not cell.tag.endswith("covered-table-cell") and (held := value(cell)) != "":
                    cells |= dict.fromkeys(columns[: MAX_COLUMNS + 1], held)
                    grid.merges.append((range(rows[0], rows[0] + size(cell, "rows-spanned")), columns[0]))
            for each in rows[: MAX_ROWS + 1] if cells and not grid.fault else ():
                grid.add(each, cells, hidden=_attribute(row, "visibility", "visible") != "visible")
        yield grid


def _read_xls(content: bytes) -> list[Grid]:
    import xlrd

    def value(cell: Any) -> object:
        readers = {xlrd.XL_CELL_DATE: _date_or_time, xlrd.XL_CELL_ERROR: xlrd.error_text_from_code.get}
        return (readers | {xlrd.XL_CELL_BOOLEAN: bool}).get(cell.ctype, lambda plain: plain)(cell.value)

    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        return [
            Grid(
                sheet.name,
                hidden=bool(sheet.visibility),
                hidden_rows={place + 1 for place, row in sheet.rowinfo_map.items() if row.hidden},
                merges=[(range(top + 1, end + 1), left) for top, end, left, _ in sheet.merged_cells],
            ).fill([*map(value, row)] for row in sheet.get_rows())
            for sheet in book.sheets()
        ]
    except Exception:  # xlrd meets a damaged file with whatever error its parsing runs into
        raise InputError(_DAMAGED) from None
