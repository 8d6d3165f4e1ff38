"""Validated, self-describing fields. Rules and the parameters of questions are both made of these."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath
from typing import Any, Literal, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, core_schema

from designlab.errors import InputError, unknown
from designlab.words import number, plural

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

    def show(self, value: Any) -> str:
        """The value in the designer's words."""
        if self.choices:
            return self.choices[value]
        if self.folder:
            return PurePath(value).name
        if isinstance(value, bool):
            return "yes" if value else "no"
        if not isinstance(value, tuple):
            return (value or "none") if isinstance(value, str) else f"{value:,}".replace("-", "−").removesuffix(".0")
        if value and isinstance(value[0], Settings):
            if hasattr(value[0], "count"):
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
    """From `first` up to `last`, without the rounding error of adding decimals."""
    return [round(first + n * step, 9) for n in range(int((last - first) / step + 1e-9) + 1)]


def kind_of(annotation: Any, setting: Setting) -> Kind:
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
    """A setting as it stands in a model: under a name, and of a kind."""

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

    def describe(self, value: Any) -> str:
        return f"{self.label}: {self.setting.show(value)}"

    def clause(self, value: Any) -> str:
        """A choice or a switch, as it would follow "if"."""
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


class Difference(NamedTuple):
    """In the designer's words."""

    rule: str
    before: str
    after: str

    def __str__(self) -> str:
        return f"{self.rule}: {self.after} (usually {self.before})"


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
        """Wherever the settings with these names are not as in `other`."""
        fields = self.fields()
        changed = [fields[n] for n in (fields if names is None else names) if getattr(self, n) != getattr(other, n)]
        return [each for f in changed for each in self._differences(f, getattr(other, f.name), getattr(self, f.name))]

    def _differences(self, field: Field, before: Any, after: Any) -> list[Difference]:
        return [Difference(field.label, field.setting.show(before), field.setting.show(after))]

    def sentence(self, rules: Any = None) -> str:
        """As a row of some rules: what it does, in English, if that is not plain from its columns."""
        return ""

    def relevant(self) -> list[str]:
        """As a row: the columns that matter to it."""
        return list(self.fields())

    @classmethod
    def examples(cls) -> dict[str, Self]:
        """Ready-made rows to start from, by label."""
        return {}

    @classmethod
    def fields(cls) -> dict[str, Field]:
        return _fields(cls)

    @classmethod
    def _explain(cls, problem: Any) -> str:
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
