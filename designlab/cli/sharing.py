"""The commands that make something to hand over, and the one that takes results back."""

import re
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from time import sleep
from typing import Annotated

from typer import Argument, Option

from designlab import catalogue, die_race
from designlab.catalogue import KITS
from designlab.cli.options import Changes, RulesFile, check_destination, pairs, save
from designlab.errors import InputError, whole
from designlab.files import incoming, rules_file
from designlab.model import Question, Rules
from designlab.play.simulation import MAX_GAMES
from designlab.session.request import Request
from designlab.session.store import Documents
from designlab.session.working_rules import WorkingRules
from designlab.share.kit.page import Letter, PlaytestKit, aid_file, pieces_pdf
from designlab.share.kit.results import MAX_FILE, inbox, kept_results, review, take_in
from designlab.views import terminal
from designlab.words import listing

PdfOrHtml = Annotated[Path, Argument(help="The .html or .pdf file to write.")]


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
    if (rules_type := catalogue.find_rules(game or header["game"])) not in KITS:
        raise InputError(f"There are kits for {listing(each.title for each in KITS)}, but not for {rules_type.title}.")
    working = _working_rules(rules_type, Documents().copy(), rules, changes).checked()
    before = rules_type.load(baseline) if baseline else working.baseline
    kind = check_destination(out, ("html", "pdf"))
    letter = Letter(name or (header["name"] if rules and not changes else ""), note, question or (), working.assumed)
    with terminal.progress_bar():
        made = PlaytestKit(KITS[rules_type], working.rules, before, letter)
    save(out, made.file(kind))
    if serve:
        _serve(made)


def _serve(made: PlaytestKit) -> None:
    from designlab.share.kit.serving import KitServer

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
    files: Annotated[list[Path] | None, Argument(help="Testers' files, or any text with their codes in it.")] = None,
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
    out: Annotated[Path, Argument(help="The .pdf file to write.")],
    rules: RulesFile = None,
    changes: Changes = None,
    paper: Annotated[Paper, Option(case_sensitive=False, help="Print at 100%.")] = Paper.a4,
) -> None:
    """Make Die Race 2000 to print and play: the deck, the track, the rule sheet and a record sheet."""
    working = _working_rules(die_race.Rules, Documents().copy(), rules, changes).checked()
    check_destination(out, ("pdf",))
    save(out, pieces_pdf(KITS[die_race.Rules], working.rules, paper))


def aid(out: PdfOrHtml, rules: RulesFile = None, changes: Changes = None) -> None:
    """Make a one-page player aid for Die Race 2000."""
    working = _working_rules(die_race.Rules, Documents().copy(), rules, changes).checked()
    kind = check_destination(out, ("pdf", "html"))
    with terminal.progress_bar():
        page = KITS[die_race.Rules].aid(working.rules)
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
    from designlab.session.notebook import ReportOptions
    from designlab.share.report.page import make_handout

    store, chosen, pinned = Documents().copy(), _by_game(rules), _by_game(baseline)
    for name, rules_type in catalogue.RULES.items():
        working = _working_rules(rules_type, store, chosen.get(name), None)
        if name in pinned:
            working.pin(rules_type.load(pinned[name]))
    incoming.opened.update(notebook or ())
    check_destination(out, ("html", "htm"))
    options = ReportOptions(
        chosen={name: rules_file.header(path)["name"] for name, path in chosen.items()},
        live=dict(_live(catalogue.find_question(name), names) for name, names in pairs(live).items()),
        games=None if games is None else whole("--games", games, 10, MAX_GAMES),
    )
    paths = notebook or _notebooks(game or [*chosen, *pinned] or [die_race.Rules.game])
    with terminal.progress_bar():
        page = make_handout(paths, store, options, title)
    save(out, page.encode())


def _working_rules(rules_type: type[Rules], store: Documents, path: Path | None, changes: Changes) -> WorkingRules:
    """The working rules in a copy of the store, or in their place those in a file, with no baseline; then --set."""
    working, settings = WorkingRules(rules_type, store), pairs(changes)
    if path:
        working.replace(rules_type.load(path), path.name, " ".join(rules_file.assumed_in(path, rules_type)))
        working.pin(None)
    if sheet := settings.get(rules_type.sheet):
        working.load(Path(sheet), sheet)
    working.change(settings)
    if working.refusal:
        raise InputError(working.refusal)
    terminal.warn(working.assumed)
    return working


def _notebooks(games: Sequence[str]) -> list[Path]:
    """A notebook is about the games whose questions it names. One that names none goes with any."""
    from designlab.share.report.chapters import is_findings, read_notebook, workbook_notebooks

    wanted = {*catalogue.RULES.values()} if "all" in games else set(map(catalogue.find_rules, games))
    owners = catalogue.RULES | {name: question.rules_type for name, question in catalogue.QUESTIONS.items()}

    def is_wanted(path: Path) -> bool:
        code = " ".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "code")
        about = {owners[word] for word in re.findall(r"""["']([\w-]+)["']""", code) if word in owners}
        return bool(about & wanted) if is_findings(path) else about <= wanted

    return list(filter(is_wanted, workbook_notebooks()))


def _by_game(paths: Sequence[Path] | None) -> dict[str, Path]:
    found: dict[str, Path] = {}
    for path in paths or ():
        rules_type = catalogue.find_rules(rules_file.header(path)["game"])
        if rules_type.game in found:
            raise InputError(f"{path.name} is a second file for {rules_type.title}; give one for each game.")
        found[rules_type.game] = path
    return found


def _live(question: Question, names: str) -> tuple[str, list[str]]:
    """Checked here, so that too large a grid is refused before any notebook runs."""
    from designlab.views.sections import live_values

    chosen = [name.strip() for name in names.split(",") if name.strip()]
    live_values(question, chosen, Request(question, question.rules_type()).values())
    return question.name, chosen
