"""Writing rules as TOML that a designer can read, and changing it without losing a comment."""

import json
import re
import textwrap
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import Any

import tomlkit
from tomlkit.items import AoT

from designlab.files.card_lists import usual_rows
from designlab.files.spelling import key
from designlab.settings import KIND_WORDS, Field, Settings
from designlab.words import listing

FORMAT = 1
OPTIONAL_COLUMNS = frozenset({"when", "who", "only_if"})
"""A card's row is complete without these, and has them only where they say something."""

_ORIGINS = {"written": " (as written)", "assumed": " (assumed)", None: ""}
_STRING_OR_COMMENT = re.compile(r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*''', re.S)


def sheet_name(model: type[Settings]) -> str:
    """The name of the rule that a sheet can fill, such as "deck"; empty if the game has none."""
    return getattr(model, "sheet", "")


def row_type(model: type[Settings], name: str) -> type[Settings] | None:
    """The class of the rows that this rule holds, such as a card; None if it holds none."""
    return type(usual_rows(model)[0]) if name == sheet_name(model) else model.fields()[name].row


@cache
def set_by_sheet(model: type[Settings]) -> frozenset[str]:
    """The rules that a sheet's rows set. In Die Race, the deck sets `fuel`, `bombs` and `supplies`."""
    return frozenset(model(**{name: usual_rows(model)}).model_fields_set if (name := sheet_name(model)) else ())


def entries(rules: Settings, *, in_parts: bool = False) -> dict[str, Any]:
    """Each rule as plain data. A deck is given as its rows or, `in_parts`, as the rules that they set: never both."""
    model, values = type(rules), {name: value for name, value in rules if not rules.fields()[name].is_fixed}
    if (sheet := sheet_name(model)) and not in_parts:
        values = {k: v for k, v in values.items() if k not in set_by_sheet(model)} | {sheet: getattr(rules, sheet)}
    return {name: [*map(_plain, value)] if isinstance(value, tuple) else value for name, value in values.items()}


def new_text(rules: Settings, game: str, name: str) -> str:
    """A whole rules file, with a comment above each rule. `name` is the version's, and may be empty."""
    designer = getattr(rules, "designer", "")
    text = _comment(f"Rules for {getattr(rules, 'title', game)}{f', by {designer}' if designer else ''}.")
    if any(field.setting.origin for field in rules.fields().values()):
        text += "# 'As written' marks a rule that the designer's text settles; 'assumed', one that it leaves open.\n"
    text += f"format = {FORMAT}\ngame = {_text(game)}\n" + (f"name = {_text(name)}\n" if name else "") + "\n[rules]\n"
    text += "\n".join(f"{_explanation(type(rules), k)}{k} = {_text(v)}\n" for k, v in entries(rules).items())
    fixed = "".join(_comment(f"- {f.describe(f.options()[0])}") for f in rules.fields().values() if f.is_fixed)
    return text + (fixed and f"\n# Also assumed, with no other choice:\n{fixed}")


def set_value(table: Any, name: str, value: Any) -> None:
    """Change as little of the table as will give it this value. Rows that stay keep their places and comments."""
    old = table.get(name)
    if not (_is_rows(old) and _is_rows(value)):
        if isinstance(old, AoT):
            del table[name]
        if old != value or isinstance(old, bool) != isinstance(value, bool):
            table[name] = tomlkit.value(_text(value))
        return
    waiting, gone = list(value), []
    for place, row in enumerate(old):
        if (match := next((each for each in waiting if _label(each) == _label(row)), None)) is None:
            gone.append(place)
            continue
        waiting.remove(match)
        for column in row.keys() - match.keys():
            del row[column]
        for column in match:
            set_value(row, column, match[column])
    for row in waiting:
        old.append(row if isinstance(old, AoT) else tomlkit.value(_text(row)))
    for place in reversed(gone):
        del old[place]


def with_lost_comments(before: str, after: str) -> str:
    """The text `after` a change, followed by any commented lines from `before` it that the change took out."""
    kept, lost = Counter(found.strip() for found in _STRING_OR_COMMENT.findall(after)), []
    for found in _STRING_OR_COMMENT.finditer(before):
        kept[text := found[0].strip()] -= 1
        if text.startswith("#") and kept[text] < 0:
            line = before[before.rfind("\n", 0, found.start()) + 1 : found.end()].strip()
            lost.append(line if line == text else f"# {line}")
    return "\n".join([after.rstrip("\n"), "", "# From an earlier version:", *lost, ""]) if lost else after


def _plain(row: Any) -> Any:
    """A row as a dict, without the optional columns that say nothing. Any other value is left as it is."""
    if not isinstance(row, Settings):
        return row
    spare = OPTIONAL_COLUMNS if "count" in row.fields() else ()
    return {k: v for k, v in row if k not in spare or v != type(row).model_fields[k].default}


def _label(row: Mapping[str, Any]) -> str:
    """What a row is known by. Rows with no name are matched in order."""
    return key(str(row.get("name", row.get("colour", "")))).removesuffix("s")


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, Mapping) for row in value)


def _text(value: Any) -> str:
    """The value in TOML, with a line for each row of a list of rows."""
    if _is_rows(value):
        return "[\n" + "".join(f"    {_text(row)},\n" for row in value) + "]"
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{name} = {_text(cell)}" for name, cell in value.items()) + " }"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")  # which is TOML too, for these values


def _comment(*paragraphs: str) -> str:
    return "".join(textwrap.fill(p, 100, initial_indent="# ", subsequent_indent="#   ") + "\n" for p in paragraphs if p)


def _allowed(field: Field) -> str:
    """The values that the field takes, in words."""
    if field.setting.choices:
        return listing(map(_text, field.setting.choices), "or")
    return KIND_WORDS[field.kind] + (" from {} to {}".format(*field.setting.limits) if field.setting.limits else "")


def _explanation(model: type[Settings], name: str) -> str:
    """The comment above a rule: its label, origin, help and allowed values."""
    is_sheet = name == sheet_name(model)
    fields = [f for f in model.fields().values() if f.name == name or (is_sheet and f.name in set_by_sheet(model))]
    about, setting = f"{listing(f.label + _ORIGINS[f.setting.origin] for f in fields)}.", fields[0].setting
    if row := row_type(model, name):
        instead = f'In place of the rows you can name a sheet beside this file: {name} = "{name}.csv".'
        columns = [f"  {f.name}: {_allowed(f)}. {f.setting.help}" for f in row.fields().values()]
        return _comment(about, instead if is_sheet else "", *columns)
    choices = [f"  {_text(value)}: {label}" for value, label in (setting.choices or {}).items()]
    return _comment(f"{about} {setting.help}", *(choices or [f"Allowed: {_allowed(fields[0])}."]))
