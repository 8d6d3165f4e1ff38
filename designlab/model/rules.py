"""The base of every game's rules."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest
from os import PathLike
from typing import Any, ClassVar, Self

from designlab.errors import InputError, as_path, unknown
from designlab.files import rules_file
from designlab.settings import Difference, Field, Kind, Settings

NEAREST_STEPS = 8


class Rules(Settings):
    """One version of a game. Each field is `written` by the game's designer or `assumed` by us."""

    game: ClassVar[str] = "any"
    """The game's name in files, and its folder in `data/`."""
    title: ClassVar[str] = "Any game"
    designer: ClassVar[str] = ""
    sheet: ClassVar[str] = ""
    """The attribute that holds the game's spreadsheet rows, if any. It can be set to rows or to a path."""

    def save(self, path: str | PathLike[str], *, overwrite: bool = False, name: str = "") -> None:
        """Write these rules as TOML. With `overwrite`, an existing file is updated and keeps its comments."""
        rules_file.write(self, self.game, as_path(path), overwrite=overwrite, name=name)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        return rules_file.read(cls, cls.game, as_path(path))

    @classmethod
    def require(cls, rules: object) -> None:
        if not isinstance(rules, cls):
            given = f"those of {rules.title}" if isinstance(rules, Rules) else type(rules).__name__
            raise InputError(f"This needs the rules of {cls.title}, not {given}.")

    @classmethod
    def all_but(cls, *names: str) -> tuple[str, ...]:
        """The names of the other rules, for the `uses` of a question that sets these itself."""
        return tuple(name for name in cls.model_fields if name not in names)

    @classmethod
    def most_players(cls) -> int:
        limits = cls.fields()["players"].setting.limits if "players" in cls.fields() else None
        return int(limits[1]) if limits else 6

    def with_changes(self, /, **changes: Any) -> Self:
        """A validated copy with some rules changed, or some of the `cells`."""
        rules = super().with_changes(**{name: value for name, value in changes.items() if "." not in name})
        for name in (name for name in changes if "." in name):
            rules = rules._with_cell(name, changes[name])
        return rules

    def cells(self) -> dict[str, Field]:
        """The numbers inside rows, by names such as "supplies.Dynamite.count" and "house_rules.1.amount"."""
        names = (
            f"{rule}.{label}.{column}"
            for rule, field in self.fields().items()
            if field.kind == "rows"
            for label, row in _labelled(getattr(self, rule)).items()
            for column in row.relevant()
            if row.fields()[column].kind in ("whole", "formula")
        )
        return {name: self.cell(name) for name in names}

    @classmethod
    def cell(cls, name: str) -> Field:
        rule, label, column = _parts(name)
        if rule not in cls.fields() or cls.fields()[rule].kind != "rows":
            raise unknown("list of rows", rule, [f.name for f in cls.fields().values() if f.kind == "rows"])
        columns = cls.fields()[rule].row.fields()
        if column not in columns:
            raise unknown("column", column, columns)
        row = f"{cls.fields()[rule].label.removesuffix('s')} {label}" if label.isdigit() else label
        setting = columns[column].setting
        kind: Kind = "whole" if columns[column].kind == "formula" else columns[column].kind
        return Field(name, kind, replace(setting, label=f"{row}, {setting.label.lower()}"))

    def _with_cell(self, name: str, value: Any) -> Self:
        rule, label, column = _parts(self.cell(name).name)
        rows = _labelled(getattr(self, rule))
        if label not in rows:
            raise unknown(f"row of {self.fields()[rule].label.lower()}", label, rows)
        rows[label] = rows[label].with_changes(**{column: value})
        return self.with_changes(**{rule: tuple(rows.values())})

    def idle(self) -> set[str]:
        """The rules that cannot matter beside the others, such as the wording of a card that is not in the deck."""
        return set()

    def ideas(self) -> dict[str, list[dict[str, Any]]]:
        """Changes worth a try, by label and smallest first: each other choice, and a few steps of each slider."""
        ideas = {}
        for name, field in self.fields().items():
            now = getattr(self, name)
            others = [value for value in field.options() if value != now]
            if field.is_number:
                others = sorted(others, key=lambda value: abs(value - now))[:NEAREST_STEPS]
            if others and name not in {"players", "turn_limit", *self.idle()}:
                ideas[field.label] = [{name: value} for value in others]
        return ideas

    def assumptions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """The assumed rules, among those named, with their values."""
        fields = [self.fields()[name] for name in (self.fields() if names is None else names)]
        return tuple(f.describe(getattr(self, f.name)) for f in fields if f.setting.origin == "assumed")

    def _differences(self, field: Field, before: Any, after: Any) -> list[Difference]:
        """Rows are matched by name; those without one go by what they say."""
        old, new = (_labelled(rows if field.kind == "rows" else ()) for rows in (before, after))
        if (old or new) and all(label.isdigit() for label in old | new):
            gone, come = (
                [r.sentence(self).rstrip(".") for r in a if r not in b] for a, b in ((before, after), (after, before))
            )
            if not (gone or come):
                return [Difference(field.label, "in one order", "in another")]
            return [Difference(field.label.removesuffix("s"), *p) for p in zip_longest(gone, come, fillvalue="none")]
        if not (old and new):
            return super()._differences(field, before, after)
        return [each for name in old | new for each in _row_differences(name, old.get(name), new.get(name))]


def _parts(cell: str) -> tuple[str, str, str]:
    rule, _, rest = cell.partition(".")
    label, _, column = rest.rpartition(".")
    return rule, label, column


def _labelled(rows: Iterable[Any]) -> dict[str, Any]:
    """Rows by their name, or by their number if they have no name or share it."""
    labelled: dict[str, Any] = {}
    for number, row in enumerate(rows, 1):
        name = getattr(row, "name", None) or getattr(row, "colour", None)
        labelled[name if name and name not in labelled else str(number)] = row
    return labelled


def _row_differences(name: str, before: Any, after: Any) -> list[Difference]:
    if not (before and after):
        return [Difference(name, *("included" if row else "left out" for row in (before, after)))]
    pairs = zip(before, after, strict=True)
    return [Difference(f"{name}, {column}", str(was), str(now)) for (column, was), (_, now) in pairs if was != now]
