"""Rules as TOML: read with errors that name the line, and saved without losing the designer's comments."""

import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any, TypeVar

import tomlkit

from designlab.errors import InputError, unknown
from designlab.files import toml_layout
from designlab.files.card_lists import KnownCards, choice_of, describe_sheet, read_sheet, usual_rows
from designlab.files.incoming import check_size, document_text, located, read_bytes
from designlab.files.places import write_atomically
from designlab.files.sheets import Source
from designlab.files.spelling import key
from designlab.files.toml_layout import FORMAT, OPTIONAL_COLUMNS, row_type, set_by_sheet, sheet_name
from designlab.settings import Settings
from designlab.words import listing, plural

MAX_BYTES = 1_000_000
_TOP_LEVEL = ("format", "game", "name", "rules")
_SLASHES = "Write a path with forward slashes, as in cards/deck.csv."
S = TypeVar("S", bound=Settings)


@dataclass(frozen=True)
class _File:
    """A rules file that is valid TOML, before its rules are checked."""

    path: Path
    text: str
    content: dict[str, Any]

    @property
    def rules(self) -> dict[str, Any]:
        """The values under [rules] or, in a file written without that heading, at the top level."""
        return dict(self.content.get("rules", {k: v for k, v in self.content.items() if k not in _TOP_LEVEL}))

    def where(self, name: str) -> str:
        """The file, and the first line that sets this key."""
        found = re.search(rf"""(?m)^[ \t\[]*(rules\.)?["']?{re.escape(name)}["']?\s*[=\]]""", self.text)
        line = self.text.count("\n", 0, found.start()) + 1 if found and name else 0
        return f"{self.path.name}, line {line}" if line else self.path.name

    def sheet(self, model: type[Settings]) -> Path | None:
        """The sheet that it names, if any."""
        if not isinstance(named := self.rules.get(sheet_name(model)), str):
            return None
        if not named.isprintable() or (PureWindowsPath(named).drive and os.name != "nt"):
            raise InputError(f"{named!r} is a path for Windows. Keep the sheet beside this file. {_SLASHES}")
        return self.path.parent / named.replace("\\", "/")


def header(path: Path) -> dict[str, Any]:
    """The file's `game` and `name`. Without a name of its own, it goes by the file's."""
    content = _open(path).content
    if "game" not in content:
        raise InputError(f'{path.name} does not say which game it is for. Start it with a line like game = "die_race".')
    return {"game": re.sub(r"[\s-]+", "_", content["game"].strip().lower()), "name": content.get("name") or path.stem}


def read(model: type[S], game: str, path: Path) -> S:
    """The rules in a file. Any that it leaves out have their defaults."""
    return _rules(model, _open(path, game))


def assumed_in(source: Source, model: type[Settings]) -> tuple[str, ...]:
    """What was assumed in reading a sheet, or the one that a rules file names. Say it wherever the file is used."""
    sheet = _open(Path(source)).sheet(model) if Path(source).suffix.lower() == ".toml" else source
    if sheet is None or not usual_rows(model):
        return ()
    table = read_sheet(sheet, model).table
    return tuple(f"In {table.source}: {note}" for note in table.notes)


def describe(model: type[Settings], path: Path) -> list[str]:
    """What is read from a rules file, and from any sheet that it names, in sentences."""
    file, name = _open(path), sheet_name(model)
    notes = [f"{path.name} sets {plural(len(file.rules), 'rule')}; any that it leaves out have their defaults."]
    notes += describe_sheet(sheet, model) if (sheet := file.sheet(model)) else []
    if name in file.rules and (winners := sorted(file.rules.keys() & set_by_sheet(model) - {name})):
        notes.append(f"The file's own {listing(winners)} overrides what the {name} gives.")
    return notes


def write(rules: Settings, game: str, path: Path, *, overwrite: bool, name: str = "") -> None:
    """Save the rules, with their sheet. A file that is there already is updated in place, if `overwrite`."""
    text = toml_layout.new_text(rules, game, name)
    if os.path.lexists(path):
        if not overwrite:
            raise InputError(f"{path.name} exists already. Choose another name, or overwrite it on purpose.")
        if path.is_file() and not os.access(path, os.W_OK):
            raise InputError(f"{path.name} is read-only. Choose another name.")
        try:
            file = _open(path, game)
        except InputError as error:
            raise InputError(f"{error} The file was left as it is; save under another name.") from None
        if (text := _updated(file, rules, game, name) if file.content else file.text + text) == file.text:
            return
        text = text.replace("\n", "\r\n") if b"\r\n" in path.read_bytes() else text
    content = text.encode(errors="replace")
    check_size("These rules would take", len(content), MAX_BYTES)
    write_atomically(path, content)


def _open(path: Path, game: str | None = None) -> _File:
    """Read the file, and check its format and its top level. With `game`, it must be for that game."""
    content = read_bytes(path, MAX_BYTES)
    with located(path.name):
        text = document_text(content)
    file = _parse(path, text)
    if not re.fullmatch(r"[1-9]\d{0,8}(\.0)?", str(version := file.content.get("format", 1)).strip()):
        raise InputError(f"{file.where('format')}: format must be a whole number, such as {FORMAT}, not {version!r}.")
    if float(version) > FORMAT:
        raise InputError(f"{file.where('format')}: It is in format {version}, which is too new. Update designlab.")
    for name, kind, wanted in (("game", str, "text"), ("name", str, "text"), ("rules", dict, "a heading: [rules]")):
        if not isinstance(file.content.get(name, kind()), kind):
            raise InputError(f"{file.where(name)}: {name} must be {wanted}.")
    if game and key(file.content.get("game", game)) != key(game):
        raise InputError(f"{file.where('game')}: These are rules for {file.content['game']!r}, not for {game!r}.")
    return file


def _parse(path: Path, text: str) -> _File:
    """Parse TOML. An error quotes the line, and says what is likely to be wrong with it."""
    try:
        return _File(path, text, tomllib.loads(text))
    except (ValueError, RecursionError) as error:
        lines = text.rstrip("\n").split("\n")
        number = min(int(found[1]), len(lines)) if (found := re.search(r"at line (\d+)", str(error))) else len(lines)
        hints = {
            "overwrite|twice": "It is set twice; delete one of them.",
            r"\\": _SLASHES,
            "\xa0": "It has a no-break space; type its spaces again.",
            "": "Write name = value, with text in straight quotes and lists in square brackets.",
        }
        hint = next(hint for sign, hint in hints.items() if re.search(sign, f"{error} {lines[number - 1]}"))
        shown = lines[number - 1].strip()[:60]
        raise InputError(f"{path.name}, line {number}: “{shown}” is not valid TOML. {hint}") from None


def _rules(model: type[S], file: _File) -> S:
    """The rules that the file states, with any sheet that it names read in. An error names the line."""
    if not file.content:
        raise InputError(f"{file.path.name} is empty.")
    known, values = [*model.model_fields, *filter(None, [sheet_name(model)])], _with_choices(model, file.rules)
    for name in file.content.keys() - set(_TOP_LEVEL) if "rules" in file.content else ():
        problem = f"{name} is a rule; move it below [rules]." if name in known else unknown("key", name, _TOP_LEVEL)
        raise InputError(f"{file.where(name)}: {problem}")
    for name, value in values.items():
        with located(file.where(name)):
            if name in _TOP_LEVEL and name not in known:
                raise InputError(f"{name} is not a rule; move it above [rules].")
            if name not in known:
                raise unknown("rule", name, [*known, *_TOP_LEVEL])
            if name == sheet_name(model) and (sheet := file.sheet(model)):
                values[name] = read_sheet(sheet, model).rows
            elif (row := row_type(model, name)) and isinstance(value, list):
                usual = [card for card in usual_rows(model) if isinstance(card, row)]
                values[name] = tuple(_row(row, cells, usual, number) for number, cells in enumerate(value, 1))
    try:
        return model(**values)
    except InputError as error:
        quoted = (name for name, value in values.items() if isinstance(value, str) and repr(value) in str(error))
        raise InputError(f"{file.where(error.setting or next(quoted, ''))}: {error}", setting=error.setting) from None


def _row(row: type[Settings], cells: object, usual: list[Settings], number: int) -> Settings:
    """One card or other row from its TOML table. A known card takes its usual values for columns left out."""
    with located(f"Row {number}"):
        if not isinstance(cells, dict):
            raise InputError(f"A row is written {{ {next(iter(row.model_fields))} = ..., ... }}, not {cells!r}.")
        values = _with_choices(row, {"effect" if k == "do" and usual else k: v for k, v in cells.items()})
        for column in values.keys() - row.model_fields.keys():
            raise unknown("column", column, row.model_fields)
        is_short = "count" in row.model_fields and row.model_fields.keys() - values.keys() - OPTIONAL_COLUMNS
        return KnownCards(row, usual).complete(values) if is_short else row(**values)


def _with_choices(model: type[Settings], values: Mapping[str, Any]) -> dict[str, Any]:
    """The values, with any choice that is typed in another case or spacing put right."""
    typed = {name: value for name, value in values.items() if name in model.model_fields and isinstance(value, str)}
    choices = {name: choice_of(model.fields()[name], text) for name, text in typed.items()}
    return {**values, **{name: choice for name, choice in choices.items() if choice is not None}}


def _updated(file: _File, rules: Settings, game: str, name: str) -> str:
    """The file's text with only the changed rules rewritten. If that does not read back as `rules`, a fresh text."""
    model, sheet = type(rules), sheet_name(type(rules))
    parts = set_by_sheet(model) - {sheet}
    wanted = toml_layout.entries(rules, in_parts=sheet not in file.rules and bool(parts & file.rules.keys()))
    try:
        before, unread = _rules(model, file), set[str]()
    except InputError:
        before, unread = model(), set(file.rules)
    changed = [each for each in wanted if each in unread or getattr(before, each) != getattr(rules, each)]
    fixed = {each for each, field in model.fields().items() if field.is_fixed} - unread
    with suppress(ValueError, tomlkit.exceptions.TOMLKitError):
        document = tomlkit.parse(file.text)
        table: Any = document.get("rules", document)
        for each in file.rules.keys() - wanted.keys() - fixed - (set() if sheet in changed else parts):
            del table[each]
        for each in changed:
            toml_layout.set_value(table, each, wanted[each])
        if name:
            toml_layout.set_value(document, "name", name)
        text = toml_layout.with_lost_comments(file.text, document.as_string())
        if _rules(model, _parse(file.path, text)) == rules:
            return text
    text = toml_layout.new_text(rules, game, name or file.content.get("name", ""))
    return toml_layout.with_lost_comments(file.text, text)
