"""What the commands share: the rules that go in, and the file that comes out."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from designlab.errors import InputError
from designlab.files import incoming
from designlab.files.places import write_atomically
from designlab.views import terminal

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


def check_destination(path: Path, kinds: Sequence[str]) -> str:
    """Gives its kind. Call it before the work, so that none is wasted and a slip of the keys costs no notebook."""
    if (kind := path.suffix[1:].lower()) not in kinds:
        raise InputError(f"The name {path.name!r} must end in one of: {', '.join('.' + kind for kind in kinds)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    _spare_inputs(path)
    return kind


def save(path: Path, content: bytes) -> None:
    _spare_inputs(path)
    write_atomically(path, content)
    terminal.say(f"Wrote {path} ({len(content) / 1000:,.0f} kB).")


def _spare_inputs(path: Path) -> None:
    if path.exists() and any(each.exists() and path.samefile(each) for each in incoming.opened):
        raise InputError(f"This command reads {path.name}, so it will not write over it. Choose another name.")
