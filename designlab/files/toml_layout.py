"""Writing rules as TOML that a designer can read, and changing it without losing a comment."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomlkit
from tomlkit.items import AoT

from designlab.files.spelling import key, look_up
from designlab.model.settings import KIND_WORDS, Field
from designlab.model.words import listing

_ORIGINS = {"written": " (as written)", "assumed": " (assumed)", None: ""}
_KINDS = KIND_WORDS | {"text": "text in quotes"}
_STRING_OR_COMMENT = re.compile(r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*'|#[^\n]*''', re.S)


def comment(*paragraphs: str) -> str:
    return "".join(
        textwrap.fill(text, 100, initial_indent="# ", subsequent_indent="#   ") + "\n" for text in paragraphs if text
    )


def labelled(field: Field) -> str:
    return field.label + _ORIGINS[field.setting.origin]


def allowed(field: Field) -> str:
    if field.setting.choices:
        return listing((_inline(value) for value in field.setting.choices), "or")
    limits = field.setting.limits
    return _KINDS[field.kind] + (f" from {limits[0]} to {limits[1]}" if limits else "")


def explanation(field: Field) -> str:
    """The comment above a rule: its label, origin, help and allowed values."""
    about = f"{labelled(field)}. {field.setting.help}".strip()
    if choices := field.setting.choices:
        return comment(about, *(f"  {_inline(value)}: {label}" for value, label in choices.items()))
    return comment(about, f"Allowed: {allowed(field)}.")


def entry(name: str, value: Any) -> str:
    return f"{name} = {_text(value)}\n"


def set_value(table: Any, name: str, value: Any, *, in_order: bool) -> None:
    """Change as little of the table as will give it this value.

    Rows that stay keep their places, unless they must be `in_order`.
    """
    old = table.get(name)
    if _is_rows(old) and _is_rows(value):
        _set_rows(old, value, in_order)
    elif name not in table or not _same(old, value):
        if isinstance(old, AoT):
            del table[name]
        table[name] = tomlkit.value(_text(value))


def with_lost_comments(before: str, after: str) -> str:
    """`after`, ending with each line of `before` whose comment went when its rule or row did."""
    kept = Counter(text for text, _ in _comments(after))
    lost = []
    for text, line in _comments(before):
        kept[text] -= 1
        if kept[text] < 0:
            lost.append(line if line == text else f"# {line}")
    return "\n".join([after.rstrip("\n"), "", "# From an earlier version:", *lost, ""]) if lost else after


def _comments(text: str) -> Iterator[tuple[str, str]]:
    """Each comment, with the whole line that it is on."""
    for match in _STRING_OR_COMMENT.finditer(text):
        if match[0].startswith("#"):
            yield match[0].strip(), text[text.rfind("\n", 0, match.start()) + 1 : match.end()].strip()


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, Mapping) for row in value)


def _same(old: Any, value: Any) -> bool:
    return bool(old == value) and isinstance(old, bool) == isinstance(value, bool)


def _inline(value: Any) -> str:
    if isinstance(value, Mapping):
        return "{ " + ", ".join(f"{name} = {_inline(cell)}" for name, cell in value.items()) + " }"
    if isinstance(value, str):  # as TOML 1.0 has it, which has no \e
        return '"' + re.sub(r'["\\\x00-\x1f\x7f]', _escape, value) + '"'
    return str(tomlkit.item(value).as_string())


def _escape(match: re.Match[str]) -> str:
    return {'"': '\\"', "\\": "\\\\", "\n": "\\n"}.get(match[0], f"\\u{ord(match[0]):04x}")


def _text(value: Any) -> str:
    return "[\n" + "".join(f"    {_inline(row)},\n" for row in value) + "]" if _is_rows(value) else _inline(value)


def _set_rows(rows: Any, wanted: Sequence[Mapping[str, Any]], in_order: bool) -> None:
    """Rows are matched on their first column, which names them."""
    column = next(iter(wanted[0]))
    waiting, gone = dict(enumerate(wanted)), []
    places = {key(str(row[column])): place for place, row in reversed(waiting.items())}
    for place, row in enumerate(rows):
        found = look_up(str(row.get(column, "")), places)
        if found is None or found not in waiting or (in_order and found != next(iter(waiting))):
            gone.append(place)
            continue
        match = waiting.pop(found)
        for cell in [cell for cell in row if cell not in match]:
            del row[cell]
        for cell, value in match.items():
            set_value(row, cell, value, in_order=in_order)
    for row in waiting.values():
        rows.append(row if isinstance(rows, AoT) else tomlkit.value(_inline(row)))
    for place in reversed(gone):
        del rows[place]
