"""Card lists, from the spreadsheets that designers keep."""

import csv
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import TypeVar

from designlab.model.settings import Settings

Row = TypeVar("Row", bound=Settings)


def read_cards(path: str | PathLike[str], card: type[Row], known: Iterable[Row] = ()) -> tuple[Row, ...]:
    """One `card` for each name in the sheet. `card` has `name` and `count`; known cards need only those."""
    return tuple(row for row in read_rows(path, card) if dict(row)["count"])


def read_rows(path: str | PathLike[str], row: type[Row]) -> tuple[Row, ...]:
    """One `row` for each line of a sheet whose columns are named after its fields."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        lines = list(csv.DictReader(file))
    return tuple(row(**{k: v for k, v in line.items() if v and k in row.model_fields}) for line in lines)
