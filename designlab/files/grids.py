"""A spreadsheet file as grids of text, before anything is known of what its columns mean."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from designlab.errors import InputError
from designlab.files.incoming import check_size, decode

MAX_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 20_000_000
MAX_ROWS = 20_000
MAX_COLUMNS = 500

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_UNSTORED = re.compile(rb'(<c r="\w+")(?![^>]* t="str")[^>]*><f\b[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')


@dataclass
class Grid:
    """The rows that hold anything, by the number that a spreadsheet shows beside them."""

    tab: str = ""
    """The name of the sheet, in a workbook."""
    hidden: bool = False
    rows: dict[int, list[str]] = field(default_factory=dict)
    fault: str = ""
    """Why the rows stop short."""
    hides_errors: bool = False
    """In an XLS file, a cell with an error cannot be told from a blank one."""

    def fill(self, rows: Iterable[Iterable[object]]) -> "Grid":
        number = 0
        try:
            for number, row in enumerate(rows, 1):
                if any(cells := [_text(cell) for cell in row]):
                    self.rows[number] = cells[:MAX_COLUMNS]
                if len(self.rows) > MAX_ROWS or any(cells[MAX_COLUMNS:]):
                    raise InputError(f"It has more than {MAX_ROWS:,} rows or {MAX_COLUMNS} columns, the limit.")
        except csv.Error:
            self.fault = f"row {number + 1}: A cell starts with a quotation mark but does not end with one."
        return self


def read_grids(content: bytes) -> list[Grid]:
    """Each sheet of a workbook, or the text as each separator in it would split it."""
    if content.startswith((_ZIP, _OLD_OFFICE)):
        return _workbook(content)
    text = re.sub(r"(?m)^```\w*$", "", decode(content))  # pasted with its code fence
    grids = [  # strictly, because a quotation mark left open would swallow the rows below it
        Grid().fill(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True))
        for separator in [each for each in ",;\t|" if each in text] or ","
    ]
    unquoted = (line.split("\t") for line in text.split("\n"))  # as many programs write tab-separated text
    return [*grids, Grid().fill(unquoted)] if "\t" in text else grids


def _workbook(content: bytes) -> list[Grid]:
    try:
        is_old = content.startswith(_OLD_OFFICE)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content) if is_old else _with_errors_as_text(content))
        return [
            Grid(tab.name, tab.visible != SheetVisibleEnum.Visible, hides_errors=is_old).fill(
                book.get_sheet_by_name(tab.name).to_python(skip_empty_area=False)
            )
            for tab in book.sheets_metadata
        ]
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError("It is damaged, has a password, or is no XLSX, XLS or ODS workbook.") from None


def _with_errors_as_text(content: bytes) -> io.BytesIO:
    """An XLSX or ODS file, changed so that a cell that has no value cannot pass for a blank one."""
    with zipfile.ZipFile(io.BytesIO(content)) as book, zipfile.ZipFile(changed := io.BytesIO(), "w") as copy:
        parts = [part for part in book.infolist() if not re.search("media/|Pictures/", part.filename)]
        check_size("It unpacks to", sum(part.file_size for part in parts), MAX_UNPACKED_BYTES)
        for part in parts:
            text = book.read(part).replace(b' t="e"', b' t="str"').replace(b' office:string-value=""', b"")
            copy.writestr(part.filename, _UNSTORED.sub(rb'\1 t="str"><v>a formula with no stored value</v></c>', text))
    return io.BytesIO(changed.getvalue())


def _text(cell: object) -> str:
    """As a spreadsheet shows it, without invisible marks and with single plain spaces."""
    text = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    return " ".join(re.sub("[\0\xad\u200b\ufeff]", "", unicodedata.normalize("NFC", text)).split())
