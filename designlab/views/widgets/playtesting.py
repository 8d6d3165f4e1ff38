"""The parts of Share that face playtesters: making a kit, and taking in what they send back."""

from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from designlab.files.places import home, write_atomically
from designlab.kit.contents import KitMaker
from designlab.kit.page import USUAL_QUESTIONS, Letter, PlaytestKit, aid_file, pieces_pdf
from designlab.kit.results import inbox, kept_results, review, take_in
from designlab.kit.serving import KitServer
from designlab.model import Rules
from designlab.views.markup import render, static
from designlab.views.session import session
from designlab.views.widgets import parts
from designlab.views.widgets.exhibit import Exhibit
from designlab.views.widgets.worker import Job, Update
from designlab.views.working_rules import file_stamps

Kits = Mapping[type[Rules], KitMaker]


def about(part: str) -> Any:
    return widgets.HTML(render("sharing.html", part=part, style=Markup(static("sharing.css"))))


class Desk(Exhibit):
    """Something that makes files, one at a time. It has no place in a handout."""

    _job: Job

    def still(self) -> Markup:
        return Markup()

    def section(self) -> Markup:
        return Markup()

    def show(self, *notes: str) -> None:
        self.surface.html = render("notes.html", notes=notes)

    def resume(self) -> None:
        self.worker.submit(self._job)

    def start(self, work: Callable[[], Update]) -> None:
        """Work that is under way is never dropped for more."""

        def job() -> Iterator[Update]:
            yield work()

        if self.surface.status.get("doing"):
            return self.show("The last one is still being made. Wait for it, or press Cancel.")
        for bench in session.benches.values():
            bench.settled()
        self._job = job
        self.show()
        return self.resume()

    def make(self, stem: str, kind: str, content: Callable[[], bytes]) -> None:
        self.start(lambda: partial(self._deliver, f"{stem}-{datetime.now():%Y-%m-%d-%H%M%S}.{kind}", content()))

    def _deliver(self, name: str, made: bytes) -> None:
        self.surface.download(name, made)
        (folder := home() / "handouts").mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, made)
        self.show(f"Downloaded {name} ({len(made) / 1e6:.1f} MB). A copy is in the workbook's handouts folder.")


class KitDesk(Desk):
    title = "A kit for playtesters"

    def __init__(self, kits: Kits) -> None:
        self.kits, self.servers = kits, list[KitServer]()

    def build(self) -> Any:
        guard = self.open_surface("", {"stop": self._stop, "retry": self.resume}).guard
        self.game = widgets.Dropdown(options=[(game.title, game) for game in self.kits], tooltip="Game")
        self.typed = {
            "version": widgets.Text(description="Name of this version", placeholder="Its saved name, or a draft's"),
            "note": widgets.Textarea(description="Your note to the testers", rows=3),
            "questions": widgets.Textarea(description="Your questions, one to a line", rows=3),
        }
        self.typed["questions"].placeholder = "\n".join(USUAL_QUESTIONS)
        files = {
            "Kit (PDF)": partial(self._kit, "pdf"),
            "Player aid (PDF)": partial(self._aid, "pdf"),
            "Player aid (HTML)": partial(self._aid, "html"),
            "Cards (A4)": partial(self._pieces, "a4"),
            "Cards (Letter)": partial(self._pieces, "letter"),
        }
        self.buttons = {
            "Make the kit": parts.button("Make the kit", guard(partial(self._kit, "html")), primary=True),
            "Show a QR code": parts.button("Show a QR code", guard(self._serve), "For phones on this network"),
            **{label: parts.button(label, guard(make)) for label, make in files.items()},
        }
        parts.reveal(parts.on_value(self.game, guard(lambda _: self._choose())), len(self.kits) > 1)
        guard(self._choose)()
        self.show()
        letter = parts.box(list(self.typed.values()), "dl-letter")
        return parts.frame(
            self.title, [self.game], about("kit"), letter, parts.bar(*self.buttons.values()), self.surface
        )

    def show(self, *notes: str) -> None:
        self.surface.html = render("sharing.html", part="serving", notes=notes, servers=self.servers)

    def close(self) -> None:
        self._stop()
        super().close()

    def _choose(self) -> None:
        for paper in ("A4", "Letter"):
            parts.reveal(self.buttons[f"Cards ({paper})"], bool(self.kits[self.game.value].pieces))
        kept = session.store.read(f"kit-{self.game.value.game}")
        for name, box in self.typed.items():
            box.value = kept.get(name, "")

    def _order(self) -> Callable[[], PlaytestKit]:
        """For what is on screen at this moment. The note and questions are kept for the game's next kit."""
        bench, (version, note, lines) = session.bench(self.game.value), (box.value for box in self.typed.values())
        with session.store.locked():
            session.store.write(f"kit-{bench.rules.game}", {"note": note, "questions": lines})
        letter = Letter(version, note, [line.strip() for line in lines.splitlines() if line.strip()])
        return partial(PlaytestKit, self.kits[self.game.value], bench.rules, bench.baseline, letter)

    def _kit(self, kind: str) -> None:
        order = self._order()
        self.make(f"{self.game.value.game.replace('_', '-')}-kit", kind, lambda: order().file(kind))

    def _aid(self, kind: str) -> None:
        maker, rules = self.kits[self.game.value], session.bench(self.game.value).rules
        self.make("player-aid", kind, lambda: aid_file(maker.aid(rules), kind))

    def _pieces(self, paper: str) -> None:
        self.make(
            "cards", "pdf", partial(pieces_pdf, self.kits[self.game.value], session.bench(self.game.value).rules, paper)
        )

    def _serve(self) -> None:
        def offer(kit: PlaytestKit) -> None:
            self.servers.append(KitServer(kit))
            self.show()

        order = self._order()
        self.start(lambda: partial(offer, order()))

    def _stop(self) -> None:
        while self.servers:
            self.servers.pop().stop()
        self.show()


class ResultsDesk(Desk):
    title = "Results that came back"

    def __init__(self, kits: Kits) -> None:
        self.kits, self.news, self._seen = kits, "", set[Any]()

    def build(self) -> Any:
        guard = self.open_surface("", {"retry": self._review}).guard
        self.pasted = widgets.Textarea(placeholder="Paste codes here. A whole chat or mail will do.", rows=2)
        self.files = parts.on_value(widgets.FileUpload(description="Add files", multiple=True), guard(self._upload))
        self.add = parts.button("Add codes", guard(self._paste))
        self.show()
        entry = parts.box([self.pasted], "dl-letter")
        return parts.frame(self.title, [], entry, parts.bar(self.add, self.files), self.surface)

    def tick(self) -> None:
        """A served kit, another page and the command line all add to the one inbox."""
        super().tick()
        if (stamps := {stamp for stamp in file_stamps("playtests") if stamp[0] == inbox().name}) != self._seen:
            self._seen = stamps
            self._review()

    def _paste(self) -> None:
        self._take({"The pasted text": self.pasted.value.encode()})
        self.pasted.value = ""

    def _upload(self, files: Any) -> None:
        if files:
            self._take({file["name"]: bytes(file["content"]) for file in files})
            self.files.value = ()

    def _take(self, texts: Mapping[str, bytes]) -> None:
        self.news = take_in(texts)
        self._review()

    def _review(self) -> None:
        def job() -> Iterator[Update]:
            results = kept_results()
            games = {game.title: review(game, results, maker.judge) for game, maker in self.kits.items()}
            html = render("sharing.html", part="results", notes=[self.news] if self.news else [], games=games)
            yield partial(setattr, self.surface, "html", html)

        self.worker.submit(job)
