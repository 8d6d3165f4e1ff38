"""A bag typed as text, or kept as a deck sheet."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

from designlab.files.piece_lists import read_pieces
from designlab.files.places import workbook_folder
from designlab.odds.formulas.notation import Face, Handful, drawing, merged_names, read_bag, read_value


def is_sheet(bag: str) -> bool:
    return bool(re.search(r"\.(csv|tsv|txt|xlsx?|ods)(#.*)?$", bag.strip(), re.IGNORECASE))


def draw_from(bag: str, drawn: int, blanks: int = 0) -> Handful:
    """A sheet is looked for at its path, then in `data/own_game`. Its columns go by their headings."""
    if not is_sheet(bag):
        return drawing(drawn, {(name,): count for name, count in read_bag(bag).items()}, blanks=blanks)
    path = Path(bag.strip())
    is_here = Path(bag.strip().partition("#")[0]).is_file()
    pieces, table = read_pieces(path if is_here else workbook_folder("data", "own_game") / path)
    rows = [{table.headings["name"]: piece.name, **piece.columns} for piece in pieces]
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    faces: Counter[Face] = Counter()
    for piece, row in zip(pieces, rows, strict=True):
        faces[read_value(piece.name), *(read_value(row[h]) if h in row else None for h in headings)] += piece.copies
    columns = [str(read_value(heading)) for heading in headings]
    merged = [note for h in headings for note in merged_names(row[h] for row in rows if h in row)]
    return replace(drawing(drawn, faces, columns, blanks), notes=[*table.notes, *merged[:3]])
