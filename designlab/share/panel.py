"""The Share panel: a kit for playtesters, the results that come back, and the notebooks as a full report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

import segno

from designlab.errors import InputError
from designlab.files.places import RETURNED, home, write_atomically
from designlab.model import Rules
from designlab.playtests.games import merge, returned_games, set_dropped, split
from designlab.playtests.inbox import read_inbox, take_in
from designlab.session.notebook import Session
from designlab.session.served import Served, stop_serving
from designlab.session.working_rules import file_stamps
from designlab.share.kit.contents import KitMaker
from designlab.share.kit.network import private_addresses
from designlab.share.kit.page import USUAL_QUESTIONS, Letter, PlaytestKit, aid_file, print_and_play_pdf
from designlab.share.kit.review import Review, review
from designlab.share.kit.serving import choose_host, serve, start_server
from designlab.share.report.chapters import notebook_title, workbook_notebooks
from designlab.share.report.page import make_handout
from designlab.views.widgets.exhibit import Exhibit
from designlab.views.widgets.live import LiveView
from designlab.views.widgets.worker import Update

Kits = Mapping[type[Rules], KitMaker]
MOST_GAMES = 200
"""Of each kit, in the panel's list."""


class Desk(Exhibit):
    """One part of the Share panel. It makes one thing at a time, and is left out of reports."""

    notes: Sequence[str] = ()

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session)
        self.kits = kits

    def start(self, work: Callable[[], Update]) -> None:
        """Do the work in the background, and then the update that it returns. While busy, say so instead."""

        def job() -> Iterator[Update]:
            yield work()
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
        self.start(lambda: partial(self._deliver, f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}.{kind}", content()))

    def _deliver(self, name: str, made: bytes) -> None:
        self.download(name, made)
        (folder := home() / "handouts").mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, made)
        self.notes = [f"Downloaded {name} ({len(made) / 1e6:.1f} MB). A copy is in the workbook's handouts folder."]


class KitDesk(Desk):
    """Makes a kit, the player aid or the cards from the rules on screen, and offers kits to phones."""

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session, kits)
        self.game, self.served = next(iter(kits)), Served()
        self.version = ""
        """What to call this version. Unlike the note and the questions it is not kept, as the rules may change."""

    @property
    def typed(self) -> dict[str, str]:
        """The designer's note and questions for this game."""
        return {"note": "", "questions": ""} | self.session.recall(f"kit-{self.game.game}", dict[str, str])

    def refresh(self) -> None:
        self.served = Served.read(self.session.store)
        found = private_addresses() if self.served.kits else {}
        networks = {host: f"{adapter} ({host})" for host, adapter in found.items()}
        self.draw("kit_desk.html", usual=USUAL_QUESTIONS, networks=networks, qr=partial(segno.make_qr, error="m"))

    def tick(self) -> None:
        """Follow what other pages serve. With no launcher, a kernel has to take over from one that has ended."""
        super().tick()
        if (served := Served.read(self.session.store)).kits and not served.has_server:
            start_server(self.session.store)
        if served != self.served:
            self.refresh()

    def on_game(self, title: str) -> None:
        self.game = next(game for game in self.kits if game.title == title)

    def on_version(self, name: str) -> None:
        self.version = name

    def on_type(self, part: str, text: str) -> None:
        self.session.store.update(f"kit-{self.game.game}", {part: text}, dict[str, str])

    def on_kit(self, kind: str) -> None:
        order = self._order()
        self.make(f"{self.game.game.replace('_', '-')}-kit", kind, lambda: order().file(kind))

    def on_aid(self, kind: str) -> None:
        aid, working = self.kits[self.game].aid, self.session.working_rules(self.game)
        self.make("player-aid", kind, lambda: aid_file(aid(working.rules), kind, working.assumed))

    def on_cards(self, paper: str) -> None:
        rules = self.session.working_rules(self.game).rules
        self.make("cards", "pdf", partial(print_and_play_pdf, self.kits[self.game], rules, paper))

    def on_serve(self) -> None:
        order = self._order()

        def work() -> Update:
            serve(self.session.store, order())
            return self.refresh

        self.start(work)

    def on_network(self, host: str) -> None:
        choose_host(self.session.store, host)

    def on_stop(self, path: str = "") -> None:
        stop_serving(self.session.store, path)

    def _order(self) -> Callable[[], PlaytestKit]:
        """A function that makes the kit for the rules and words that are on screen at this moment."""
        working, questions = self.session.working_rules(self.game), map(str.strip, self.typed["questions"].splitlines())
        letter = Letter(self.version, self.typed["note"], list(filter(None, questions)), working.assumed)
        return partial(PlaytestKit, self.kits[self.game], working.rules, working.baseline, letter)


class ResultsDesk(Desk):
    """Takes in testers' codes, lists the games that came back, and lets the designer drop, restore or merge them."""

    pasted = ""
    reviews: Sequence[tuple[str, Review]] = ()
    """The review of each kit that has results, with the title of its game."""
    damage = ""
    _seen: object = None

    def refresh(self) -> None:
        self.draw("results_desk.html", most=MOST_GAMES)

    def tick(self) -> None:
        """Follow the inbox, which a served kit, another page and the command line all add to."""
        super().tick()
        if (stamps := [stamp for stamp in file_stamps("playtests") if stamp[0] == RETURNED]) != self._seen:
            self._seen = stamps
            self.on_retry()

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
        self.tick()

    def on_drop(self, game: str) -> None:
        set_dropped(int(game), True)
        self.tick()

    def on_restore(self, game: str) -> None:
        set_dropped(int(game), False)
        self.tick()

    def on_merge(self, game: str, other: str) -> None:
        merge([int(game), int(other)])
        self.tick()

    def on_same(self, pair: str) -> None:
        self.on_merge(*pair.split())

    def on_split(self, game: str) -> None:
        split(int(game))
        self.tick()


class ReportDesk(Desk):
    """Makes the full report of the ticked notebooks. Showing it shows the whole Share panel: kit, results, report."""

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session, kits)
        here = [session.notebook] if session.notebook and session.notebook.is_file() else []
        self.paths = {path.name: path for path in (*workbook_notebooks(), *here)}
        self._key = session.key_for("share")
        kept = session.choices(self._key, dict[str, list[str]])
        self.ticked = self.paths.keys() & kept.get("ticked", [path.name for path in here])
        self._titles: dict[str, str] = {}

    def parts(self) -> list[LiveView]:
        return [*(desk(self.session, self.kits) for desk in (KitDesk, ResultsDesk) if self.kits), self]

    def refresh(self) -> None:
        self._titles = self._titles or {name: notebook_title(path) for name, path in self.paths.items()}
        self.draw("report_desk.html", titles=self._titles)

    def on_tick(self, name: str, ticked: bool = True) -> None:
        others = self.ticked - {name}
        self.ticked = {"all": set(self.paths), "none": set()}.get(name, others | {name} if ticked else others)
        self.session.keep(self._key, {"ticked": sorted(self.ticked)})

    def on_share(self) -> None:
        chosen = [path for name, path in self.paths.items() if name in self.ticked]
        if not chosen:
            raise InputError("Tick at least one notebook.")
        store = self.session.store.copy()
        self.make("workbook" if chosen[1:] else chosen[0].stem, "html", lambda: make_handout(chosen, store).encode())
