"""The base of every game's rules."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from hashlib import sha256
from itertools import zip_longest
from os import PathLike
from typing import Annotated, Any, ClassVar, Literal, NamedTuple, Self

from designlab.errors import InputError, as_path, unknown
from designlab.files import rules_file
from designlab.lazy import CONVERTERS
from designlab.settings import Difference, Field, Kind, Setting, Settings

NEAREST_STEPS = 8
FairGap = Annotated[
    float,
    Setting(
        "Seats are fair within (points)",
        "Not a rule, but your line for every page: how far the best seat's wins may be above the worst's.",
        limits=(0, 100),
        slider=(1, 10),
    ),
]
"""For a field `fair_gap` of a game's rules. It is kept with them so that every page goes by the same line."""
Ideas = Mapping[str, Sequence[Mapping[str, Any]]]
"""By a label that reads as a change, the steps of each idea from the smallest up. A step is some changes of rules."""


class Remedies(NamedTuple):
    """Some ideas for one `flaw` of a game, which shows in these `metrics` of its questions."""

    flaw: str
    metrics: tuple[str, ...]
    ideas: Ideas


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
        """The rules in a TOML file. Any that it leaves out keep their standard values."""
        return rules_file.read(cls, cls.game, as_path(path))

    @classmethod
    def require(cls, rules: object) -> None:
        """Refuse anything that is not the rules of this game."""
        if not isinstance(rules, cls):
            given = f"those of {rules.title}" if isinstance(rules, Rules) else type(rules).__name__
            raise InputError(f"This needs the rules of {cls.title}, not {given}.")

    @classmethod
    def all_but(cls, *names: str) -> tuple[str, ...]:
        """The names of all rules but these, for the `uses` of a question that sets these itself."""
        return tuple(name for name in cls.model_fields if name not in names)

    @classmethod
    def most_players(cls) -> int:
        """The largest number of players that the rules allow."""
        limits = cls.fields()["players"].setting.limits if "players" in cls.fields() else None
        return int(limits[1]) if limits else 6

    @property
    def seat_count(self) -> int:
        """The number of players, or 0 for a game that has no such rule."""
        return int(dict(self).get("players", 0))

    def seating(self, players: int) -> Self:
        """The rules for this many players, unless they were already set for another number."""
        if self.seat_count not in (players, type(self).model_fields["players"].default):
            raise InputError(f"The rules are for {self.seat_count} players, but {players} are given.")
        return self.with_changes(players=players)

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
        """The field for one of the `cells`, by its dotted name."""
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

    def as_usual(self, *names: str) -> Self:
        """A copy with those of these rules that the game has put back to their standard values."""
        usual = dict(type(self)())
        return self.with_changes(**{name: usual[name] for name in names if name in usual})

    @property
    def fingerprint(self) -> str:
        """A digest that tells these rules from others. Stored names are made of it, so no release may change it."""
        return sha256(self.model_dump_json(exclude={"fair_gap"}).encode()).hexdigest()

    def remedies(self) -> list[Remedies]:
        """Changes worth a try, by the flaw that they treat. Any game has these: each other choice, and each slider."""
        ideas: dict[str, Sequence[Mapping[str, Any]]] = {}
        for name, field in self.fields().items():
            if name not in {"players", "turn_limit", "fair_gap", *self.idle()}:
                steps = self._steps(field)
                if field.is_number:
                    ideas[f"Raise or lower “{field.label}”"] = steps
                else:
                    ideas |= {field.describe(step[name]): [step] for step in steps}
        return [Remedies("Other changes", (), ideas)]

    def _steps(self, field: Field) -> list[dict[str, Any]]:
        """The other values of a rule's menu, or the nearest few of its slider."""
        now = getattr(self, field.name)
        others = [value for value in field.options() if value != now]
        nearest = sorted(others, key=lambda value: abs(value - now))[:NEAREST_STEPS] if field.is_number else others
        return [{field.name: value} for value in nearest]

    def ideas(self) -> Ideas:
        """Every idea of the `remedies` by its label, and the other values of each rule by the rule's."""
        by_rule = {field.label: self._steps(field) for field in self.fields().values()}
        every = by_rule | {label: steps for group in self.remedies() for label, steps in group.ideas.items()}
        return {label: steps for label, steps in every.items() if steps}

    def assumptions(self, names: Iterable[str] | None = None) -> tuple[str, ...]:
        """Each assumed rule in words, such as "Fuel cards: 40". `names` limits it to some rules."""
        fields = [self.fields()[name] for name in (self.fields() if names is None else names)]
        return tuple(f.describe(getattr(self, f.name)) for f in fields if f.setting.origin == "assumed")

    def with_tweak(self, version: Self, *origins: Self) -> Self:
        """These rules, plus whatever `version` changes in all of the `origins` that it may have been made from.

        Lists of rows are merged row by row, so the cards and house rules that `version` does not touch are kept.
        """
        changes = {}
        for name, value in version:
            usual = [getattr(origin, name) for origin in origins]
            if value not in usual:
                is_rows = self.fields()[name].kind == "rows"
                changes[name] = _merged_rows(getattr(self, name), value, usual) if is_rows else value
        return self.with_changes(**changes)

    def __str__(self) -> str:
        changes = self.differences(type(self)())
        return "\n  ".join([f"{self.title}, " + ("with changes:" if changes else "standard rules"), *map(str, changes)])

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """For IPython. `repr` itself lists every rule, because the cache's keys are made of it."""
        printer.text(str(self))

    def _repr_html_(self) -> str:
        return str(CONVERTERS["rules_html"](self))

    def _differences(self, field: Field, before: Any, after: Any) -> list[Difference]:
        """How one rule differs. Rows are matched by name, or by what they say if they have none."""
        old, new = (_labelled(rows if field.kind == "rows" else ()) for rows in (before, after))
        if (old or new) and all(label.isdigit() for label in old | new):
            return self._unnamed_differences(field, before, after)
        if not (old and new):
            return super()._differences(field, before, after)
        return [each for row in old | new for each in _row_differences(field, row, old.get(row), new.get(row))]

    def _unnamed_differences(self, field: Field, before: Sequence[Any], after: Sequence[Any]) -> list[Difference]:
        def show(row: Settings | None) -> str:
            return row.sentence(self).rstrip(".") if row else "none"

        gone, come = (
            list((Counter(before) - Counter(after)).elements()),
            list((Counter(after) - Counter(before)).elements()),
        )
        label = field.label.removesuffix("s")
        return [
            Difference(_kind(old, new), field.name, label, old, new, show, is_unnamed_row=True)
            for old, new in zip_longest(gone, come)
        ] or [Difference("reordered", field.name, field.label, before, after, field.setting.show)]


def _parts(cell: str) -> tuple[str, str, str]:
    """ "supplies.Dynamite.count" as its rule, row and column. The row's name may itself hold a dot."""
    rule, _, rest = cell.partition(".")
    label, _, column = rest.rpartition(".")
    return rule, label, column


def _name_of(row: Settings) -> str:
    """What a card or a colour's row is called. A house rule has no name."""
    columns = dict(row)
    return str(columns.get("name") or columns.get("colour") or "")


def _labelled(rows: Iterable[Any]) -> dict[str, Any]:
    """Rows by their name, or by their number if they have no name or share it."""
    labelled: dict[str, Any] = {}
    for number, row in enumerate(rows, 1):
        name = _name_of(row)
        labelled[name if name and name not in labelled else str(number)] = row
    return labelled


def _kind(before: Settings | None, after: Settings | None) -> Literal["changed", "added", "removed"]:
    return "added" if before is None else "removed" if after is None else "changed"


def _row_differences(field: Field, label: str, before: Any, after: Any) -> list[Difference]:
    """How the row with this label differs: it was added or removed, or some of its columns changed."""
    if (kind := _kind(before, after)) != "changed":
        return [Difference(kind, field.name, label, before, after, lambda row: "included" if row else "left out")]
    return [
        Difference(kind, field.name, f"{label}, {column}", was, now, str)
        for (column, was), (_, now) in zip(before, after, strict=True)
        if was != now
    ]


def _merged_rows(ours: Sequence[Any], theirs: Sequence[Any], origins: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
    """`ours`, with each row and cell added, changed or removed in which `theirs` differs from all the `origins`."""

    def by_identity(rows: Sequence[Any]) -> dict[object, Any]:
        keys = [_name_of(row) or row for row in rows]
        return {(key, keys[:place].count(key)): row for place, (key, row) in enumerate(zip(keys, rows, strict=True))}

    merged, tweak, usual = by_identity(ours), by_identity(theirs), list(map(by_identity, origins))
    for key in set(merged).intersection(*usual) - tweak.keys():
        del merged[key]
    for key, row in tweak.items():
        earlier = [dict(rows[key]) for rows in usual if key in rows]
        if cells := {column: value for column, value in row if all(value != each[column] for each in earlier)}:
            merged[key] = merged.get(key, row).with_changes(**cells)
    return tuple(merged.values())
