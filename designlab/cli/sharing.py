"""The commands that make something to hand over, and the one that takes results back."""

from collections.abc import Sequence
from enum import StrEnum
from io import StringIO
from pathlib import Path
from time import sleep
from typing import Annotated

import segno
from typer import Argument, Option, secho

from designlab import catalogue, die_race
from designlab.cli.options import Changes, RulesFile, check_destination, load_rules, pairs, rules_on_screen, save
from designlab.errors import InputError, whole
from designlab.files import incoming, rules_file
from designlab.model import Question
from designlab.play.simulation import MAX_GAMES
from designlab.playtests import games as returned
from designlab.playtests.inbox import MAX_FILE, inbox_path, read_inbox, take_in
from designlab.session.notebook import ReportOptions
from designlab.session.request import Request
from designlab.session.served import Served, stop_serving
from designlab.session.store import Documents
from designlab.share.games import KITS
from designlab.share.kit import serving
from designlab.share.kit.page import NoteToTesters, PlaytestKit, aid_file, print_and_play_pdf
from designlab.share.kit.review import review
from designlab.share.report.notebooks import notebooks_about
from designlab.views import terminal
from designlab.words import listing

WHITE, BLACK = 231, 16
"""Of a terminal's 256 colours. No theme changes these two."""
PdfOrHtml = Annotated[Path, Argument(help="The .html or .pdf file to write.")]
GameNumbers = list[int] | None


class Paper(StrEnum):
    a4 = "a4"
    letter = "letter"


def kit(
    out: PdfOrHtml,
    rules: RulesFile = None,
    changes: Changes = None,
    baseline: Annotated[Path | None, Option(help="A rules file to compare with. Default: the pinned baseline.")] = None,
    game: Annotated[str | None, Option(help="die_race or production. Default: that of --rules, or die_race.")] = None,
    name: Annotated[str, Option(help="What to call this version. Default: the name in --rules.")] = "",
    note: Annotated[str, Option(help="Your note to the testers.")] = "",
    question: Annotated[list[str] | None, Option(help="A question for after the game. Repeat it for more.")] = None,
    serve: Annotated[bool, Option("--serve", help="Then offer it to phones on this network, until Ctrl+C.")] = False,
) -> None:
    """Make one file for a playtester's phone: how to play, a tracker, the odds, and a way to send the result."""
    header = rules_file.header(named) if (named := rules or baseline) else {"game": die_race.Rules.game}
    if (rules_type := catalogue.find_rules(game or header["game"])).game not in KITS:
        titles = listing(catalogue.RULES[each].title for each in KITS)
        raise InputError(f"There are kits for {titles}, but not for {rules_type.title}.")
    working = rules_on_screen(rules_type, rules, changes)
    before = rules_type.load(baseline) if baseline else working.baseline
    kind = check_destination(out, ("html", "pdf"))
    name = name or (header["name"] if rules and not changes else "")
    to_testers = NoteToTesters(name, note, question or (), working.assumed)
    with terminal.progress_bar():
        made = PlaytestKit(KITS[rules_type.game], working.rules, before, to_testers)
    save(out, made.file(kind))
    if serve:
        _serve(made)


def _serve(made: PlaytestKit) -> None:
    """Offer the kit until Ctrl+C, and say when a result comes in."""
    link, seen = serving.serve(store := Documents(), made), read_inbox().results
    try:
        segno.make_qr(link, error="m").terminal(blocks := StringIO(), compact=True)
        for line in blocks.getvalue().splitlines():  # its blocks are the light squares, whatever the terminal's colours
            secho(line, fg=WHITE, bg=BLACK, color=True)
        terminal.say(f"Phones on this network can scan that, or open {link}\nResults go to {inbox_path()}.")
        terminal.say("Press Ctrl+C to stop, and then run `designlab results`.")
        while Served.read(store).kits:
            sleep(1)
            serving.start_server(store)  # in case the workbook ran it, and has ended
            if seen != (seen := read_inbox().results):
                terminal.say("A result came in.")
    finally:
        stop_serving(store, link.rpartition("/")[2])


def results(
    files: Annotated[list[Path] | None, Argument(help="Testers' files, or any text with their codes in it.")] = None,
    drop: Annotated[GameNumbers, Option(metavar="NO", help="Leave this game out of the figures.")] = None,
    restore: Annotated[GameNumbers, Option(metavar="NO", help="Count a dropped game again.")] = None,
    merge: Annotated[GameNumbers, Option(metavar="NO", help="Give it for each game that is really one.")] = None,
    split: Annotated[GameNumbers, Option(metavar="NO", help="Count each report of this game apart.")] = None,
) -> None:
    """Add results to the workbook, list its games, and set them against the odds."""
    if files:
        terminal.say(take_in({str(path): incoming.read_bytes(path, MAX_FILE) for path in files}))
    for number in (*(drop or ()), *(restore or ())):
        returned.set_dropped(number, number in (drop or ()))
    for number in split or ():
        returned.split(number)
    if merge:
        returned.merge(merge)
    games = returned.returned_games(inbox := read_inbox())
    terminal.warn(inbox.damage)
    if not games:
        terminal.say("No results have come back yet.")
    for game, maker in KITS.items():
        rules_type = catalogue.RULES[game]
        for heading, changes, verdict, own, comments in review(rules_type, games, maker.judge):
            terminal.say(f"\n{rules_type.title}, {heading}", "bold")
            terminal.say("\n".join([*changes, verdict]))
            lines = [(str(game.number), game.time, game.outcome, ". ".join(game.remarks)) for game in own]
            terminal.print_table(["No.", "Played", "Players, from who started", "Notes"], lines)
            for asked, answers in comments.items():
                terminal.say("\n  - ".join([asked, *answers]))


def cards(
    out: Annotated[Path, Argument(help="The .pdf file to write.")],
    rules: RulesFile = None,
    changes: Changes = None,
    paper: Annotated[Paper, Option(case_sensitive=False, help="Print at 100%.")] = Paper.a4,
) -> None:
    """Make Die Race 2000 to print and play: the deck, the track, the rule sheet and a record sheet."""
    working = rules_on_screen(die_race.Rules, rules, changes)
    check_destination(out, ("pdf",))
    save(out, print_and_play_pdf(KITS["die_race"], working.rules, paper))


def aid(out: PdfOrHtml, rules: RulesFile = None, changes: Changes = None) -> None:
    """Make a one-page player aid for Die Race 2000."""
    working = rules_on_screen(die_race.Rules, rules, changes)
    kind = check_destination(out, ("pdf", "html"))
    with terminal.progress_bar():
        page = KITS["die_race"].aid(working.rules)
    save(out, aid_file(page, kind, working.assumed))


def share(
    out: Annotated[Path, Argument(help="The HTML file to write.")],
    notebook: Annotated[list[Path] | None, Option(help="A notebook to include. Default: those of --game.")] = None,
    rules: Annotated[list[Path] | None, Option(help="A rules file, in place of its working rules.")] = None,
    baseline: Annotated[list[Path] | None, Option(help="A rules file to compare with.")] = None,
    live: Annotated[list[str] | None, Option(metavar="QUESTION=A,B", help="Its controls that stay live.")] = None,
    games: Annotated[int | None, Option(help="Cap every simulation, for a quick draft.")] = None,
    title: Annotated[str, Option(help="The page's heading.")] = "",
    game: Annotated[list[str] | None, Option(help="A game, or all. Default: those of --rules, or die_race.")] = None,
) -> None:
    """Make the full report: notebooks as one HTML file that works offline, with live controls."""
    from designlab.share.report.page import make_report

    store, chosen, pinned = Documents().copy(), _by_game(rules), _by_game(baseline)
    for name, rules_type in catalogue.RULES.items():
        working = load_rules(rules_type, store, chosen.get(name))
        terminal.warn(working.assumed)
        if name in pinned:
            working.pin(rules_type.load(pinned[name]))
    incoming.opened.update(notebook or ())
    check_destination(out, ("html", "htm"))
    options = ReportOptions(
        chosen={name: rules_file.header(path)["name"] for name, path in chosen.items()},
        live=dict(_live(catalogue.find_question(name), names) for name, names in pairs(live).items()),
        games=None if games is None else whole("--games", games, 10, MAX_GAMES),
    )
    names = game or [*chosen, *pinned] or [die_race.Rules.game]
    paths = notebook or notebooks_about([*map(catalogue.find_rules, catalogue.RULES if "all" in names else names)])
    with terminal.progress_bar():
        page = make_report(paths, store, options, title)
    save(out, page.encode())


def _by_game(paths: Sequence[Path] | None) -> dict[str, Path]:
    """Rules files by the game that each is for."""
    found: dict[str, Path] = {}
    for path in paths or ():
        rules_type = catalogue.find_rules(rules_file.header(path)["game"])
        if rules_type.game in found:
            raise InputError(f"{path.name} is a second file for {rules_type.title}; give one for each game.")
        found[rules_type.game] = path
    return found


def _live(question: Question, names: str) -> tuple[str, list[str]]:
    """One `--live` option as (question, controls). Too large a grid is refused here, before any notebook runs."""
    from designlab.views.sections import live_values

    chosen = [name.strip() for name in names.split(",") if name.strip()]
    live_values(question, chosen, Request(question, question.rules_type()).values())
    return question.name, chosen
