"""The table in a designer's spreadsheet, and the choices that settle how it is read.

A source is a path, with any choices after it: `cards.xlsx#sheet=Version 2#name=Title#count=Qty#row7=skip`.
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Self

from designlab.errors import InputError, TwoReadings, as_path, unknown
from designlab.files.grids import Grid
from designlab.files.spelling import key, look_up
from designlab.words import listing

Source = str | PathLike[str]


class NoTable(InputError):
    """The file has no table of the kind that was looked for."""


class Ambiguous(InputError):
    """The file can be read in several ways. `candidates` maps the label of each to the source that chooses it."""

    candidates: Mapping[str, str]
    _endings: Sequence[str]

    @classmethod
    def between(cls, problem: str, source: Source, choice: str, options: Iterable[str]) -> Self:
        """The error for a problem that `#choice=option` after the source would settle."""
        error, endings = cls(problem), {f"{choice.capitalize()}: {each}": f"#{choice}={each}" for each in options}
        error.candidates = {label: f"{source}{ending}" for label, ending in endings.items()}
        error._endings = list(endings.values())
        return error

    @property
    def problem(self) -> str:
        """The message without the advice on what to type, for where the candidates are offered as buttons."""
        return str(self.args[0])

    def __str__(self) -> str:
        return f"{self.problem} To choose, add {listing(self._endings, 'or')} to the file's name."


@dataclass(frozen=True)
class Layout:
    """The table to look for."""

    columns: Mapping[str, Sequence[str]]
    """Each field, with the other headings that it may go by."""
    needs: Sequence[Collection[str]]
    """The headings must hold all the fields of one of these."""
    wanted: str
    """`needs` in words, to complete "No row of headings has ..."."""
    first_wins: Collection[str] = ()
    """Fields that take the earliest of their headings if several are there; for the others that is ambiguous."""
    familiar: Collection[str] = ()
    """Cells that tell the right sheet of a workbook from the others."""
    choices: Collection[str] = ()
    """What a source may choose besides its sheet, its columns, its rows and its hidden rows."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What a menu calls a field, where its name will not do."""
    reads_others: bool = False
    """Whether a row counts even if it has cells only in columns that are no field's."""


class Line(NamedTuple):
    """One row below the headings."""

    number: int
    cells: dict[str, str]
    """By field, without the blank ones."""
    others: dict[str, str]
    """The cells of the columns that are not used, by heading."""
    first_cell: str = ""
    """The leftmost that is not blank, which is where a label such as "Total" stands."""
    merged: Collection[str] = ()
    """The fields whose cell belongs to a row above, and is merged down over this one."""


@dataclass
class SheetTable:
    """The table that was found in a sheet, and a record of how it is read. A *field* is a column of the `Layout`."""

    source: str
    """For messages: the file's name, and the sheet's if it has several."""
    headings: dict[str, str]
    """By field, as the designer wrote them."""
    all_headings: Sequence[str]
    """From column A on, used or not."""
    title: str
    """Whatever stands above the headings."""
    about: list[str]
    """Where the table was found, in sentences."""
    given: Source
    """The path as it was given, with any #choices after it. It is empty for a list that was typed into a box."""
    choices: Mapping[str, str]
    layout: Layout
    grid: Grid
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    """What was assumed in reading it."""
    errors: dict[str, str] = field(default_factory=dict)
    """By heading, why a column cannot be calculated with. Whatever uses that column must refuse with it."""
    read_as: dict[int, str] = field(default_factory=dict)
    """By row, the card or game that it gave, in words."""
    skipped: dict[int, str] = field(default_factory=dict)
    """By row, why it was left out."""
    result: str = ""
    """What it all comes to, such as "54 cards"."""

    def where(self, line: Line, heading: str = "") -> str:
        """The file and the row, or with a heading the cell: "deck.csv, cell C3"."""
        if not heading:
            return f"{self.source}, {'row' if self.given else 'entry'} {line.number}"
        from openpyxl.utils import get_column_letter

        return f"{self.source}, cell {get_column_letter(self.all_headings.index(heading) + 1)}{line.number}"

    def role_of(self, heading: str) -> str:
        """The field that this column holds, or nothing."""
        return next((name for name, own in self.headings.items() if own == heading), "")

    def roles(self) -> dict[str, str]:
        """The fields that a menu offers for a column, with their labels. Of "player 1" and the like, only a few."""
        fields = [f for f in self.layout.columns if f in self.headings or not re.search(r"of \d|[5-9]|10", f)]
        return {"": "(other)"} | {name: self.layout.labels.get(name, name.replace("_", " ")) for name in fields}

    def note_rows(self, what: str, numbers: Sequence[int]) -> None:
        """Add a note such as "A blank count is 1: rows 3 and 5.", if there are any such rows."""
        if numbers and (note := f"{what}: {row_list(numbers)}.") not in self.notes:
            self.notes.append(note)

    def skip(self, why: str, lines: Iterable[Line]) -> None:
        """Leave these lines out, and note why."""
        numbers = sorted({line.number for line in lines})
        self.skipped |= dict.fromkeys(numbers, why)
        self.lines = [line for line in self.lines if line.number not in self.skipped]
        self.note_rows(why, numbers)

    def is_kept(self, line: Line) -> bool:
        """Whether the source says that this row is to be read, whatever it looks like."""
        return key(self.choices.get(f"row{line.number}", "")) == "read"

    def skips(self, line: Line, problem: str) -> bool:
        """Whether to leave out a doubtful row. Unless the source says, `problem` is raised as `Ambiguous`."""
        return self.choose(f"row{line.number}", ["read", "skip"], problem) == "skip"

    def choose(self, choice: str, options: Sequence[str], problem: str) -> str:
        """The option that the source chooses. If it makes no such choice, `problem` is raised as `Ambiguous`."""
        if not self.given:
            advice = "Take out what is not in the bag. Give each kind a count, and put a doubtful name in quotes."
            raise TwoReadings(f"{problem} {advice}")
        if (chosen := self.choices.get(choice)) is None:
            raise Ambiguous.between(problem, self.given, choice, options)
        if (option := look_up(chosen, {key(each): each for each in options})) is None:
            raise unknown(f"choice for #{choice}", chosen, options)
        return option


def row_list(numbers: Sequence[int], word: str = "row") -> str:
    """Row numbers in words, cut short after the first few.

    >>> row_list([4]), row_list(range(2, 12))
    ('row 4', 'rows 2, 3, 4, 5, 6 and 5 more')
    """
    shown = numbers if len(numbers) <= 6 else [*map(str, numbers[:5]), f"{len(numbers) - 5:,} more"]
    return f"{word}{'s' if numbers[1:] else ''} {listing(shown)}"


def split_source(source: Source) -> tuple[Path, dict[str, str]]:
    """The file, and the choices after its name."""
    path, *rest = [str(source)] if as_path(source).exists() else re.split(r"#(\w+)=", str(source))
    return Path(path), dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))


def with_role(source: Source, part: str, role: str) -> str:
    """The source with one choice changed, as the menus of the *as read* view do.

    For a row, `part` is like "row4", and `role` is "read" or "skip". For a column, `part` is its present field and its
    heading, as in "count=Qty" or, if it is unused, "=Art". Its new `role` is a field, or empty to leave it unused.
    """
    path, choices = split_source(source)
    before, is_column, heading = part.partition("=")
    if is_column:
        choices = {name: chosen for name, chosen in choices.items() if chosen != heading}
    choices |= {part: role} if not is_column else {role: heading} if role else {before: "none"}
    return str(path) + "".join(f"#{name.replace(' ', '_')}={chosen}" for name, chosen in choices.items())
