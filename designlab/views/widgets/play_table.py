"""A game to play in the notebook, hot-seat or against bots."""

from collections.abc import Callable, Iterator, Mapping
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
        self._first_seed = seed
        self._seated = [PERSON] + [next(iter(self.bots))] * (dict(self.bench.rules)["players"] - 1)
        self.table: Table | None = None
        self._viewer = 0

    def still(self) -> Markup:
        table = self.table or self._deal(self.bench.rules, self._first_seed)
        return self._draw(table, playable=False) + render("notes.html", notes=["The game is played in the workbook."])

    def section(self) -> Markup:
        return Markup("<p><em>In the workbook, {} can be played here.</em></p>").format(self.box.rules_type.title)

    def build(self) -> Any:
        actions = {"move": self._move, "reveal": self._reveal, "cancel": lambda _: self.worker.cancel()}
        self.surface = Surface(render("notes.html", notes=()), actions)
        self.worker, guard = Worker(self.surface), self.surface.guard
        low, high = self.box.rules_type.fields()["players"].setting.limits or (2, 6)
        self.players = widgets.Dropdown(description="Players", options=range(int(low), int(high) + 1))
        self.players.value = len(self._seated)
        self.seats = [
            widgets.Dropdown(description=f"Player {seat + 1}", options=[PERSON, *self.bots], index=min(seat, 1))
            for seat in range(int(high))
        ]
        self.seed = widgets.IntText(
            self._first_seed, description="Seed", tooltip="The same seed gives the same shuffle"
        )
        self.undo = parts.button("Undo", guard(lambda: self._act(Table.undo)))
        self.new = parts.button("New game", guard(self._next_game), "Shuffle again, with the rules on screen")
        replay = parts.button("Replay this seed", guard(self._start))
        for choice in (self.players, self.seed, *self.seats):
            parts.on_value(choice, guard(lambda _: self._start()))
        self._start()
        setup = parts.bar(self.players, *self.seats)
        return parts.frame(self.title, [self.undo, self.new, replay, self.seed], setup, self.surface)

    def _deal(self, rules: Any, seed: int) -> Table:
        seats = [None if name == PERSON else self.bots[name] for name in self._seated]
        self._viewer = self._seated.index(PERSON) if PERSON in self._seated else 0
        return Table(self.box, rules.with_changes(players=len(seats)), seats, whole("The seed", seed, 0, MAX_SEED))

    def _next_game(self) -> None:
        self.seed.value += 1

    def _start(self) -> None:
        for seat, menu in enumerate(self.seats):
            menu.layout.display = None if seat < self.players.value else "none"
        self._seated = [menu.value for menu in self.seats[: self.players.value]]

        def deal() -> Iterator[Update]:
            table = self._deal(self.bench.rules, self.seed.value)
            yield partial(self._show, table, self._draw(table, playable=True))

        self.worker.submit(deal)

    def _act(self, action: Callable[[Table], None]) -> None:
        """Clicks that come while the bots are still thinking are ignored."""
        if (table := self.table) and self.worker.idle.wait(0.2):

            def act() -> Iterator[Update]:
                action(table)
                yield partial(self._show, table, self._draw(table, playable=True))

            self.worker.submit(act)

    def _move(self, value: str) -> None:
        step, index = map(int, value.split(":"))
        if self.table and step == len(self.table.moves):  # or else it is a second click on an old button
            self._act(lambda table: table.play(table.game.legal_actions()[index]))

    def _reveal(self, _: str) -> None:
        if self.table:
            self._viewer = self.table.game.current_player
            self._act(lambda table: None)

    def _show(self, table: Table, html: Markup) -> None:
        self.table, self.surface.html = table, render("notes.html", notes=()) + html
        self.undo.disabled = not table.moves
        self.touched()

    def _draw(self, table: Table, *, playable: bool) -> Markup:
        game, over = table.game, table.game.is_terminal()
        names = [f"Player {n}" + f" ({name} bot)" * (name != PERSON) for n, name in enumerate(self._seated, start=1)]
        hand_over = not over and game.current_player != self._viewer
        if over:
            winners = [names[seat] for seat in game.winners()]
            headline = f"{listing(winners)} {'wins' if len(winners) == 1 else 'share the win'}"
            headline += ", as the game has stalled." if game.stalled else "."
        else:
            headline = f"{names[game.current_player]} to move."
        scene = self.box.scene(game.view(self._viewer))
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
