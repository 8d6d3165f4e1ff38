"""The command that says what is read from a file, and for which game."""

from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from designlab import catalogue
from designlab.die_race.playtest.question import describe_playtest
from designlab.die_race.playtest.sheets import read_playtest
from designlab.errors import InputError
from designlab.files import rules_file
from designlab.files.card_lists import describe_sheet, usual_rows
from designlab.files.piece_lists import read_pieces
from designlab.files.sheets import NoTable, split_source
from designlab.files.spelling import key
from designlab.model import Rules
from designlab.views import terminal
from designlab.views.rules_summary import rule_lines, sheet_lines
from designlab.words import plural


def check(
    file: Annotated[Path, typer.Argument(help="A rules file, card list, conversion chart or playtest sheet.")],
    game: Annotated[str | None, typer.Option(help="The game that a sheet is for. Default: whichever it fits.")] = None,
) -> None:
    """Say what was read from a file."""
    if file.suffix.lower() == ".toml":
        rules_type = catalogue.find_rules(game or rules_file.header(file)["game"])
        rules = rules_type.load(file)
        terminal.print_table(["Rule", "Value", "Origin"], rule_lines(rules))
        return _report(file, rules_file.describe(rules_type, file), rules.title, sheet_lines(rules))
    if game or file.resolve().parent.name in catalogue.RULES:
        rules_type = catalogue.find_rules(game or file.resolve().parent.name)
        return _as_sheet(rules_type, file) if usual_rows(rules_type) else _as_pieces(file)
    refusals = []
    games = [partial(_as_sheet, each, if_familiar=True) for each in catalogue.RULES.values() if usual_rows(each)]
    for reader in (partial(_as_playtest), *games):
        try:
            return reader(file)
        except InputError as refusal:
            refusals += [] if isinstance(refusal, NoTable) else [refusal]
    if refusals:
        raise refusals[-1]
    return _as_pieces(file)


def _as_playtest(file: Path) -> None:
    """Report the file as a playtest sheet, or raise `NoTable` if it is none."""
    headings = read_playtest(file.absolute()).headings
    if key(headings.get("player", "")) == "name" and not headings.keys() & {"game", "winner"}:
        raise NoTable  # cards have names, points and ranks too
    _report(file, describe_playtest(file.absolute()), "a playtest check", [])


def _as_sheet(rules_type: type[Rules], file: Path, *, if_familiar: bool = False) -> None:
    """Report the file as this game's card list or chart.

    With `if_familiar`, a list that the game refuses counts as another game's (`NoTable`) unless most cards are known.
    """
    try:
        notes, rules = describe_sheet(file, rules_type), rules_type().with_changes(**{rules_type.sheet: file})
    except InputError:
        known = [key(str(dict(row)["name"])) for row in usual_rows(rules_type) if "name" in row.fields()]
        if if_familiar and known:
            names = {key(piece.name) for piece in read_pieces(file)[0]}
            if 2 * sum(bool(get_close_matches(name, known, cutoff=0.8)) for name in names) <= len(names):
                raise NoTable from None
        raise
    _report(file, notes, rules.title, sheet_lines(rules))


def _as_pieces(file: Path) -> None:
    """Report the file as the deck or bag of the designer's own game."""
    pieces, table = read_pieces(file)
    columns = list(dict.fromkeys(heading for piece in pieces for heading in piece.columns))
    lines = [[piece.name, str(piece.copies), *(piece.columns.get(c, "") for c in columns)] for piece in pieces]
    total = f"That gives {plural(sum(piece.copies for piece in pieces), 'piece')}."
    other = "If it is meant for one of the workbook's games, add --game."
    _report(
        file,
        [*table.about[:2], *table.notes, *table.errors.values(), total, other],
        "a bag or deck of your own game",
        [["Name", "Count", *columns], *lines],
    )


def _report(file: Path, notes: list[str], purpose: str, table: list[list[str]]) -> None:
    if table:
        terminal.print_table(table[0], table[1:])
    terminal.say("\n".join([*notes, f"{split_source(file)[0].name} is fine for {purpose}."]))
