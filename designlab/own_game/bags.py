"""A bag typed as text, or kept as a deck sheet."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from designlab.files.piece_lists import read_pieces
from designlab.files.places import workbook_folder
from designlab.odds.formulas.bags import draw_from_pieces, draw_from_typed
from designlab.odds.formulas.names import read_value, unreserved
from designlab.odds.formulas.notation import Face, Handful


def is_sheet(bag: str) -> bool:
    """Whether this text names a deck sheet, and does not list the pieces itself."""
    return bool(re.search(r"\.(csv|tsv|txt|xlsx?|ods)(#.*)?$", bag.strip(), re.IGNORECASE))


def draw_from(bag: str, drawn: int, blanks: int = 0) -> Handful:
    """A draw of so many pieces from a typed bag or a deck sheet, with some `blanks` added that count for nothing.

    A sheet is looked for at its path, then in `data/own_game`. A formula knows its columns by their headings.
    """
    if not is_sheet(bag):
        return draw_from_typed(bag, drawn, blanks)
    path, file = Path(bag.strip()), Path(bag.strip().partition("#")[0])
    pieces, table = read_pieces(path if file.is_file() else workbook_folder("data", "own_game") / path)
    rows = [{table.headings["name"]: piece.name, **piece.columns} for piece in pieces]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    faces: Counter[Face] = Counter()
    for piece, row in zip(pieces, rows, strict=True):
        faces[read_value(piece.name), *(read_value(row[h]) if h in row else None for h in headings)] += piece.copies
    columns = [unreserved("_".join(re.findall(r"[^\W_]+", heading.lower()))) for heading in headings]
    errors = {n: table.errors[h] for n, h in enumerate([headings[0], *headings]) if h in table.errors}
    hand = draw_from_pieces(faces, drawn, blanks, f"the cards of {file.name}", columns)
    return replace(hand, notes=table.notes, errors=errors)
