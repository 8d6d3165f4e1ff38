"""The commands that make something to hand over, and the one that takes results back."""

import ast
from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from time import sleep
from typing import Annotated

from typer import Argument, Option

from designlab import catalogue, die_race
from designlab.cli.options import Changes, RulesFile, check_destination, pairs, save
from designlab.errors import InputError, whole
from designlab.files import incoming, rules_file
from designlab.model import Question, Rules
from designlab.play.simulation import MAX_GAMES
from designlab.playtests import games as returned
from designlab.playtests.inbox import MAX_FILE, inbox_path, read_inbox, take_in
from designlab.session.request import Request
from designlab.session.served import Served, stop_serving
from designlab.session.store import Documents
from designlab.session.working_rules import WorkingRules
from designlab.share.games import KITS
from designlab.share.kit import review
from designlab.share.kit.page import Letter, PlaytestKit, aid_file, print_and_play_pdf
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
    """Offer the kit until Ctrl+C, and say when a result comes in."""
    import segno

    from designlab.share.kit.serving import serve, start_server

    link, seen = serve(store := Documents(), made), read_inbox().results
    try:
        segno.make_qr(link, error="m").terminal(compact=True)
        terminal.say(f"Phones on this network can scan that, or open {link}\nResults go to {inbox_path()}.")
        terminal.say("Press Ctrl+C to stop, and then run `designlab results`.")
        while Served.read(store).kits:
            sleep(1)
            start_server(store)  # in case the workbook ran it, and has ended
            if seen != (seen := read_inbox().results):
                terminal.say("A result came in.")
    finally:
        stop_serving(store, link.rpartition("/")[2])


GameNumbers = list[int] | None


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
    for rules_type, maker in KITS.items():
        for heading, changes, verdict, own, comments in review.review(rules_type, games, maker.judge):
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
    working = _working_rules(die_race.Rules, Documents().copy(), rules, changes).checked()
    check_destination(out, ("pdf",))
    save(out, print_and_play_pdf(KITS[die_race.Rules], working.rules, paper))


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
    """The rules that a command works on: the store's, or those in the file at `path`; and then the `--set` changes.

    They are changed in `store`, so pass a copy. Rules from a file have no baseline.
    """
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
    """The notebooks about these games and no other, and the findings if they touch on any."""
    from designlab.share.report.chapters import is_findings, read_notebook, workbook_notebooks

    wanted = {*catalogue.RULES.values()} if "all" in games else set(map(catalogue.find_rules, games))

    def is_wanted(path: Path) -> bool:
        cells = (cell.source for cell in read_notebook(path).cells if cell.cell_type == "code")
        about = {game for code in cells for game in _games_named(code)}
        return bool(about & wanted) if is_findings(path) else about <= wanted

    return list(filter(is_wanted, workbook_notebooks()))


def _games_named(code: str) -> set[type[Rules]]:
    """The games that a cell names, by their own names or their questions', as in `panel("sprint")`."""
    from IPython.core.inputtransformer2 import TransformerManager

    games = catalogue.RULES | {name: question.rules_type for name, question in catalogue.QUESTIONS.items()}
    try:
        tree = ast.parse(TransformerManager().transform_cell(code))
    except SyntaxError:  # running the notebook will report it
        return set()
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return {games[value] for value in values if isinstance(value, str) and value in games}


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
