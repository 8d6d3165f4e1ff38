"""The Share panel: a kit for playtesters, the results that come back, and the notebooks as a full report."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TypeVar

import segno

from designlab.errors import InputError
from designlab.files.places import RETURNED, home, write_atomically
from designlab.model import Rules
from designlab.playtests.games import merge, returned_games, set_dropped, split
from designlab.playtests.inbox import read_inbox, take_in
from designlab.session.notebook import Session
from designlab.session.served import Served, ServedKit, served_links, stop_serving
from designlab.session.working_rules import file_stamps
from designlab.share.kit.contents import KitMaker
from designlab.share.kit.network import private_addresses
from designlab.share.kit.page import USUAL_QUESTIONS, NoteToTesters, PlaytestKit, aid_file, print_and_play_pdf
from designlab.share.kit.review import Review, review
from designlab.share.kit.serving import serve, start_server
from designlab.share.report.notebooks import notebook_title, saved_as, workbook_notebooks
from designlab.views.widgets.cell_output import CellOutput
from designlab.views.widgets.live import LiveView
from designlab.views.widgets.worker import Update

T = TypeVar("T")
Kits = Mapping[type[Rules], KitMaker]
MOST_GAMES = 200
"""Of each kit, in the panel's list."""


class SharingPanel(CellOutput):
    """One part of the Share panel. It makes one thing at a time, and is left out of reports."""

    notes: Sequence[str] = ()

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session)
        self.kits = kits

    def start(self, work: Callable[[], T], then: Callable[[T], None] = lambda _: None) -> None:
        """Do the work in the background and, unless it is cancelled, hand on its result. While busy, say so instead."""

        def job() -> Iterator[Update]:
            yield partial(then, work())
            yield self.refresh

        if self.status.get("doing"):
            self.notes = ["The last one is still being made. Wait for it, or press Cancel."]
        else:
            self._job, self.notes = job, ()
            self.on_retry()

    def on_retry(self) -> None:
        for working in self.session.rules_in_use.values():
            working.checked().accepted_rules()
        self.worker.submit(self._job)

    def make(self, stem: str, kind: str, content: Callable[[], bytes]) -> None:
        """Make a file in the background, download it and keep a copy in `handouts/`."""
        self.start(content, partial(self._deliver, f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}.{kind}"))

    def _deliver(self, name: str, made: bytes) -> None:
        self.download(name, made)
        (folder := home() / "handouts").mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, made)
        self.notes = [f"Downloaded {name} ({len(made) / 1e6:.1f} MB). A copy is in the workbook's handouts folder."]


class KitPanel(SharingPanel):
    """Makes a kit, the player aid or the cards from the rules on screen, and offers kits to phones."""

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session, kits)
        self.game = next(iter(kits))

    @property
    def typed(self) -> dict[str, str]:
        """The name of the version, and the designer's note and questions, as last typed for this game."""
        return defaultdict(str, self.session.store.recall(f"kit-{self.game.game}", dict[str, str]))

    def watched(self) -> tuple[Served, dict[str, ServedKit]]:
        return Served.read(self.session.store), served_links(self.session.store)

    def refresh(self) -> None:
        self.served, self.links = self.watched()
        found = private_addresses() if self.served.kits else {}
        networks = {host: f"{adapter} ({host})" for host, adapter in found.items()}
        self.draw("share_kit.html", usual=USUAL_QUESTIONS, networks=networks, qr=partial(segno.make_qr, error="m"))

    def tick(self) -> None:
        """With no launcher, a kernel has to take over the serving from one that has ended."""
        super().tick()
        if Served.read(self.session.store).kits:
            start_server(self.session.store)

    def on_game(self, title: str) -> None:
        self.game = next(game for game in self.kits if game.title == title)

    def on_type(self, part: str, text: str) -> None:
        self.session.store.update(f"kit-{self.game.game}", {part: text}, dict[str, str])

    def on_kit(self, kind: str) -> None:
        make_kit = self._kit_on_screen()
        self.make(f"{self.game.game.replace('_', '-')}-kit", kind, lambda: make_kit().file(kind))

    def on_aid(self, kind: str) -> None:
        aid, working = self.kits[self.game].aid, self.session.working_rules(self.game)
        self.make("player-aid", kind, lambda: aid_file(aid(working.rules), kind, working.assumed))

    def on_cards(self, paper: str) -> None:
        rules = self.session.working_rules(self.game).rules
        self.make("cards", "pdf", partial(print_and_play_pdf, self.kits[self.game], rules, paper))

    def on_serve(self) -> None:
        make_kit = self._kit_on_screen()
        self.start(lambda: serve(self.session.store, make_kit()))

    def on_network(self, host: str) -> None:
        Served.update(self.session.store, chosen_host=host)

    def on_stop(self, path: str = "") -> None:
        stop_serving(self.session.store, path)

    def _kit_on_screen(self) -> Callable[[], PlaytestKit]:
        """A function that makes the kit for the rules and words that are on screen at this moment."""
        working, typed = self.session.working_rules(self.game), self.typed
        questions = list(filter(None, map(str.strip, typed["questions"].splitlines())))
        note = NoteToTesters(typed["version"], typed["note"], questions, working.assumed)
        return partial(PlaytestKit, self.kits[self.game], working.rules, working.baseline, note)


class ResultsPanel(SharingPanel):
    """Takes in testers' codes, lists the games that came back, and lets the designer drop, restore or merge them."""

    pasted = ""
    reviews: Sequence[tuple[str, Review]] = ()
    """The review of each kit that has results, with the title of its game."""
    damage = ""
    _reviewed: object = None
    """The state of the inbox that the reviews are of."""

    def watched(self) -> object:
        """The inbox, which a served kit, another page and the command line all add to."""
        return [stamp for stamp in file_stamps("playtests") if stamp[0] == RETURNED]

    def refresh(self) -> None:
        if self._reviewed != self.seen:
            self._reviewed = self.seen
            self.on_retry()
        self.draw("share_results.html", most=MOST_GAMES)

    def on_retry(self) -> None:
        def job() -> Iterator[Update]:
            games = returned_games(inbox := read_inbox())
            found = [(game.title, each) for game, kit in self.kits.items() for each in review(game, games, kit.judge)]
            yield partial(self._show, found, inbox.damage)

        self.worker.submit(job)

    def _show(self, reviews: Sequence[tuple[str, Review]], damage: str) -> None:
        self.reviews, self.damage = reviews, damage
        self.refresh()

    def on_paste(self, text: str) -> None:
        self.pasted = text

    def on_add(self) -> None:
        self.on_upload({"The pasted text": self.pasted.encode()})
        self.pasted = ""

    def on_upload(self, files: Mapping[str, bytes]) -> None:
        self.notes = [take_in(files)]

    def on_drop(self, game: str) -> None:
        set_dropped(int(game), True)

    def on_restore(self, game: str) -> None:
        set_dropped(int(game), False)

    def on_merge(self, game: str, other: str) -> None:
        merge([int(game), int(other)])

    def on_same(self, pair: str) -> None:
        self.on_merge(*pair.split())

    def on_split(self, game: str) -> None:
        split(int(game))


class ReportPanel(SharingPanel):
    """Makes the full report of the ticked notebooks. Showing it shows the whole Share panel: kit, results, report."""

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session, kits)
        self._key, self.own = session.key_for("share"), session.notebook
        self.titles: dict[Path, str] = {}
        """The notebooks on offer: the workbook's, and the one that this panel is in."""
        kept = session.choices(self._key, dict[str, list[str]])
        self.ticked = set(kept.get("ticked", [self.own.name] if self.own else []))

    def parts(self) -> list[LiveView]:
        return [*(part(self.session, self.kits) for part in (KitPanel, ResultsPanel) if self.kits), self]

    def catch_up(self) -> None:
        """Follow this notebook to its new name, if it has one, and list the notebooks afresh."""
        if self.own and self.cell_run.cell and (present := saved_as(self.own, self.cell_run.cell)) != self.own:
            self.ticked = {present.name if name == self.own.name else name for name in self.ticked}
            self.own = present
        here = [self.own] if self.own and self.own.is_file() else []
        self.titles = {path: notebook_title(path) for path in (*workbook_notebooks(), *here)}

    def refresh(self) -> None:
        self.draw("share_report.html")

    def on_tick(self, name: str, ticked: bool = True) -> None:
        others, everything = self.ticked - {name}, {path.name for path in self.titles}
        self.ticked = {"all": everything, "none": set()}.get(name, others | {name} if ticked else others)
        self.session.keep(self._key, {"ticked": sorted(self.ticked)})

    def on_share(self) -> None:
        from designlab.share.report.page import make_report  # nbconvert takes a second to load

        chosen = list({path.name: path for path in self.titles if path.name in self.ticked}.values())
        if not chosen:
            raise InputError("Tick at least one notebook. If this one is not listed, save it first (Ctrl+S).")
        opened_as = {self.own: self.session.notebook} if self.own and self.session.notebook else {}
        report = partial(make_report, chosen, self.session.store.copy(), opened_as=opened_as)
        self.make("workbook" if chosen[1:] else chosen[0].stem, "html", lambda: report().encode())
