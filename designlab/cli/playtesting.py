"""The commands for a playtest: the kit, the pieces to print, and the results that come back."""

from enum import StrEnum
from pathlib import Path
from time import sleep
from typing import Annotated

import typer

from designlab import catalogue, die_race
from designlab.catalogue import KITS
from designlab.cli.options import Changes, RulesFile, assumed, check_destination, pairs, save
from designlab.errors import InputError
from designlab.files import incoming, rules_file
from designlab.kit.results import MAX_FILE, inbox, kept_results, review, take_in
from designlab.model import Rules
from designlab.views import terminal
from designlab.views.store import FolderStore
from designlab.views.working_rules import WorkingRules
from designlab.words import listing


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def kit(
    out: Annotated[Path, typer.Argument(help="The .html or .pdf file to write.")],
    rules: RulesFile = None,
    changes: Changes = None,
    baseline: Annotated[
        Path | None, typer.Option(help="A rules file to compare with. Default: the pinned baseline.")
    ] = None,
    game: Annotated[
        str | None, typer.Option(help="die_race or production. Default: that of --rules, or die_race.")
    ] = None,
    name: Annotated[str, typer.Option(help="What to call this version. Default: the name in --rules.")] = "",
    note: Annotated[str, typer.Option(help="Your note to the testers.")] = "",
    question: Annotated[
        list[str] | None, typer.Option(help="A question for after the game. Repeat it for more.")
    ] = None,
    serve: Annotated[
        bool, typer.Option("--serve", help="Then offer it to phones on this network, until Ctrl+C.")
    ] = False,
) -> None:
    """Make one file for a playtester's phone: how to play, a tracker, the odds, and a way to send the result."""
    from designlab.kit.page import Letter, PlaytestKit
    from designlab.kit.serving import KitServer

    header = rules_file.header(named) if (named := rules or baseline) else {"game": die_race.Rules.game}
    if (rules_type := catalogue.find_rules(game or header["game"])) not in KITS:
        raise InputError(f"There are kits for {listing(each.title for each in KITS)}, but not for {rules_type.title}.")
    in_force, pinned = _in_force(rules_type, rules, changes)
    before = rules_type.load(baseline) if baseline else pinned
    check_destination(out, ("html", "pdf"))
    letter = Letter(name or (header["name"] if rules and not changes else ""), note, question or ())
    with terminal.progress_bar():
        made = PlaytestKit(KITS[rules_type], in_force, before, letter)
    save(out, made.file(out.suffix[1:].lower()))
    if serve:
        server = KitServer(made, lambda: terminal.say("A result came in."))
        server.qr.terminal(compact=True)
        terminal.say(f"Phones on this network can scan that, or open {server.url}\nResults go to {inbox()}.")
        terminal.say("Press Ctrl+C to stop, and then run `designlab results`.")
        try:
            while True:
                sleep(60)
        finally:
            server.stop()


def results(
    files: Annotated[
        list[Path] | None, typer.Argument(help="Testers' files, or any text with their codes in it.")
    ] = None,
) -> None:
    """Add results to the workbook, and set all that it has against the odds."""
    if files:
        terminal.say(take_in({str(path): incoming.read_bytes(path, MAX_FILE) for path in files}))
    if not (kept := kept_results()):
        terminal.say("No results have come back yet.")
    for rules_type, maker in KITS.items():
        for heading, changes, verdict, comments in review(rules_type, kept, maker.judge):
            terminal.say(f"\n{rules_type.title}, {heading}", "bold")
            terminal.say("\n".join([*changes, verdict]))
            for asked, answers in comments.items():
                terminal.say("\n  - ".join([asked, *answers]))


def cards(
    out: Annotated[Path, typer.Argument(help="The .pdf file to write.")],
    rules: RulesFile = None,
    changes: Changes = None,
    paper: Annotated[Paper, typer.Option(case_sensitive=False, help="Print at 100%.")] = Paper.a4,
) -> None:
    """Make Die Race 2000 to print and play: the deck, the track, the rule sheet and a record sheet."""
    from designlab.kit.page import pieces_pdf

    in_force, _ = _in_force(die_race.Rules, rules, changes)
    check_destination(out, ("pdf",))
    save(out, pieces_pdf(KITS[die_race.Rules], in_force, paper))


def _in_force(rules_type: type[Rules], path: Path | None, changes: list[str] | None) -> tuple[Rules, Rules | None]:
    """The rules in a file, or else the workbook's working rules and their baseline."""
    terminal.warn(assumed(rules_type, path, pairs(changes)))
    if path:
        return rules_type.load(path).with_changes(**pairs(changes)), None
    if (working := WorkingRules(rules_type, FolderStore())).problem:
        raise InputError(working.problem.partition(" Until it is mended")[0])
    return working.rules.with_changes(**pairs(changes)), working.baseline
