"""Validated, self-describing fields. Rules and the parameters of questions are both made of these."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, core_schema

from designlab.errors import InputError, unknown
from designlab.words import name_of, number, plural

Kind = Literal["choice", "switch", "whole", "decimal", "formula", "text", "file", "numbers", "rows"]
MAX_SLIDER_STEPS = 5_000
KIND_WORDS = {
    "switch": "true or false",
    "whole": "a whole number",
    "decimal": "a number",
    "formula": "a formula, or a whole number",
    "text": "text",
    "file": "the name of a file",
    "numbers": "a list of whole numbers",
    "rows": "a list of rows",
}
_KINDS: dict[object, Kind] = {bool: "switch", int: "whole", float: "decimal", str: "text", int | str: "formula"}


@dataclass(frozen=True, eq=False)
class Setting:
    """What a field is called and may hold. Use it as `Annotated[int, Setting("Dice", limits=(1, 100))]`.

    `limits` are the legal values of a number, or of each number in a tuple. `slider` is the narrower range
    worth exploring, in steps of `step`. `choices` maps each legal value to its label. Text with a
    `folder` names a file, which a panel offers from that folder of `data/`, or by upload. A setting for one `seat`,
    counted from 1, matters only with that many players.
    """

    label: str
    help: str = ""
    limits: tuple[float, float] | None = None
    slider: tuple[float, float] | None = None
    step: float = 1
    choices: Mapping[Any, str] | None = None
    folder: str = ""
    origin: Literal["written", "assumed"] | None = None
    seat: int = 0
    reader: Callable[[str], Any] | None = None
    """For a sheet: gives its `SheetTable`, so that a panel can show what each row was read as."""
    offers: Callable[[Any], Iterable[str]] | None = None
    """For text that lists names: gives those that a panel's menu offers to add, under the rules that it is given."""

    def show(self, value: Any) -> str:
        """The value in the designer's words."""
        if self.choices:
            return self.choices.get(value) or name_of(value) if isinstance(value, Hashable) else name_of(value)
        if self.folder:
            return PurePath(value).name
        if isinstance(value, bool):
            return "yes" if value else "no"
        if not isinstance(value, tuple):
            return (value or "none") if isinstance(value, str) else f"{value:,}".replace("-", "−").removesuffix(".0")
        if value and isinstance(value[0], Settings):
            if "count" in value[0].fields():
                return plural(sum(row.count for row in value), "card")
            return plural(len(value), "row")
        return ", ".join(map(str, value)) or "none"

    def __get_pydantic_core_schema__(self, source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        kind = kind_of(source, self)
        return core_schema.no_info_wrap_validator_function(
            lambda value, parse: self._validate(kind, value, parse), handler(source)
        )

    def _validate(self, kind: Kind, given: Any, parse: Callable[[Any], Any]) -> Any:
        if kind == "rows":
            return parse(given)
        if kind == "numbers" and isinstance(given, str):
            given = re.findall(r"[^\s,;()\[\]]+", given)
        if kind == "formula" and isinstance(given, str):
            given = given.strip().replace("−", "-") or "0"
            given = int(given) if re.fullmatch(r"[+-]?\d{1,18}", given) else given
        try:
            value = parse(given)
        except ValidationError:
            raise self._refusal(kind, given) from None
        low, high = self.limits or (-float("inf"), float("inf"))
        numbers = value if kind == "numbers" else [value] if kind != "switch" and isinstance(value, int | float) else []
        if (
            (self.choices and value not in self.choices)
            or (numbers and isinstance(given, bool))
            or not all(low <= each <= high for each in numbers)
        ):
            raise self._refusal(kind, value if kind == "numbers" or isinstance(given, str) else given)
        return value

    def _refusal(self, kind: Kind, given: Any) -> InputError:
        wanted = f"one of {', '.join(map(str, self.choices))}" if self.choices else KIND_WORDS[kind]
        if self.limits:
            wanted += f" from {number(self.limits[0])} to {number(self.limits[1])}"
        shown = ", ".join(map(str, given)) if isinstance(given, list | tuple) else repr(given)
        return InputError(f"must be {wanted}, not {shown[:80]}.")


def written(label: str, help: str = "", **details: Any) -> Setting:
    """A rule whose default is in the game designer's own text."""
    return Setting(label, help, origin="written", **details)


def assumed(label: str, help: str = "", **details: Any) -> Setting:
    """A rule that the text leaves open. Every answer that rests on it says so."""
    return Setting(label, help, origin="assumed", **details)


def steps(first: float, last: float, step: float) -> list[float]:
    """The numbers from `first` up to `last` in steps of `step`, without the rounding error of adding decimals."""
    return [round(first + n * step, 9) for n in range(int((last - first) / step + 1e-9) + 1)]


def kind_of(annotation: Any, setting: Setting) -> Kind:
    """The kind of control that suits a field of this type and setting. A type with no control is refused."""
    if setting.choices:
        return "choice"
    if setting.folder:
        return "file"
    if get_origin(annotation) is tuple:
        return "numbers" if get_args(annotation)[0] is int else "rows"
    if annotation not in _KINDS:
        raise InputError(f"{setting.label} must be an int, float, bool, str or tuple[int, ...], or have choices.")
    return _KINDS[annotation]


@dataclass(frozen=True)
class Field:
    """One field of a `Settings` class: its name in code, its kind of control, and its `Setting`."""

    name: str
    kind: Kind
    setting: Setting
    row: Any = None
    """For a list of rows, their class."""

    @property
    def label(self) -> str:
        return self.setting.label

    @property
    def is_number(self) -> bool:
        return self.kind in ("whole", "decimal")

    @property
    def is_fixed(self) -> bool:
        """Whether it has only one choice. It is then listed and accepted, but has no control and is not saved."""
        return len(self.setting.choices or ()) == 1

    def describe(self, value: Any) -> str:
        """The label and the value in words, such as "Bombs: 4"."""
        return f"{self.label}: {self.setting.show(value)}"

    def clause(self, value: Any) -> str:
        """This value of a choice or a switch as words that can follow "if"."""
        if self.kind == "switch":
            return f"“{self.label.lower()}” is turned {'on' if value else 'off'}"
        return f"{self.label.lower()} {self.setting.show(value)}"

    def options(self) -> list[Any]:
        """The values that a slider or menu offers; none for text, lists and vast ranges."""
        if self.kind in ("choice", "switch"):
            return list(self.setting.choices or (False, True))
        span, step = self.setting.slider or self.setting.limits, self.setting.step
        if not self.is_number or not span or (span[1] - span[0]) / step > MAX_SLIDER_STEPS:
            return []
        values = steps(*span, step)
        return [int(value) for value in values] if self.kind == "whole" else values


@dataclass(frozen=True)
class Difference:
    """One way in which two sets of settings differ, as values. It becomes words only when it is shown.

    `name` is the setting, and `label` names it, or the row or cell of it that differs. A row that was "added" has
    None as its `before`, and one that was "removed" has None as its `after`. Unpacking a difference gives the three
    cells of text that a table shows: the label, what it was, and what it is.
    """

    kind: Literal["changed", "added", "removed", "reordered"]
    name: str
    label: str
    before: Any
    after: Any
    show: Callable[[Any], str] = dataclasses.field(compare=False, repr=False)
    """Puts `before` or `after` in the designer's words."""
    is_unnamed_row: bool = False
    """Whether it is a row that goes by what it says, as a house rule does, and not by a name, as a card does."""

    def __iter__(self) -> Iterator[str]:
        if self.kind == "reordered":
            return iter((self.label, "in one order", "in another"))
        return iter((self.label, self.show(self.before), self.show(self.after)))

    def __str__(self) -> str:
        label, before, after = self
        return f"{label}: {after} (usually {before})"

    @property
    def row(self) -> str:
        """The row that was added or removed, as it would follow "adding" or "dropping"."""
        return (
            f"the {self.label.lower()} “{self.show(self.before or self.after)}”" if self.is_unnamed_row else self.label
        )


class Settings(BaseModel):
    """A frozen, hashable set of settings. Unknown names and bad values raise `InputError`."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            problems = error.errors()[:3]
            if not problems[0]["loc"] and isinstance(cause := problems[0].get("ctx", {}).get("error"), InputError):
                raise cause from None
            at_fault = next(iter(problems[0]["loc"]), "")
            raise InputError(" ".join(map(self._explain, problems)), setting=str(at_fault)) from None

    def with_changes(self, /, **changes: Any) -> Self:
        """A validated copy with some values changed."""
        return type(self)(**{**dict(self), **changes})

    def differences(self, other: Self, names: Iterable[str] | None = None) -> list[Difference]:
        """How these settings differ from `other`, which is taken as the earlier. `names` limits it to some of them."""
        fields = self.fields()
        changed = [fields[n] for n in (fields if names is None else names) if getattr(self, n) != getattr(other, n)]
        return [each for f in changed for each in self._differences(f, getattr(other, f.name), getattr(self, f.name))]

    def _differences(self, field: Field, before: Any, after: Any) -> list[Difference]:
        return [Difference("changed", field.name, field.label, before, after, field.setting.show)]

    def sentence(self, rules: Any = None) -> str:
        """For a row, such as a card: what it does under these rules, in English. Empty if its columns say it all."""
        return ""

    def relevant(self) -> list[str]:
        """For a row, such as a card: the names of the columns that matter to it. The editor hides the others."""
        return list(self.fields())

    @classmethod
    def examples(cls) -> dict[str, Self]:
        """For a class of rows: ready-made ones that the editor offers to add, by label."""
        return {}

    @classmethod
    def fields(cls) -> dict[str, Field]:
        """Each field by its name, in the order of the class."""
        return _fields(cls)

    @classmethod
    def _explain(cls, problem: Any) -> str:
        """One of pydantic's errors as a sentence that names the setting and row."""
        message = str(problem.get("ctx", {}).get("error") or problem["msg"] + ".")
        if not problem["loc"]:
            return message
        name, *within = problem["loc"]
        if problem["type"] == "extra_forbidden":
            return str(unknown("setting", name, cls.model_fields))
        where = cls.fields()[name].label
        if within and isinstance(within[0], int):
            where += f", row {within[0] + 1}"
        if problem["type"] == "missing":
            return f"{where} is missing."
        return f"{where} {message}" if message.startswith("must") else f"{where}: {message}"


@cache
def _fields(model: type[Settings]) -> dict[str, Field]:
    fields = {}
    for name, info in model.model_fields.items():
        unlabelled = Setting(name.replace("_", " ").capitalize())
        setting = next((note for note in info.metadata if isinstance(note, Setting)), unlabelled)
        kind = kind_of(info.annotation, setting)
        fields[name] = Field(name, kind, setting, get_args(info.annotation)[0] if kind == "rows" else None)
    return fields
