"""Card lists and other tables of rows, from the spreadsheets that designers keep."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from os import PathLike
from typing import Any, Generic, TypeVar

from designlab.errors import InputError, unknown
from designlab.files.incoming import located
from designlab.files.sheets import Layout, Line, Table, read_table, row_list
from designlab.files.spelling import as_number, key, look_up
from designlab.model.settings import Field, Settings
from designlab.model.words import listing, plural

Row = TypeVar("Row", bound=Settings)

NAME_HEADINGS = ("name", "card name", "title", "card title", "card")
COUNT_HEADINGS = ("count", "qty", "quantity", "copies", "@count", "duplication", "card count")
_MIGHT_BE_COUNTS = ("number", "num", "amount", "total", "cards", "frequency", "freq", "howmany", "indeck", "n", "#")


def read_cards(path: str | PathLike[str], card: type[Row], known: Iterable[Row] = ()) -> tuple[Row, ...]:
    """One `card` for each name in the sheet. `card` has `name` and `count`; known cards need only those."""
    return _read_cards(path, KnownCards(card, known))[0]


def read_rows(path: str | PathLike[str], row: type[Row]) -> tuple[Row, ...]:
    """One `row` for each line of a sheet whose columns are named after its fields."""
    return _read_rows(path, row)[0]


def describe_sheet(path: str | PathLike[str], rules_type: type[Settings]) -> list[str]:
    """What this game reads from the sheet and what it passes over, in sentences. The last is the result."""
    usual = usual_rows(rules_type)
    if not usual:
        raise InputError("These rules have no card list or chart to read from a sheet.")
    row = type(usual[0])
    return (_read_cards(path, KnownCards(row, usual)) if is_card(row) else _read_rows(path, row))[1]


def usual_rows(rules_type: type[Settings]) -> tuple[Settings, ...]:
    """The rows of the game's sheet under its default rules."""
    sheet = getattr(rules_type, "sheet", "")
    return getattr(rules_type(), sheet) if sheet else ()


def is_card(row: type[Settings]) -> bool:
    return {"name", "count"} <= row.model_fields.keys()


def _cell_value(field: Field, text: str) -> Any:
    """A cell as its field takes it. What is no number is passed on, for the field to refuse in its own words."""
    if field.is_number:
        return text if (number := as_number(text)) is None else number
    if field.kind != "choice":
        return text
    if (choice := choice_of(field, text)) is None:
        raise unknown(field.label.lower(), text, map(str, field.setting.choices or ()))
    return choice


def choice_of(field: Field, text: str) -> Any:
    """The choice with this value or label, in any case or spacing; None if there is none."""
    choices = field.setting.choices or {}
    return look_up(text, {key(label): v for v, label in choices.items()} | {key(str(v)): v for v in choices})


class KnownCards(Generic[Row]):
    """The cards that need only a name. A card class may list `other_names`: {name: the known card's name}."""

    def __init__(self, card: type[Row], known: Iterable[Row]) -> None:
        self.card = card
        self.by_name = {dict(each)["name"]: each for each in known}
        others = {old: new for old, new in getattr(card, "other_names", {}).items() if new in self.by_name}
        self.spellings: dict[str, str] = {name: name for name in self.by_name} | others
        self._by_key = {key(spelling): self.by_name[name] for spelling, name in reversed(self.spellings.items())}
        self.defining = [name for name, field in card.fields().items() if field.kind != "text" and name != "count"]

    def find(self, name: str) -> Row | None:
        return self.by_name.get(name) or look_up(name, self._by_key)

    def complete(self, values: Mapping[str, Any]) -> Row:
        """The card with these columns. A known card keeps its own name, and its usual value in the others."""
        name = str(values.get("name", ""))
        if usual := self.find(name):
            return self.card(**{**dict(usual), "count": 1, **values, "name": dict(usual)["name"]})
        if name and self.by_name and not any(self._defines(column, values) for column in self.defining):
            advice = f"For a new card, fill in its {listing(self.defining, 'or')} column."
            raise InputError(f"{unknown('card', name, self.spellings)} {advice}")
        return self.card(**{"count": 1, **values})

    def _defines(self, column: str, values: Mapping[str, Any]) -> bool:
        """A 0 does not: it is what a misspelt name would have beside it too."""
        return column in values and (self.card.fields()[column].kind == "choice" or bool(values[column]))


def _layout(row: type[Settings]) -> Layout:
    """Every column is needed, since a misspelt one would silently give its default."""
    columns = {name: (f.label, f"{name}s", name.replace("our", "or")) for name, f in row.fields().items()}
    return Layout(columns, [columns], f"the columns {listing(columns)}")


def _values(row: type[Settings], cells: Mapping[str, str]) -> dict[str, Any]:
    return {name: _cell_value(row.fields()[name], text) for name, text in cells.items()}


def _read_rows(path: str | PathLike[str], row: type[Row]) -> tuple[tuple[Row, ...], list[str]]:
    table, rows = read_table(path, _layout(row)), []
    for line in table.lines:
        if not line.is_total:
            with located(table.where(line)):
                rows.append(row(**_values(row, table.readable(line))))
    if not rows:
        raise InputError(f"{table.source} has no rows below its headings.")
    table.note_rows("Skipped as totals", [line.number for line in table.lines if line.is_total])
    return tuple(rows), [*table.notes, f"That gives {plural(len(rows), 'row')}."]


def _read_cards(path: str | PathLike[str], known: KnownCards[Row]) -> tuple[tuple[Row, ...], list[str]]:
    layout = Layout(
        {**_layout(known.card).columns, "name": NAME_HEADINGS, "count": COUNT_HEADINGS},
        needs=[["name"]],
        wanted="a column called name, title or card",
        first_wins=["name"],
        familiar=known.spellings,
    )
    table = read_table(path, layout)
    if "count" not in table.headings:
        _refuse_likely_counts(table)
        table.notes.append("There is no count column, so each row is one card.")
    _drop_prose(table, known)
    deck = _Deck(table, known)
    for line in table.lines:
        with located(table.where(line)):
            deck.add(line)
    if not deck.cards:
        raise InputError(f"{table.source} has no cards below its headings.")
    return tuple(deck.cards.values()), deck.notes()


def _refuse_likely_counts(table: Table) -> None:
    """Counts under a heading that is not recognised would silently give one of each card."""
    lines = [line for line in table.lines if "name" in line.cells and not line.is_total]
    rows = [{**line.others, **{table.headings[name]: cell for name, cell in line.cells.items()}} for line in lines]
    repeated = len({key(line.cells["name"]) for line in lines}) < len(lines)
    for heading in dict.fromkeys(heading for row in rows for heading in row):
        spelt, cells = key(heading), [row[heading] for row in rows if heading in row]
        close = get_close_matches(spelt, COUNT_HEADINGS, cutoff=0.75) or any(h in spelt for h in COUNT_HEADINGS)
        vague = not repeated and rows[0].get(heading) and any(spelt in (h, f"{h}ofcards") for h in _MIGHT_BE_COUNTS)
        is_numbering = len(cells) > 1 and cells == [str(n) for n in range(1, len(cells) + 1)]
        if (close or vague) and any(cell[0].isdigit() for cell in cells) and not is_numbering:
            raise InputError(
                f"{table.source}: The column {heading!r} may be the number of copies. If it is, call it 'count'. "
                "If not, add a count column; a blank count is 1."
            )


def _drop_prose(table: Table, known: KnownCards[Row]) -> None:
    """A column such as "Effect" often holds the text printed on the card. A known card does not need it."""
    for name, heading in table.headings.items():
        field = known.card.fields()[name]
        cells = [line.cells[name] for line in table.lines if name in line.cells and field.kind == "choice"]
        if 2 * sum(choice_of(field, cell) is None and cell.count(" ") >= 2 for cell in cells) <= len(cells):
            continue
        table.notes.append(f"The column {heading!r} holds sentences, so known cards keep their usual {name}.")
        for place, line in enumerate(table.lines):
            if known.find(line.cells.get("name", "")) and choice_of(field, line.cells.get(name, "")) is None:
                table.lines[place] = replace(line, cells={k: v for k, v in line.cells.items() if k != name})


class _Deck(Generic[Row]):
    """The cards of a sheet, gathered a line at a time."""

    def __init__(self, table: Table, known: KnownCards[Row]) -> None:
        self.cards: dict[str, Row] = {}
        self._table, self._known = table, known
        self._rows_of: dict[str, list[int]] = {}
        self._noted: dict[str, list[int]] = {}
        self._renamed: dict[str, str] = {}
        self._all: Counter[str] = Counter()
        self._section: Counter[str] = Counter()

    def add(self, line: Line) -> None:
        if self._is_total(line):
            self._note("Skipped as totals", line)
            self._section = Counter()
            return
        cells = self._table.readable(line)
        if as_number(cells.get("count", "")) == 0:
            self._note("Left out, with a count of 0", line)
            return
        if "name" not in cells:
            raise InputError(f"The card has no name under {self._table.headings['name']!r}.")
        if "count" in self._table.headings and "count" not in cells:
            self._note("A blank count is 1", line)
        fields = self._known.card.fields()
        cleared = {name: "" for name in self._table.headings if fields[name].kind == "text"}
        card = self._known.complete(cleared | _values(self._known.card, cells))
        name, count = dict(card)["name"], dict(card)["count"]
        if key(name) != key(cells["name"]):
            self._renamed[cells["name"]] = name
        for sums in (self._all, self._section):
            sums.update(cards=count, written=count if "count" in cells else 0)
        self._merge(key(name), card)
        self._rows_of.setdefault(key(name), []).append(line.number)

    def notes(self) -> list[str]:
        table, cards = self._table, {spelt: dict(card) for spelt, card in self.cards.items()}
        for what, numbers in self._noted.items():
            table.note_rows(what, numbers)
        for spelt, numbers in self._rows_of.items():
            table.note_rows(f"Added together as {cards[spelt]['name']}", numbers if len(numbers) > 1 else [])
        table.notes += [f"{typed!r} was taken for {name}." for typed, name in self._renamed.items()]
        for card in self.cards.values():
            table.notes += self._novelty(card)
        counts = listing(f"{card['count']:,} × {card['name']}" for card in cards.values())
        return [*table.notes, f"That gives {plural(self._all['cards'], 'card')}: {counts}."]

    def _novelty(self, card: Row) -> list[str]:
        """How a card differs from the known one of its name, or from a blank card."""
        name = dict(card)["name"]
        usual = self._known.find(name)
        before = dict(usual or self._known.card.model_construct())
        changes = [f"{k} {value}" for k, value in card if k not in ("name", "count") and value != before.get(k)]
        if usual:
            return [f"{name} differs from the usual card: {listing(changes)}."] if changes else []
        return [f"{name} is a new card: {listing(changes or ['no effect'])}."]

    def _note(self, what: str, line: Line) -> None:
        self._noted.setdefault(what, []).append(line.number)

    def _is_total(self, line: Line) -> bool:
        """A total must match all the cards above it, or those since the last total.

        A spreadsheet's own sum leaves out the blank counts, so that matches too. A row with no name is a
        total only if it is the last, and matches.
        """
        if self._known.find(line.cells.get("name", "")) or ("name" in line.cells and not line.is_total):
            return False
        stated = None
        with suppress(InputError):
            stated = as_number(line.cells.get("count") or re.sub(r"\D", "", line.cells.get("name", "")))
        matches = stated in (*self._all.values(), *self._section.values())
        if line.is_total and stated is not None and not matches:
            raise InputError(
                f"The total says {stated:,}, but the rows above it add up to {self._all['cards']:,}. "
                "Correct the total or the counts."
            )
        return line.is_total or (matches and line is self._table.lines[-1])

    def _merge(self, spelt: str, card: Row) -> None:
        """Rows of one name add up, if they are the same card."""
        if spelt not in self.cards:
            self.cards[spelt] = card
            return
        first, again = dict(self.cards[spelt]), dict(card)
        for name in first:
            if name not in ("name", "count") and first[name] != again[name]:
                raise InputError(
                    f"{first['name']} has {name} {again[name]!r} here, but {first[name]!r} in "
                    f"{row_list(self._rows_of[spelt])}. Give different cards different names."
                )
        self.cards[spelt] = self.cards[spelt].with_changes(count=first["count"] + again["count"])
