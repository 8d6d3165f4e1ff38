"""The sheets of an XLSX, ODS or XLS file as grids, with their hidden rows and merged cells.

Calamine reads the values of XLSX and ODS. It reports no hidden rows and loads a sheet as one rectangle, so the
XML is first looked over for both. An XLS file has no XML, and xlrd gives all of that for it.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from designlab.errors import InputError
from designlab.files.grids import MAX_ROWS, Grid, Merge
from designlab.files.incoming import check_size

MAX_UNPACKED_BYTES = 20_000_000
MAX_CELLS = 2_000_000
"""In the rectangle from A1 to a sheet's last value, blank cells included."""
NO_VALUE = "a formula with no stored value"

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGED = "It is damaged, has a password, or is no XLSX, XLS or ODS workbook."
_TOO_FAR = f"It reaches so far that the sheet has over {MAX_CELLS:,} cells, the limit. Delete any stray cells."
_UNSTORED = re.compile(rb'(<c r="\w+")(?![^>]* t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_FILLED = re.compile(rb'<(?:\w+:)?c\b[^>]*? r="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^>]* hidden="(?:1|true)")[^>]*? r="(\d+)"')
_BELOW_ROW_99 = re.compile(rb'<(?:\w+:)?row\b[^>]*? r="\d{3,}".*(?=</(?:\w+:)?sheetData>)', re.DOTALL)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_OFFICE))


def read_workbook(content: bytes) -> list[Grid]:
    """A grid for each sheet. A cell with an error reads as its text, such as "#REF!", and never as a blank."""
    if content.startswith(_OLD_OFFICE):
        return _read_xls(content)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            wanted = [part for part in archive.infolist() if not re.search("media/|Pictures/", part.filename)]
            check_size("It unpacks to", sum(part.file_size for part in wanted), MAX_UNPACKED_BYTES)
            parts = {part.filename: _errors_as_text(archive.read(part)) for part in wanted}
        grids = {grid.tab: grid for grid in (_survey_ods(parts) if "content.xml" in parts else _survey_xlsx(parts))}
        book = CalamineWorkbook.from_filelike(_zipped(parts))
        for tab in book.sheets_metadata:
            sheet, grid = book.get_sheet_by_name(tab.name), grids[tab.name]
            grid.hidden = tab.visible != SheetVisibleEnum.Visible
            spans = sheet.merged_cell_ranges or ()
            grid.merges = grid.merges or [Merge(range(top + 1, end + 2), left) for (top, left), (end, _) in spans]
            grid.fill(sheet.to_python(skip_empty_area=False))
        return list(grids.values())
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, KeyError, SyntaxError, ValueError):
        raise InputError(_DAMAGED) from None


def _errors_as_text(xml: bytes) -> bytes:
    """The XML with errors and unstored formulas as text, since calamine would give blanks for them."""
    xml = xml.replace(b' t="e"', b' t="str"').replace(b' office:string-value=""', b"")
    return _UNSTORED.sub(rf'\1 t="str"><v>{NO_VALUE}</v></c>'.encode(), xml)


def _zipped(parts: Mapping[str, bytes]) -> io.BytesIO:
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return io.BytesIO(packed.getvalue())


def _survey_xlsx(parts: dict[str, bytes]) -> Iterator[Grid]:
    """An empty grid for each sheet, with its hidden rows. Too large a sheet is cut down, in `parts`, to its top."""
    from openpyxl.utils import column_index_from_string

    links = ElementTree.fromstring(parts["xl/_rels/workbook.xml.rels"])
    paths = {link.get("Id"): "xl/" + link.attrib["Target"].lstrip("/").removeprefix("xl/") for link in links}
    for sheet in ElementTree.fromstring(parts["xl/workbook.xml"]).iterfind(".//{*}sheet"):
        path = paths[next((value for name, value in sheet.items() if name.endswith("}id")), None)]
        grid = Grid(sheet.attrib["name"], hidden_rows=set(map(int, _HIDDEN_ROW.findall(parts[path]))))
        if filled := _FILLED.findall(parts[path]):
            width = max(column_index_from_string(letters.decode()) for letters in {letters for letters, _ in filled})
            if width * int(filled[-1][1]) > MAX_CELLS:
                grid.fault = f"cell {b''.join(filled[-1]).decode()}: {_TOO_FAR}"
                parts[path] = _BELOW_ROW_99.sub(b"", parts[path])  # enough to tell whether it has the headings
        yield grid


def _survey_ods(parts: Mapping[str, bytes]) -> Iterator[Grid]:
    """An empty grid for each sheet, with its hidden rows and merges. Calamine loads all sheets or none."""
    for table in ElementTree.fromstring(parts["content.xml"]).iter(f"{_TABLE}table"):
        name, hidden, merges = table.attrib[f"{_TABLE}name"], set[int](), []
        number, width = 1, 0
        for row in table.iter(f"{_TABLE}table-row"):
            rows, column = range(number, number := number + _size(row, "rows-repeated")), 0
            for cell in row:
                columns = range(column, column := column + _size(cell, "columns-repeated"))
                if not len(cell):
                    continue
                if (width := max(width, column)) * rows[-1] > MAX_CELLS:
                    raise InputError(f"Sheet {name!r}, row {rows[-1]}: {_TOO_FAR}")
                merges.append(Merge(range(rows[0], rows[0] + _size(cell, "rows-spanned")), columns[0]))
            if row.get(f"{_TABLE}visibility", "visible") != "visible":
                hidden.update(rows[:MAX_ROWS])
        yield Grid(name, hidden_rows=hidden, merges=[merge for merge in merges if merge.rows[1:]])


def _size(element: ElementTree.Element, measure: str) -> int:
    """How many rows or columns an element of an ODS table stands for."""
    return max(1, int(element.get(f"{_TABLE}number-{measure}", 1)))


def _read_xls(content: bytes) -> list[Grid]:
    """A grid for each sheet of an XLS file."""
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
            return moment.time() if cell.value < 1 else moment
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    try:
        book = xlrd.open_workbook(file_contents=content, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
        return [
            Grid(
                sheet.name,
                hidden=bool(sheet.visibility),
                hidden_rows={place + 1 for place, row in sheet.rowinfo_map.items() if row.hidden},
                merges=[Merge(range(top + 1, end + 1), left) for top, end, left, _ in sheet.merged_cells],
            ).fill([*map(value, row)] for row in sheet.get_rows())
            for sheet in book.sheets()
        ]
    except Exception:  # xlrd meets a damaged file with whatever error its parsing runs into
        raise InputError(_DAMAGED) from None
