"""What the commands share: the rules that go in, and the file that comes out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from designlab.errors import InputError
from designlab.files import incoming
from designlab.files.places import workbook_folder, write_atomically
from designlab.files.rules_file import assumed_in
from designlab.model import Rules
from designlab.versions import STARTING, starting_rules
from designlab.views import terminal

R = TypeVar("R", bound=Rules)
RulesFile = Annotated[Path | None, typer.Option("--rules", help="A rules file (TOML).")]
Changes = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")]


def pairs(texts: Sequence[str] | None) -> dict[str, str]:
    """In the name of a rule a hyphen will do for an underscore; a card's name, after a dot, stays as it is."""
    found = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{text!r} must be written NAME=VALUE.")
        rule, dot, cell = name.strip().partition(".")
        found[rule.replace("-", "_") + dot + cell] = value.strip()
    return found


def load_rules(rules_type: type[R], path: Path | None) -> R:
    return rules_type.load(path) if path else starting_rules(rules_type)


def assumed(rules_type: type[Rules], path: Path | None, changes: Mapping[str, str]) -> tuple[str, ...]:
    """What was assumed in reading the sheet in use: the one that is set, or else the one that the rules name."""
    source = changes.get(rules_type.sheet) or path or workbook_folder("data", rules_type.game) / STARTING
    return assumed_in(source, rules_type) if isinstance(source, str) or source.is_file() else ()


def check_destination(path: Path, kinds: Sequence[str]) -> None:
    """Before the work, so that none is wasted, and so that a slip of the keys overwrites no notebook."""
    if path.suffix[1:].lower() not in kinds:
        raise InputError(f"The name {path.name!r} must end in one of: {', '.join('.' + kind for kind in kinds)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    _spare_inputs(path)


def save(path: Path, content: bytes) -> None:
    _spare_inputs(path)
    write_atomically(path, content)
    terminal.say(f"Wrote {path} ({len(content) / 1000:,.0f} kB).")


def _spare_inputs(path: Path) -> None:
    if path.exists() and any(each.exists() and path.samefile(each) for each in incoming.opened):
        raise InputError(f"This command reads {path.name}, so it will not write over it. Choose another name.")
