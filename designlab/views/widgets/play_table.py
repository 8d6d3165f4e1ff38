"""A game to play in the notebook, hot-seat or against bots."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
from markupsafe import Markup

from designlab.errors import whole
from designlab.model.words import listing
from designlab.play import Bot, Box
from designlab.play.simulation import MAX_SEED
from designlab.play.table import Table
from designlab.views.exhibit import Exhibit
from designlab.views.markup import render
from designlab.views.session import session
from designlab.views.theme import PALETTE
from designlab.views.widgets import parts
from designlab.views.widgets.surface import Surface
from designlab.views.widgets.worker import Update, Worker

PERSON = "a person"
PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
LOG_LINES = 300


class PlayTable(Exhibit):
    """A game keeps the rules that it began with; the next one takes up the notebook's."""

    worker: Worker

    def __init__(self, box: Box, bots: Mapping[str, Bot], seed: int) -> None:
        self.title, self.box = f"Play {box.rules_type.title}", box
        self.bots = {**bots, **{name: bot for name, bot in box.bots.items() if name not in bots}}
        self.bench = session.bench(box.rules_type)
        rivals = [next(iter(self.bots))] * (dict(self.bench.rules)["players"] - 1)
        self.table = self._deal([PERSON, *rivals], seed)
        self._viewer = 0

    def still(self) -> Markup:
        return self._draw(self.table, self._viewer, playable=False) + self.section()

    def section(self) -> Markup:
        return Markup("<p><em>In the workbook, {} can be played here.</em></p>").format(self.box.rules_type.title)

    def build(self) -> Any:
        actions = {
            "move": self._move,
            "reveal": lambda _: self._go_to(self.table, self.table.game.current_player),
            "cancel": lambda _: self.worker.cancel(),
        }
        self.surface = Surface(render("notes.html", notes=()), actions)
        self.worker, guard = Worker(self.surface), self.surface.guard
        low, high = self.box.rules_type.fields()["players"].setting.limits or (2, 6)
        self.players = widgets.Dropdown(description="Players", options=range(int(low), int(high) + 1))
        self.players.value = len(self.table.seats)
        self.seats = [
            widgets.Dropdown(description=f"Player {seat + 1}", options=[PERSON, *self.bots], index=min(seat, 1))
            for seat in range(int(high))
        ]
        self.seed = widgets.IntText(self.table.seed, description="Seed", tooltip="The same seed gives the same shuffle")
        self.undo = parts.button("Undo", guard(lambda: self._go_to(self.table.undone(), self._viewer)))
        self.new = parts.button("New game", guard(self._next_game), "Shuffle again, with the rules on screen")
        replay = parts.button("Replay this seed", guard(self._start))
        for choice in (self.players, self.seed, *self.seats):
            parts.on_value(choice, guard(lambda _: self._start()))
        self._start()
        setup = parts.bar(self.players, *self.seats)
        return parts.frame(self.title, [self.undo, self.new, replay, self.seed], setup, self.surface)

    def _deal(self, seated: Sequence[str], seed: int) -> Table:
        seats = [None if name == PERSON else self.bots[name] for name in seated]
        rules = self.bench.rules.with_changes(players=len(seats))
        return Table(self.box, rules, seats, whole("The seed", seed, 0, MAX_SEED))

    def _next_game(self) -> None:
        self.seed.value += 1

    def _start(self) -> None:
        for seat, menu in enumerate(self.seats):
            menu.layout.display = None if seat < self.players.value else "none"
        table = self._deal([menu.value for menu in self.seats[: self.players.value]], self.seed.value)
        self._go_to(table, viewer=next((seat for seat, bot in enumerate(table.seats) if bot is None), 0))

    def _move(self, value: str) -> None:
        step, index = map(int, value.split(":"))
        if step == len(self.table.moves):  # or else it is a second click on an old button
            self._go_to(self.table.after(self.table.game.legal_actions()[index]), self._viewer)

    def _go_to(self, table: Table, viewer: int) -> None:
        """The bots think on the worker. If they fail or are cancelled, the table stays as it was."""

        def show(html: Markup) -> None:
            self.table, self._viewer = table, viewer
            self.surface.html = render("notes.html", notes=()) + html
            self.undo.disabled = not table.moves
            self.touched()

        def play() -> Iterator[Update]:
            yield partial(show, self._draw(table, viewer, playable=True))

        self.worker.submit(play)

    def _draw(self, table: Table, viewer: int, *, playable: bool) -> Markup:
        game, over = table.game, table.game.is_terminal()
        kinds = {id(bot): f" ({name} bot)" for name, bot in self.bots.items()}
        names = [f"Player {n}{kinds.get(id(bot), '')}" for n, bot in enumerate(table.seats, start=1)]
        hand_over = not over and game.current_player != viewer
        if over:
            winners = [names[seat] for seat in game.winners()]
            headline = f"{listing(winners)} {'wins' if len(winners) == 1 else 'share the win'}"
            headline += ", as the game has stalled." if game.stalled else "."
        else:
            headline = f"{names[game.current_player]} to move."
        scene = self.box.scene(game.view(viewer))
        return render(
            "scene.html",
            scene=scene,
            headline=headline,
            names=names,
            colours=scene.colours or PALETTE,
            pips=PIPS,
            to_move=None if over else game.current_player,
            pass_to=names[game.current_player] if hand_over else "",
            choices=table.choices() if playable and not hand_over else [],
            step=len(table.moves),
            log=(game.log or [])[-LOG_LINES:],
        )
