"""What stands behind the controls of inputs.html: their entries as values, and the sheets that they offer."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from itertools import count
from pathlib import Path
from typing import Any

from designlab.errors import InputError
from designlab.files.places import RETURNED, home, workbook_folder, write_atomically
from designlab.files.sheets import SheetTable
from designlab.settings import Field

SHEETS = (".csv", ".tsv", ".xlsx", ".ods", ".xls")


def entered(field: Field, entry: Any) -> Any:
    """What the browser sent, as a value of the field. Anything else stays as it was typed, to be refused."""
    with suppress(ValueError):
        if field.is_number:
            return int(number) if (number := float(entry)).is_integer() and field.kind == "whole" else number
    return next((value for value in field.setting.choices or () if str(value) == entry), entry)


def sheets_in(folder: str) -> dict[str, Path]:
    """The spreadsheets in this folder of `data/`, by name."""
    paths = sorted(workbook_folder("data", folder).glob("[!.~]*"))
    return {path.name: path for path in paths if path.suffix.lower() in SHEETS or path.name == RETURNED}


@lru_cache(maxsize=8)
def read_once(reader: Callable[[str], SheetTable], source: str, _stamp: str) -> SheetTable | None:
    """A sheet as it was read, kept until the `_stamp` of its folder changes. None if no table can be found in it."""
    with suppress(InputError):
        return reader(source)
    return None


def keep_upload(folder: str, name: str, content: bytes) -> str:
    """Store a file in this folder of `data/`, beside any different file of the same name, and give its name there."""
    (place := home() / "data" / folder).mkdir(parents=True, exist_ok=True)
    path, numbers = place / Path(name).name, count(2)
    while path.exists() and path.read_bytes() != content:
        path = place / f"{Path(name).stem} {next(numbers)}{Path(name).suffix}"
    write_atomically(path, content)
    return path.name
