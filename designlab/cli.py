"""The `designlab` command."""

import io
import sys
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from designlab import catalogue, die_race
from designlab.die_race.aid import player_aid
from designlab.die_race.playtest.question import describe_playtest
from designlab.die_race.playtest.sheets import read_playtest
from designlab.errors import InputError, whole
from designlab.files import rules_file
from designlab.files.card_lists import describe_sheet
from designlab.files.places import write_atomically
from designlab.files.versions import starting_rules
from designlab.launch import servers
from designlab.model import Question, Rules
from designlab.play.simulation import MAX_GAMES
from designlab.views import exports, terminal
from designlab.views.request import Request
from designlab.views.rules_summary import rule_lines, sheet_lines

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

R = TypeVar("R", bound=Rules)
Port = Annotated[int | None, typer.Option(min=1, max=65535, help="The port to listen on, on this machine only.")]
Browser = Annotated[bool, typer.Option(help="Open a browser, or only print the address.")]
RulesFile = Annotated[Path | None, typer.Option("--rules", help="A rules file (TOML).")]
Changes = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Change a setting.")]


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


@app.callback(invoke_without_command=True)
def lab(context: typer.Context, port: Port = None, browser: Browser = True) -> None:
    """Exact odds, best play and handouts for game designers. With no command, opens the workbook in JupyterLab."""
    if context.invoked_subcommand is None:
        raise typer.Exit(servers.open_lab(port, browser))


@app.command("app")
def open_app(port: Port = None, browser: Browser = True) -> None:
    """Open the workbook with no code on show."""
    raise typer.Exit(servers.open_app(port, browser))


@app.command()
def ask(
    question: Annotated[str | None, typer.Argument(help="Leave it out to list the questions.")] = None,
    rules: RulesFile = None,
    changes: Changes = None,
    format: Annotated[Format, typer.Option(help="How to print the answer.")] = Format.table,
    output: Annotated[Path | None, typer.Option(help="Save to a .csv, .xlsx, .json, .png or .svg file.")] = None,
    settings: Annotated[bool, typer.Option("--settings", help="List what --set can change.")] = False,
) -> None:
    """Answer a question."""
    if question is None:
        lines = [(name, q.rules_type.title, q.title) for name, q in catalogue.QUESTIONS.items()]
        return terminal.print_table(["Question", "Game", "Asks"], lines)
    found = catalogue.find_question(question)
    request = Request(found, _rules(found.rules_type, rules), _pairs(changes))
    if settings:
        return _list_settings(request)
    if output:
        _check_destination(output, exports.KINDS)
    with terminal.progress_bar():
        result = request.result()
    if output:
        return _save(output, exports.export(found.title, result, output.suffix[1:].lower()))
    if format == Format.table:
        return terminal.print_answer(found.title, result)
    text = exports.as_csv(result.answer) if format == Format.csv else exports.as_json(found.title, result)
    return print(text.rstrip("\n"))


@app.command()
def share(
    out: Annotated[Path, typer.Argument(help="The HTML file to write.")],
    notebook: Annotated[list[Path] | None, typer.Option(help="A notebook to include. Default: all of them.")] = None,
    rules: Annotated[list[Path] | None, typer.Option(help="A rules file; one for each game at most.")] = None,
    baseline: Annotated[list[Path] | None, typer.Option(help="A rules file to compare with.")] = None,
    live: Annotated[
        list[str] | None, typer.Option(metavar="QUESTION=A,B", help="The controls of a question that stay live.")
    ] = None,
    games: Annotated[int | None, typer.Option(help="Cap every simulation, for a quick draft.")] = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = "",
) -> None:
    """Make one HTML file that works on a phone, offline, with live controls."""
    from designlab.views.handout.chapters import workbook_notebooks
    from designlab.views.handout.page import make_handout
    from designlab.views.session import Bench, Plan

    _check_destination(out, ("html", "htm"))
    chosen, pinned = _by_game(rules), _by_game(baseline)
    benches = [Bench(chosen.get(game) or starting_rules(game), pinned.get(game)) for game in chosen | pinned]
    moving = dict(_live(catalogue.find_question(name), names) for name, names in _pairs(live).items())
    cap = None if games is None else whole("--games", games, 10, MAX_GAMES)
    with terminal.progress_bar():
        page = make_handout(notebook or workbook_notebooks(), Plan(Plan.pack(benches), live=moving, games=cap), title)
    _save(out, page.encode())


@app.command()
def aid(
    out: Annotated[Path, typer.Argument(help="The .pdf or .html file to write.")],
    rules: RulesFile = None,
    changes: Changes = None,
) -> None:
    """Make a one-page player aid for Die Race 2000."""
    from designlab.views.aid import aid_file

    _check_destination(out, ("pdf", "html"))
    with terminal.progress_bar():
        page = player_aid(_rules(die_race.Rules, rules).with_changes(**_pairs(changes)))
    _save(out, aid_file(page, out.suffix[1:].lower()))


@app.command()
def check(
    file: Annotated[Path, typer.Argument(help="A rules file, card list, conversion chart or playtest sheet.")],
    game: Annotated[str | None, typer.Option(help="The game that a sheet is for. Default: whichever it fits.")] = None,
) -> None:
    """Say what was read from a file."""
    if file.suffix.lower() == ".toml":
        rules_type = catalogue.find_rules(game or rules_file.header(file)["game"])
        notes, rules = rules_file.describe(rules_type, file), rules_type.load(file)
        terminal.print_table(["Rule", "Value", "Origin"], rule_lines(rules))
    elif not game and (playtest := _as_playtest(file)):
        return terminal.say("\n".join([*playtest, f"{file.name} is fine for a playtest check."]))
    else:
        notes, rules = _read_sheet(file, game or (file.resolve().parent.name if _in_game_folder(file) else None))
    if lines := sheet_lines(rules):
        terminal.print_table(lines[0], lines[1:])
    return terminal.say("\n".join([*notes, f"{file.name} is fine for {rules.title}."]))


def _as_playtest(file: Path) -> list[str]:
    """What is read from a playtest sheet; nothing if the file does not have the columns of one."""
    try:
        read_playtest(file.resolve())
    except InputError:
        return []
    return describe_playtest(file.resolve())


def _in_game_folder(file: Path) -> bool:
    return file.resolve().parent.name in catalogue.RULES


def _read_sheet(file: Path, game: str | None) -> tuple[list[str], Rules]:
    refusals = []
    for rules_type in [catalogue.find_rules(game)] if game else [r for r in catalogue.RULES.values() if r.sheet]:
        try:
            return describe_sheet(file, rules_type), rules_type().with_changes(**{rules_type.sheet: file})
        except InputError as refusal:
            refusals.append(str(refusal))
    other = "" if len(set(refusals)) == 1 else "\nIt was read as a Die Race deck; for another game, add --game."
    raise InputError(refusals[0] + other)


def _rules(rules_type: type[R], path: Path | None) -> R:
    return rules_type.load(path) if path else starting_rules(rules_type)


def _by_game(paths: Sequence[Path] | None) -> dict[type[Rules], Rules]:
    loaded: dict[type[Rules], Rules] = {}
    for path in paths or ():
        rules_type = catalogue.find_rules(rules_file.header(path)["game"])
        if rules_type in loaded:
            raise InputError(f"{path.name} is a second file for {rules_type.title}; give one for each game.")
        loaded[rules_type] = rules_type.load(path)
    return loaded


def _pairs(texts: Sequence[str] | None) -> dict[str, str]:
    for text in texts or ():
        if "=" not in text:
            raise InputError(f"{text!r} must be written NAME=VALUE.")
    return {name.strip().replace("-", "_"): value.strip() for name, value in (t.split("=", 1) for t in texts or ())}


def _live(question: Question, names: str) -> tuple[str, list[str]]:
    """Checked here, so that too large a grid is refused before any notebook runs."""
    from designlab.views.handout.sections import live_values

    chosen = [name.strip() for name in names.split(",") if name.strip()]
    live_values(question, chosen, Request(question, question.rules_type()).values())
    return question.name, chosen


def _list_settings(request: Request) -> None:
    lines = []
    for name, value in request.values().items():
        field = request.question.field(name)
        limits = " to ".join(f"{limit:,}" for limit in field.setting.limits or ())
        allowed = ", ".join(map(str, field.setting.choices or ())) or limits
        now = str(value) if field.kind in ("choice", "switch") else field.setting.show(value)
        lines.append((name, field.label, now, allowed))
    terminal.print_table(["Name", "Setting", "Now", "Allowed"], lines)


def _check_destination(path: Path, kinds: Sequence[str]) -> None:
    """Before the work, so that none is wasted, and so that a slip of the keys overwrites no notebook."""
    if path.suffix[1:].lower() not in kinds:
        raise InputError(f"The name {path.name!r} must end in one of: {', '.join('.' + kind for kind in kinds)}.")
    if not path.resolve().parent.is_dir():
        raise InputError(f"There is no folder {path.parent}.")


def _save(path: Path, content: bytes) -> None:
    write_atomically(path, content)
    terminal.say(f"Wrote {path} ({len(content) / 1000:,.0f} kB).")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # an old Windows console has no × or −
    try:
        app(prog_name="designlab")
    except InputError as error:
        print(f"designlab: {error}", file=sys.stderr)
        sys.exit(2)
