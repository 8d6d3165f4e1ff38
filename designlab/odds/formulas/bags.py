"""A draw from a bag that is typed, as in "red: 5, blue: 3", or from the cards of a deck sheet."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from designlab.errors import InputError, whole
from designlab.files.piece_lists import Piece, pieces_as_read, read_pieces, typed_pieces
from designlab.files.places import workbook_folder
from designlab.files.sheets import SheetTable, split_source
from designlab.odds.draws import MAX_KINDS, MAX_PIECES
from designlab.odds.formulas.helpers import Face
from designlab.odds.formulas.names import Value, read_value, spoken
from designlab.odds.formulas.notation import Group, Handful

MOST_LISTED = 8


def is_sheet(bag: str) -> bool:
    """Whether this text names a deck sheet, and does not list the pieces itself."""
    return bool(re.search(r"\.(csv|tsv|txt|md|xlsx?|ods)(#.*)?$", bag.strip(), re.IGNORECASE))


def sheet_as_read(name: str) -> SheetTable:
    """A deck sheet with what each of its rows was read as."""
    return pieces_as_read(_path(name))


def read_bag(text: str) -> dict[Value, int]:
    """The number of pieces of each kind in a typed bag.

    >>> read_bag("5 Red, dark blue: 3, green x2, +1: 4, total: 14")
    {'red': 5, 'dark_blue': 3, 'green': 2, 1: 4}
    """
    pieces = typed_pieces(text)[0]
    names = _kinds(pieces)
    whole("The number of kinds", len(names), 1, MAX_KINDS)
    for name, times in Counter(names).items():
        if times > 1:
            raise InputError(f"{spoken(name)!r} is listed twice.")
        if name in ("hand", "if", "else", "and", "or", "not", "in"):
            raise InputError(f"{name!r} means something else in a formula. Give those pieces another name.")
    return {name: piece.copies for name, piece in zip(names, pieces, strict=True)}


def draw_from(bag: str, drawn: int, blanks: int = 0) -> Handful:
    """A draw of so many pieces from a typed bag or a deck sheet, with some `blanks` added that count for nothing.

    A formula knows a sheet's columns by their headings.
    """
    faces, headings, notes, errors = Counter[Face](), list[str](), list[str](), dict[int, str]()
    if is_sheet(bag):
        pieces, table = read_pieces(_path(bag))
        headings = [table.headings["name"], *dict.fromkeys(heading for piece in pieces for heading in piece.columns)]
        for name, piece in zip(_kinds(pieces), pieces, strict=True):
            cells = (read_value(piece.columns[h]) if h in piece.columns else None for h in headings[1:])
            faces[name, name, *cells] += piece.copies
        contents, notes = f"the cards of {split_source(_path(bag))[0].name}", table.notes
        errors = {n: table.errors[h] for n, h in enumerate(headings, 1) if h in table.errors}
    else:
        faces.update({(name,): count for name, count in read_bag(bag).items()})
        kinds = [f"{n:,} {spoken(k) if spoken(k)[:1].isalpha() else f'of “{spoken(k)}”'}" for (k,), n in faces.items()]
        more = f", {len(kinds) - MOST_LISTED} more kinds"
        contents = ", ".join(kinds[:MOST_LISTED]) + more if kinds[MOST_LISTED + 1 :] else ", ".join(kinds)
    faces[(None,) * (len(headings) + 1)] = blanks
    size = whole("The size of the bag", faces.total(), 0, 2 * MAX_PIECES)
    if whole("The number drawn", drawn, 0, MAX_PIECES) > size:
        raise InputError(f"The bag holds {size:,}, so {drawn:,} cannot be drawn.")
    columns = ["hand", *("_".join(re.findall(r"[^\W_]+", heading.lower())) for heading in headings)]
    words = f"{size:,} pieces ({contents}{f', {blanks:,} others' if blanks else ''})"
    return Handful([Group(drawn, faces, range(drawn))], words, columns, is_drawn=True, notes=notes, errors=errors)


def _path(name: str) -> Path:
    """A sheet is looked for at its path, then in `data/own_game`."""
    path = Path(name.strip())
    return path if split_source(path)[0].is_file() else workbook_folder("data", "own_game") / path


def _kinds(pieces: Sequence[Piece]) -> list[Value]:
    """Each piece's name as a value. +2 is the number 2, but beside a plain 2 it is a kind of its own."""
    plain = {read_value(piece.name) for piece in pieces if not piece.name.startswith("+")}
    values = [(piece.name.startswith("+"), read_value(piece.name)) for piece in pieces]
    return [f"+_{value}" if is_signed and value in plain else value for is_signed, value in values]
