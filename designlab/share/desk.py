"""The Share panel: a kit for playtesters, the results that come back, and the notebooks as a full report."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial

from designlab.errors import InputError
from designlab.files.places import home, write_atomically
from designlab.model import Rules
from designlab.session.notebook import Session
from designlab.session.working_rules import file_stamps
from designlab.share.kit.contents import KitMaker
from designlab.share.kit.page import USUAL_QUESTIONS, Letter, PlaytestKit, aid_file, pieces_pdf
from designlab.share.kit.results import INBOX, Review, kept_results, review, take_in
from designlab.share.kit.serving import KitServer
from designlab.share.report.chapters import notebook_title, workbook_notebooks
from designlab.share.report.page import make_handout
from designlab.views.widgets.exhibit import Exhibit
from designlab.views.widgets.live import LiveView
from designlab.views.widgets.worker import Update

Kits = Mapping[type[Rules], KitMaker]


class Desk(Exhibit):
    """Something that works on one thing at a time. It has no place in a handout."""

    notes: Sequence[str] = ()

    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session)
        self.kits = kits

    def start(self, work: Callable[[], Update]) -> None:
        """Work that is under way is never dropped for more."""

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
        self.start(lambda: partial(self._deliver, f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}.{kind}", content()))

    def _deliver(self, name: str, made: bytes) -> None:
        self.download(name, made)
        (folder := home() / "handouts").mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, made)
        self.notes = [f"Downloaded {name} ({len(made) / 1e6:.1f} MB). A copy is in the workbook's handouts folder."]


class KitDesk(Desk):
    def __init__(self, session: Session, kits: Kits) -> None:
        super().__init__(session, kits)
        self.game, self.servers = next(iter(kits)), list[KitServer]()
        self.version = ""
        """Unlike the note and the questions, it is not kept: the next kit may well have other rules."""

    @property
    def typed(self) -> dict[str, str]:
        return {"note": "", "questions": ""} | self.session.recall(f"kit-{self.game.game}", dict[str, str])

    def refresh(self) -> None:
        self.draw("kit_desk.html", usual=USUAL_QUESTIONS)

    def disconnect(self) -> None:
        self.on_stop()
        super().disconnect()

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
        self.make(
            "cards",
            "pdf",
            partial(pieces_pdf, self.kits[self.game], self.session.working_rules(self.game).rules, paper),
        )

    def on_serve(self) -> None:
        order = self._order()
        self.start(lambda: partial(lambda kit: self.servers.append(KitServer(kit)), order()))

    def on_stop(self) -> None:
        while self.servers:
            self.servers.pop().stop()

    def _order(self) -> Callable[[], PlaytestKit]:
        """For what is on screen at this moment."""
        working, questions = self.session.working_rules(self.game), map(str.strip, self.typed["questions"].splitlines())
        letter = Letter(self.version, self.typed["note"], list(filter(None, questions)), working.assumed)
        return partial(PlaytestKit, self.kits[self.game], working.rules, working.baseline, letter)


class ResultsDesk(Desk):
    pasted = ""
    reviews: Sequence[tuple[str, Review]] = ()
    _seen: object = None

    def refresh(self) -> None:
        self.draw("results_desk.html")

    def tick(self) -> None:
        """A served kit, another page and the command line all add to the one inbox."""
        super().tick()
        if (stamps := [stamp for stamp in file_stamps("playtests") if stamp[0] == INBOX]) != self._seen:
            self._seen = stamps
            self.on_retry()

    def on_retry(self) -> None:
        def job() -> Iterator[Update]:
            sent = kept_results()
            found = [(game.title, each) for game, kit in self.kits.items() for each in review(game, sent, kit.judge)]
            yield partial(setattr, self, "reviews", found)
            yield self.refresh

        self.worker.submit(job)

    def on_paste(self, text: str) -> None:
        self.pasted = text

    def on_add(self) -> None:
        self.on_upload({"The pasted text": self.pasted.encode()})
        self.pasted = ""

    def on_upload(self, files: Mapping[str, bytes]) -> None:
        self.notes = [take_in(files)]
        self.tick()


class ReportDesk(Desk):
    """It brings the other two."""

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
