"""A game's own cards, or another table of its rules, from the spreadsheets that designers keep."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, TypeVar

from designlab.errors import InputError, unknown
from designlab.files.finding import read_table
from designlab.files.incoming import located
from designlab.files.piece_lists import CHOICES, COUNT_HEADINGS, NAME_HEADINGS, pieces_in
from designlab.files.sheets import Layout, SheetTable, Source, row_list
from designlab.files.spelling import as_number, is_average, is_total, key, look_up
from designlab.settings import Difference, Field, Settings
from designlab.words import listing, plural

Row = TypeVar("Row", bound=Settings)
AnyCard = Any
"""A row with a `name` and a `count`."""
_ALIASES = {"name": NAME_HEADINGS, "count": COUNT_HEADINGS, "effect": ("effects", "do"), "colour": ("color", "colours")}


class SheetRows(NamedTuple):
    """What a game read from a sheet: its cards or chart rows, and the table that they came from."""

    rows: tuple[Any, ...]
    table: SheetTable
    result: list[str]
    """The rows, in sentences."""


class KnownCards:
    """A game's own cards, for which a sheet need give only a name. Their class may list `other_names` for them."""

    def __init__(self, card: type[Settings], known: Iterable[AnyCard]) -> None:
        self.card, by_name = card, {each.name: each for each in known}
        others = {old: by_name[new] for old, new in getattr(card, "other_names", {}).items() if new in by_name}
        self.spellings: dict[str, AnyCard] = by_name | others
        self._by_key = {key(spelling): each for spelling, each in reversed(self.spellings.items())}

    def find(self, name: str) -> AnyCard | None:
        """The known card of this name, in any spelling; None if there is none."""
        return self.spellings.get(name) or look_up(name, self._by_key)

    def complete(self, values: Mapping[str, Any]) -> AnyCard:
        """The card with these columns. A known card keeps its own name, and its usual value in the others."""
        name = str(values.get("name", ""))
        if usual := self.find(name):
            return self.card(**{**dict(usual), "count": 1, **values, "name": usual.name})
        numbers = [f.name for f in self.card.fields().values() if f.is_number and f.name != "count"]
        if name and self.spellings and "effect" not in values and not any(map(values.get, numbers)):
            advice = f"For a new card, fill in its {listing([*numbers, 'effect'], 'or')} column."
            raise InputError(f"{unknown('card', name, self.spellings)} {advice}")
        return self.card(**{"count": 1, **values})


def read_rows(source: Source, row: type[Settings], known: Sequence[AnyCard] = ()) -> SheetRows:
    """The rows of a sheet whose columns are named after the fields of `row`: a card list if one is `count`."""
    table = read_table(source, _layout(row, known))
    return _card_list(table, KnownCards(row, known)) if "count" in row.model_fields else _chart(table, row)


def read_cards(source: Source, card: type[Row], known: Iterable[Row] = ()) -> tuple[Row, ...]:
    """One `card` for each name in the sheet. `card` has `name` and `count`; known cards need only those."""
    return read_rows(source, card, tuple(known)).rows


def read_sheet(source: Source, rules_type: type[Settings]) -> SheetRows:
    """The card list or chart of this game."""
    if not (usual := usual_rows(rules_type)):
        raise InputError("These rules have no card list or chart to read from a sheet.")
    return read_rows(source, type(usual[0]), usual)


def describe_sheet(path: Source, rules_type: type[Settings]) -> list[str]:
    """What this game reads from the sheet and what it passes over, in sentences. The last is the result."""
    _, table, result = read_sheet(path, rules_type)
    return [*table.about, *table.notes, *result]


def sheet_as_read(source: Source, rules_type: type[Settings]) -> SheetTable:
    """This game's card list or chart with what each row was read as, as far as it can be read."""
    with suppress(InputError):
        return read_sheet(source, rules_type).table
    usual = usual_rows(rules_type)
    return read_table(source, _layout(type(usual[0]), usual))


def usual_rows(rules_type: type[Settings]) -> tuple[Settings, ...]:
    """The rows of the game's sheet under its default rules."""
    return getattr(rules_type(), getattr(rules_type, "sheet", ""), ())


def choice_of(field: Field, text: str) -> Any:
    """The choice with this value or label, in any case or spacing; None if there is none."""
    choices = field.setting.choices or {}
    by_key = {key(label): value for value, label in choices.items()} | {key(str(value)): value for value in choices}
    return look_up(text.rstrip("."), by_key)


def _layout(row: type[Settings], known: Sequence[AnyCard]) -> Layout:
    """The table to look for. A chart needs every column, since a misspelt one would silently give its default."""
    columns = {name: _ALIASES.get(name, (field.label, f"{name}s")) for name, field in row.fields().items()}
    if "count" not in columns:
        return Layout(columns, [columns], f"the columns {listing(columns)}")
    wanted = "a column called name, title or card"
    return Layout(columns, [["name"]], wanted, ["name"], familiar=KnownCards(row, known).spellings, choices=CHOICES)


def _value(field: Field, text: str) -> Any:
    """A cell as its field takes it. What is no number is passed on, for the field to refuse in its own words."""
    if not field.setting.choices:
        return text if field.kind == "text" or (number := as_number(text)) is None else number
    if (choice := choice_of(field, text)) is None:
        raise unknown(field.label.lower(), text, map(str, field.setting.choices))
    return choice


def _chart(table: SheetTable, row: type[Settings]) -> SheetRows:
    """A `row` for each line of the table. Its first field names it."""
    rows = dict[object, Settings]()
    table.skip("Skipped as totals", [x for x in table.lines if is_total(x.first_cell) or is_average(x.first_cell)])
    for line in table.lines:
        with located(table.where(line)):
            read = row(**{name: _value(row.fields()[name], text) for name, text in line.cells.items()})
            column, label = next(iter(read))
            table.read_as[line.number] = str(label)
            if rows.setdefault(label, read) is not read:
                raise InputError(f"This row repeats {label}. Keep one row for each {column}.")
    table.note_rows("A blank is 0", [line.number for line in table.lines if len(line.cells) < len(row.fields())])
    return SheetRows(tuple(rows.values()), table, [f"That gives {plural(len(rows), 'row')}."])


def _card_list(table: SheetTable, known: KnownCards) -> SheetRows:
    """The cards in the table. Rows with one name add up to one card."""
    fields = known.card.fields()
    _drop_prose(table, known)
    cleared = {name: "" for name in table.headings if fields[name].kind == "text"}
    cards: dict[str, AnyCard] = {}
    rows_of: dict[str, list[int]] = {}
    for piece in pieces_in(table, known.find if known.spellings else None):
        with located(table.where(piece.line)):
            values = {name: _value(fields[name], text) for name, text in piece.line.cells.items()}
            card = known.complete(cleared | values | {"name": piece.name, "count": piece.copies})
            if (spelt := key(card.name)) in cards:
                card = _added_together(cards[spelt], card, rows_of[spelt])
        if spelt.removesuffix("s") != key(piece.name).removesuffix("s") and spelt not in cards:
            table.notes.append(f"{piece.name!r} was taken for {card.name}.")
        cards[spelt], table.read_as[piece.line.number] = card, f"{piece.copies:,} × {card.name}"
        rows_of.setdefault(spelt, []).append(piece.line.number)
    counts = {card.name: card.count for card in cards.values()}
    for name, numbers in zip(counts, rows_of.values(), strict=True):
        table.note_rows(f"Added together as {name}", numbers if numbers[1:] and "count" in table.headings else [])
    total = f"That gives {plural(sum(counts.values()), 'card')}: {listing(f'{n:,} × {c}' for c, n in counts.items())}."
    novelties = filter(None, (_what_is_new(card, known) for card in cards.values()))
    return SheetRows(tuple(cards.values()), table, [*novelties, total])


def _drop_prose(table: SheetTable, known: KnownCards) -> None:
    """Blank known cards' cells in a column such as "Effect" or "When", if it holds the text printed on them."""
    for name, heading in table.headings.items():
        field = known.card.fields()[name]
        lines = [line for line in table.lines if name in line.cells and field.kind == "choice"]
        strange = [line for line in lines if choice_of(field, line.cells[name]) is None]
        if 2 * sum(line.cells[name].count(" ") >= 2 for line in strange) > len(lines) or (
            strange and name != "effect" and "effect" not in table.headings
        ):
            table.notes.append(f"The column {heading!r} holds your own words, so known cards keep their usual {name}.")
            for line in strange:
                if known.find(line.cells.get("name", "")):
                    del line.cells[name]


def _differences(card: Settings, other: Settings) -> list[Difference]:
    """How two cards differ, apart from their names and counts."""
    return card.differences(other, (name for name in card.fields() if name not in ("name", "count")))


def _added_together(first: AnyCard, again: AnyCard, rows: list[int]) -> AnyCard:
    """One card with the counts of both, which must otherwise be alike. `rows` are where the first was read."""
    for column, there, here in _differences(again, first):
        raise InputError(
            f"{first.name} has {column.lower()} {here} here, but {there} in {row_list(rows)}. "
            "Give different cards different names."
        )
    return first.with_changes(count=first.count + again.count)


def _what_is_new(card: AnyCard, known: KnownCards) -> str:
    """How a card differs from the known one of its name, or from a blank card."""
    usual = known.find(name := card.name)
    changes = [
        f"{column.lower()} {value if value.isdigit() else f'“{value}”'}"
        for column, _, value in _differences(card, usual or card.model_construct())
    ]
    if not usual:
        return f"{name} is a new card: {listing(changes or ['no effect'])}."
    return f"{name} differs from the usual card: {listing(changes)}." if changes else ""
