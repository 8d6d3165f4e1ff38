"""The commands that make something to hand over."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from designlab import catalogue, die_race
from designlab.cli.options import Changes, RulesFile, assumed, check_destination, load_rules, pairs, save
from designlab.die_race.aid import player_aid
from designlab.errors import InputError, whole
from designlab.files import incoming, rules_file
from designlab.model import Question, Rules
from designlab.play.simulation import MAX_GAMES
from designlab.views import terminal
from designlab.views.request import Request


def share(
    out: Annotated[Path, typer.Argument(help="The HTML file to write.")],
    notebook: Annotated[
        list[Path] | None, typer.Option(help="A notebook to include. Default: those of --game.")
    ] = None,
    rules: Annotated[list[Path] | None, typer.Option(help="A rules file, in place of its working rules.")] = None,
    baseline: Annotated[list[Path] | None, typer.Option(help="A rules file to compare with.")] = None,
    live: Annotated[
        list[str] | None, typer.Option(metavar="QUESTION=A,B", help="The controls of a question that stay live.")
    ] = None,
    games: Annotated[int | None, typer.Option(help="Cap every simulation, for a quick draft.")] = None,
    title: Annotated[str, typer.Option(help="The page's heading.")] = "",
    game: Annotated[
        list[str] | None, typer.Option(help="A game to include, or all. Default: those of --rules, or die_race.")
    ] = None,
) -> None:
    """Make the full report: notebooks as one HTML file that works offline, with live controls."""
    from designlab.views.handout.page import make_handout
    from designlab.views.session import Plan

    chosen, pinned = _by_game(rules), _by_game(baseline)
    incoming.opened.update(notebook or ())
    check_destination(out, ("html", "htm"))
    for each in catalogue.RULES.values():
        terminal.warn(assumed(each, None, {}) if each not in chosen else ())
    names = {header["game"]: header["name"] for header in map(rules_file.header, rules or ())}
    wanted = game or [each.game for each in chosen | pinned] or [die_race.Rules.game]
    moving = dict(_live(catalogue.find_question(name), names) for name, names in pairs(live).items())
    cap = None if games is None else whole("--games", games, 10, MAX_GAMES)
    plan = Plan.of_workbook(chosen.values(), pinned.values(), live=moving, games=cap)
    with terminal.progress_bar():
        page = make_handout(notebook or _notebooks(wanted), plan, title, names)
    save(out, page.encode())


def aid(
    out: Annotated[Path, typer.Argument(help="The .pdf or .html file to write.")],
    rules: RulesFile = None,
    changes: Changes = None,
) -> None:
    """Make a one-page player aid for Die Race 2000."""
    from designlab.kit.page import aid_file

    in_force = load_rules(die_race.Rules, rules).with_changes(**pairs(changes))
    check_destination(out, ("pdf", "html"))
    terminal.warn(notes := assumed(die_race.Rules, rules, pairs(changes)))
    with terminal.progress_bar():
        page = player_aid(in_force)
    save(out, aid_file(replace(page, small_print=" ".join([page.small_print, *notes])), out.suffix[1:].lower()))


def _notebooks(games: Sequence[str]) -> list[Path]:
    """A notebook is about the games whose questions it names. One that names none goes with any."""
    from designlab.views.handout.chapters import is_findings, read_notebook, workbook_notebooks

    wanted = {*catalogue.RULES.values()} if "all" in games else set(map(catalogue.find_rules, games))
    owners = catalogue.RULES | {name: question.rules_type for name, question in catalogue.QUESTIONS.items()}

    def is_wanted(path: Path) -> bool:
        code = " ".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "code")
        about = {owners[word] for word in re.findall(r"""["']([\w-]+)["']""", code) if word in owners}
        return bool(about & wanted) if is_findings(path) else about <= wanted

    return list(filter(is_wanted, workbook_notebooks()))


def _by_game(paths: Sequence[Path] | None) -> dict[type[Rules], Rules]:
    loaded: dict[type[Rules], Rules] = {}
    for path in paths or ():
        rules_type = catalogue.find_rules(rules_file.header(path)["game"])
        if rules_type in loaded:
            raise InputError(f"{path.name} is a second file for {rules_type.title}; give one for each game.")
        loaded[rules_type] = rules_type.load(path)
        terminal.warn(assumed(rules_type, path, {}))
    return loaded


def _live(question: Question, names: str) -> tuple[str, list[str]]:
    """Checked here, so that too large a grid is refused before any notebook runs."""
    from designlab.views.handout.sections import live_values

    chosen = [name.strip() for name in names.split(",") if name.strip()]
    live_values(question, chosen, Request(question, question.rules_type()).values())
    return question.name, chosen
