"""The base of every game's rules."""

from collections.abc import Iterable
from os import PathLike
from typing import Any, ClassVar, Self

from designlab.errors import InputError, as_path
from designlab.files import rules_file
from designlab.model.settings import Field, Settings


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
        return rules_file.read(cls, cls.game, cls.sheet, as_path(path))

    @classmethod
    def require(cls, rules: object) -> None:
        if not isinstance(rules, cls):
            given = f"those of {rules.title}" if isinstance(rules, Rules) else type(rules).__name__
            raise InputError(f"This needs the rules of {cls.title}, not {given}.")

    @classmethod
    def all_but(cls, *names: str) -> tuple[str, ...]:
        """The names of the other rules, for the `uses` of a question that sets these itself."""
        return tuple(name for name in cls.model_fields if name not in names)

    def assumptions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """The assumed rules, among those named, with their values."""
        fields = self._named(names)
        return tuple(f.describe(getattr(self, f.name)) for f in fields if f.setting.origin == "assumed")

    def differences(self, other: Self, names: Iterable[str] | None = None) -> list[tuple[str, str, str]]:
        """(rule, its value in `other`, its value here), wherever they differ."""
        changes = []
        for field in self._named(names):
            before, after = getattr(other, field.name), getattr(self, field.name)
            if field.kind == "rows":
                changes += _row_differences(field, before, after)
            elif before != after:
                changes.append((field.label, field.setting.show(before), field.setting.show(after)))
        return changes

    def _named(self, names: Iterable[str] | None) -> list[Field]:
        fields = self.fields()
        return [fields[name] for name in (fields if names is None else names)]


def _row_differences(field: Field, before: tuple[Any, ...], after: tuple[Any, ...]) -> list[tuple[str, str, str]]:
    """Rows are matched on their first column, which names them."""
    if before != after and not (before and after):
        return [(field.label, field.setting.show(before), field.setting.show(after))]
    old, new = ({next(iter(dict(row).values())): dict(row) for row in rows} for rows in (before, after))
    changes = []
    for name in old | new:
        if name not in old or name not in new:
            changes.append((str(name), *(("left out", "included") if name in new else ("included", "left out"))))
        else:
            changed = [column for column in old[name] if old[name][column] != new[name][column]]
            changes += [(f"{name}, {c}", str(old[name][c]), str(new[name][c])) for c in changed]
    return changes
