"""What the commands share: the rules that go in, and the file that comes out."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Option
from typer.core import TyperCommand

from designlab.errors import InputError
from designlab.files import incoming, rules_file
from designlab.files.places import write_atomically
from designlab.model import Rules
from designlab.session.store import Documents
from designlab.session.working_rules import WorkingRules
from designlab.views import terminal

RulesFile = Annotated[Path | None, Option("--rules", help="A rules file (TOML).")]
Changes = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="Change a setting.")]


def rules_on_screen(game: type[Rules], path: Path | None, changes: Sequence[str] | None) -> WorkingRules:
    """The workbook's working rules, or those of --rules, with the changes of --set. The workbook keeps its own."""
    working, settings = load_rules(game, Documents().copy(), path), pairs(changes)
    if sheet := settings.get(game.sheet):
        working.load(Path(sheet), sheet)
    working.change(settings)
    if working.refusal:
        raise InputError(working.refusal)
    terminal.warn(working.assumed)
    return working.checked()


def load_rules(game: type[Rules], store: Documents, path: Path | None) -> WorkingRules:
    """A game's rules in this store, which are first replaced by those of any file. Those have no baseline."""
    working = WorkingRules(game, store)
    if path:
        working.replace(game.load(path), path.name, " ".join(rules_file.assumed_in(path, game)))
        working.pin(None)
    return working


class NoRepeats(TyperCommand):
    """A command that refuses a second value for an option that takes one. Typer would use the last in silence."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            if times > 1 and not option.multiple:
                raise InputError(f"{option.opts[0]} is given {times} times, but `{self.name}` takes only one.")
        return super().parse_args(ctx, args)


def pairs(texts: Sequence[str] | None) -> dict[str, str]:
    """Texts of the form NAME=VALUE, as a mapping. A hyphen in a rule's name stands for an underscore."""
    found: dict[str, str] = {}
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(f"{text!r} must be written NAME=VALUE.")
        rule, dot, cell = name.strip().partition(".")
        name = rule.replace("-", "_") + dot + cell
        if found.setdefault(name, value.strip()) != value.strip():
            raise InputError(f"{name} is given two values: {found[name]!r} and {value.strip()!r}.")
    return found


def check_destination(path: Path, kinds: Sequence[str]) -> str:
    """The kind of an output file, which must be one of `kinds`. Call it before the work, so that none is wasted."""
    if (kind := path.suffix[1:].lower()) not in kinds:
        raise InputError(f"The name {path.name!r} must end in one of: {', '.join('.' + kind for kind in kinds)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")
    _spare_inputs(path)
    return kind


def save(path: Path, content: bytes) -> None:
    """Write an output file, unless the command has read from it, and say so."""
    _spare_inputs(path)
    write_atomically(path, content)
    terminal.say(f"Wrote {path} ({len(content) / 1000:,.0f} kB).")


def _spare_inputs(path: Path) -> None:
    if path.exists() and any(each.exists() and path.samefile(each) for each in incoming.opened):
        raise InputError(f"This command reads {path.name}, so it will not write over it. Choose another name.")
