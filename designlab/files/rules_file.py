"""Rules as TOML: read with errors that name the line, and saved without losing the designer's comments."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, get_args

import tomlkit

from designlab.errors import InputError, unknown
from designlab.files import toml_layout
from designlab.files.card_lists import KnownCards, choice_of, describe_sheet, is_card, usual_rows
from designlab.files.incoming import decode, located, megabytes, read_bytes
from designlab.files.places import write_atomically
from designlab.files.spelling import key
from designlab.files.toml_layout import comment, entry, explanation
from designlab.model.settings import Settings
from designlab.model.words import listing, plural

FORMAT = 1
MAX_BYTES = 1_000_000
_TOP_LEVEL = ("format", "game", "name", "rules")
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class _File:
    path: Path
    text: str
    content: dict[str, Any]

    @property
    def rules(self) -> dict[str, Any]:
        """A file written by hand may list its rules with no [rules] above them."""
        flat = {name: value for name, value in self.content.items() if name not in _TOP_LEVEL}
        return dict(self.content.get("rules", flat))

    def where(self, name: str, row: int | None = None) -> str:
        """The file and the line that sets this key, or that starts this row of it."""
        lines = list(enumerate(self.text.split("\n"), 1))
        spelt = rf"""["']?{re.escape(name)}["']?"""
        tables = [n for n, line in lines if re.match(rf"\s*\[+\s*(rules\.)?{spelt}\s*\]", line)]
        keys = [n for n, line in lines if re.match(rf"\s*(rules\.)?{spelt}\s*=", line)]
        found = sorted(tables + keys)
        if row is not None and found:
            braces = [n for n, line in lines[found[0] - 1 :] for _ in range(line.partition("#")[0].count("{"))]
            found = (tables or braces)[row:]
        return f"{self.path.name}, line {found[0]}" if found else self.path.name


def header(path: Path) -> dict[str, Any]:
    """The file's `game` and `name`. Without a name of its own, it goes by the file's."""
    file = _open(path)
    if "game" not in file.content:
        raise InputError(f'{path.name} does not say which game it is for. Start it with a line like game = "die_race".')
    game = re.sub(r"[\s-]+", "_", file.content["game"].strip().lower())
    return {"game": game, "name": file.content.get("name") or path.stem}


def read(model: type[S], game: str, sheet: str, path: Path) -> S:
    """The rules in a file. Any that it leaves out have their defaults."""
    return _rules(model, sheet, _open(path, game))


def describe(model: type[Settings], game: str, sheet: str, path: Path) -> list[str]:
    """What was read from a rules file, and from any sheet that it names, in sentences."""
    file = _open(path, game)
    _rules(model, sheet, file)
    given = file.rules
    notes = [f"{path.name} sets {plural(len(given), 'rule')}; any that it leaves out have their defaults."]
    if "format" not in file.content:
        notes.append("It gives no format, so it was read as format 1.")
    if isinstance(given.get(sheet), str):
        notes += describe_sheet(_beside(path, given[sheet]), model)
    if sheet in given and (winners := [name for name in given if name != sheet and name in _set_by_sheet(model)]):
        notes.append(f"The file's own {listing(winners)} overrides what the {sheet} gives.")
    return notes


def write(rules: Settings, game: str, path: Path, *, overwrite: bool, name: str = "") -> None:
    """Save the rules, with their sheet. A file that is there already is updated in place, if `overwrite`."""
    if not os.path.lexists(path):
        return _store(path, _new_text(rules, game, name))
    if not overwrite:
        raise InputError(f"{path.name} exists already. Choose another name, or overwrite it on purpose.")
    if path.is_file() and not os.access(path, os.W_OK):
        raise InputError(f"{path.name} is read-only. Choose another name.")
    try:
        file = _open(path, game)
    except InputError as error:
        raise InputError(f"{error} The file was left as it is; save under another name.") from None
    text = _updated_text(file, rules, name) if file.content else file.text + _new_text(rules, game, name)
    if text != file.text:
        _store(path, text.replace("\n", "\r\n") if b"\r\n" in path.read_bytes() else text)
    return None


def _store(path: Path, text: str) -> None:
    content = text.encode(errors="replace")
    if len(content) > MAX_BYTES:
        raise InputError(f"These rules would take {megabytes(len(content))}, and the limit is {megabytes(MAX_BYTES)}.")
    write_atomically(path, content)


def _open(path: Path, game: str | None = None) -> _File:
    content = read_bytes(path, MAX_BYTES)
    with located(path.name):
        text, _ = decode(content)
    file = _parse(path, text)
    version = file.content.get("format", 1)
    with located(file.where("format")):
        if type(version) is not int or version < 1:
            raise InputError(f"format must be a whole number, as in format = {FORMAT}, not {version!r}.")
        if version > FORMAT:
            raise InputError(f"It is in format {version}, and this designlab reads up to {FORMAT}. Update designlab.")
    for name, kind, wanted in (("game", str, "text in quotes"), ("name", str, "text in quotes"), ("rules", dict, "")):
        if not isinstance(file.content.get(name, kind()), kind):
            raise InputError(f"{file.where(name)}: {name} must be {wanted or 'a heading, written [rules]'}.")
    if game and key(file.content.get("game", game)) != key(game):
        raise InputError(f"{file.where('game')}: These are rules for {file.content['game']!r}, not for {game!r}.")
    return file


def _parse(path: Path, text: str) -> _File:
    try:
        return _File(path, text, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        lines = text.rstrip("\n").split("\n")
        number = min(int(found[1]), len(lines)) if (found := re.match(r"line (\d+)", place)) else len(lines)
        line = lines[number - 1].strip()
        hint = "Write name = value, with text in straight quotes and lists in square brackets."
        if "overwrite" in cause or "twice" in cause:
            cause, hint = "It is set twice", "Delete one of them."
        elif "\xa0" in lines[number - 1]:
            hint = "It has a no-break space; type its spaces again."
        raise InputError(f"{path.name}, line {number}: {line[:60]!r} is not valid TOML. {cause}. {hint}") from None


def _rules(model: type[S], sheet: str, file: _File) -> S:
    if not file.content:
        raise InputError(f"{file.path.name} is empty.")
    _check_names(file, [*model.model_fields, *filter(None, [sheet])])
    values = _with_choices(model, file.rules)
    for name, value in values.items():
        if name == sheet and isinstance(value, str):
            values[name] = _beside(file.path, value)
        elif (row := _row_type(model, name)) and isinstance(value, list):
            values[name] = tuple(_rows(model, row, file, name))
    try:
        return model(**values)
    except InputError as error:
        raise InputError(f"{_blame(model, sheet, file, str(error))}: {error}") from None


def _with_choices(model: type[Settings], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with any choice that is typed in another case or spacing put right."""
    typed = {name: value for name, value in values.items() if name in model.model_fields and isinstance(value, str)}
    choices = {name: choice_of(model.fields()[name], text) for name, text in typed.items()}
    return {**values, **{name: choice for name, choice in choices.items() if choice is not None}}


def _beside(path: Path, name: str) -> Path:
    return path.parent / name.replace("\\", "/")


def _check_names(file: _File, known: list[str]) -> None:
    for name in file.content:
        if name not in _TOP_LEVEL and "rules" in file.content:
            problem = f"{name} is a rule; move it below [rules]." if name in known else unknown("key", name, _TOP_LEVEL)
            raise InputError(f"{file.where(name)}: {problem}")
    for name in file.rules:
        if name in _TOP_LEVEL and name not in known:
            raise InputError(f"{file.where(name)}: {name} is not a rule; move it above [rules].")
        if name not in known:
            options = known if "rules" in file.content else [*known, *_TOP_LEVEL]
            raise InputError(f"{file.where(name)}: {unknown('rule', name, options)}")


def _row_type(model: type[Settings], name: str) -> type[Settings] | None:
    if name not in model.model_fields:
        return type(usual_rows(model)[0])
    return get_args(model.model_fields[name].annotation)[0] if model.fields()[name].kind == "rows" else None


def _rows(model: type[Settings], row: type[Settings], file: _File, name: str) -> Iterator[Settings]:
    """A row with every column stands alone. In a shorter one, a known card has its usual values."""
    known = KnownCards(row, [card for card in usual_rows(model) if isinstance(card, row)]) if is_card(row) else None
    for place, values in enumerate(file.rules[name]):
        try:
            if not isinstance(values, dict):
                raise InputError(f"A row is written {{ {next(iter(row.model_fields))} = ..., ... }}, not {values!r}.")
            for column in values:
                if column not in row.model_fields:
                    raise unknown("column", column, row.model_fields)
            values = _with_choices(row, values)
            yield known.complete(values) if known and len(values) < len(row.model_fields) else row(**values)
        except InputError as error:
            raise InputError(f"{file.where(name, place)} ({name}, row {place + 1}): {error}") from None


def _blame(model: type[Settings], sheet: str, file: _File, message: str) -> str:
    """The line of the first rule that the message names or quotes."""
    for name, value in file.rules.items():
        label = model.fields()[name].label if name in model.model_fields else sheet
        quoted = isinstance(value, str) and (repr(value) in message or (name == sheet and value in message))
        if f"({name})" in message or message.startswith((f"{label} must", f"{label}:")) or quoted:
            return file.where(name)
    return file.path.name


@cache
def _set_by_sheet(model: type[Settings]) -> frozenset[str]:
    """The fields that the sheet's rows stand for. A file holds the rows alone, so nothing is said twice."""
    sheet = getattr(model, "sheet", "")
    if not sheet or sheet in model.model_fields:
        return frozenset([sheet] if sheet else [])
    return frozenset(model(**{sheet: usual_rows(model)}).model_fields_set)


def _entries(rules: Settings) -> dict[str, Any]:
    entries = rules.model_dump(mode="json", exclude=set(_set_by_sheet(type(rules))))
    if sheet := getattr(rules, "sheet", ""):
        entries[sheet] = [row.model_dump(mode="json") for row in getattr(rules, sheet)]
    return entries


def _explanation(model: type[Settings], name: str) -> str:
    row = _row_type(model, name)
    if row is None:
        return explanation(model.fields()[name])
    is_sheet = name == getattr(model, "sheet", "")
    fields = [f for f in model.fields().values() if f.name == name or (is_sheet and f.name in _set_by_sheet(model))]
    instead = f'In place of the rows you can name a sheet beside this file: {name} = "{name}.csv".'
    columns = [f"  {f.name}: {toml_layout.allowed(f)}. {f.setting.help}" for f in row.fields().values()]
    return comment(f"{listing(map(toml_layout.labelled, fields))}.", instead * is_sheet, *columns)


def _new_text(rules: Settings, game: str, name: str) -> str:
    designer = getattr(rules, "designer", "")
    text = comment(f"Rules for {getattr(rules, 'title', game)}{f', by {designer}' if designer else ''}.")
    if any(field.setting.origin for field in rules.fields().values()):
        text += comment(
            "'As written' marks a rule that the designer's text settles; 'assumed', one that it leaves open."
        )
    text += entry("format", FORMAT) + entry("game", game) + (entry("name", name) if name else "") + "\n[rules]\n"
    return text + "\n".join(_explanation(type(rules), n) + entry(n, value) for n, value in _entries(rules).items())


def _updated_text(file: _File, rules: Settings, name: str) -> str:
    """The least change to the file that reads back as these rules; failing that, a new file with its comments."""
    model, sheet = type(rules), getattr(rules, "sheet", "")
    for in_order in (False, True):
        with suppress(ValueError, tomlkit.exceptions.TOMLKitError):
            text = toml_layout.with_lost_comments(file.text, _edit(file, rules, name, in_order))
            if _rules(model, sheet, _parse(file.path, text)) == rules:
                return text
    fresh = _new_text(rules, getattr(rules, "game", ""), name or file.content.get("name", ""))
    return toml_layout.with_lost_comments(file.text, fresh)


def _edit(file: _File, rules: Settings, title: str, in_order: bool) -> str:
    model, sheet = type(rules), getattr(rules, "sheet", "")
    document = tomlkit.parse(file.text)
    table: Any = document.get("rules", document)
    wanted, settled = _entries(rules), _settled(file, rules)
    for name in file.rules:
        stands_for_rows = name in _set_by_sheet(model) and name not in wanted
        if stands_for_rows and sheet not in file.rules:  # the designer lists these one by one
            wanted.pop(sheet, None)
            wanted |= rules.model_dump(mode="json", include=set(_set_by_sheet(model)))
        elif name not in wanted and not (stands_for_rows and sheet in settled):
            del table[name]
    for name, value in wanted.items():
        if name not in settled:
            toml_layout.set_value(table, name, value, in_order=in_order)
    if title:
        toml_layout.set_value(document, "name", title, in_order=in_order)
    return document.as_string()


def _settled(file: _File, rules: Settings) -> set[str]:
    """The rules that the file gives rightly already. Of a file with errors, only those that it leaves out count."""
    model, sheet = type(rules), getattr(rules, "sheet", "")
    names: Mapping[str, object] = dict.fromkeys([*model.model_fields, *filter(None, [sheet])])
    try:
        before = _rules(model, sheet, file)
    except InputError:
        before, names = model(), {name: None for name in names if name not in file.rules}
    return {name for name in names if getattr(before, name) == getattr(rules, name)}
