"""A game to play in the notebook, hot-seat or against bots."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from markupsafe import Markup
from pydantic import BaseModel, Field

from designlab.errors import InputError, whole
from designlab.model import Estimate, Rules
from designlab.play import Bot, Box
from designlab.play.adviser import Advice
from designlab.play.simulation import MAX_SEED
from designlab.play.table import Table
from designlab.session.notebook import Session
from designlab.views.markup import render
from designlab.views.sections import left_out
from designlab.views.theme import PALETTE
from designlab.views.widgets.cell_output import CellOutput
from designlab.views.widgets.worker import Update, Worker
from designlab.words import Number, listing, percent

PERSON = "a person"
PIPS = {1: (4,), 2: (2, 6), 3: (2, 4, 6), 4: (0, 2, 6, 8), 5: (0, 2, 4, 6, 8), 6: (0, 2, 3, 5, 6, 8)}
LOG_LINES = 300
MISTAKES_SHOWN = 3


class KeptGame(BaseModel):
    """A game in progress, as the store keeps it. The seed and the people's moves determine the rest."""

    rules: dict[str, Any] = {}
    seed: int | None = Field(None, ge=0, le=MAX_SEED)
    moves: list[str] = []
    seats: list[str] = []


class PlayTable(CellOutput):
    """A game between people and bots. It follows the working rules until a person moves, and then keeps its own."""

    scene = Markup()
    _followed: Rules | None = None

    def __init__(self, session: Session, box: Box, bots: Mapping[str, Bot], seed: int) -> None:
        super().__init__(session)
        self.title, self.box, self.working = f"Play {box.rules_type.title}", box, session.working_rules(box.rules_type)
        self.bots = {**bots, **{name: bot for name, bot in box.bots.items() if name not in bots}}
        self._key = session.key_for("play", box.rules_type.game, list(bots), seed)
        kept = session.choices(self._key, KeptGame)
        usual = [PERSON, *[next(iter(self.bots))] * (box.rules_type.most_players() - 1)]
        self.seated = kept.seats if len(kept.seats) == len(usual) and {*kept.seats} <= {PERSON, *self.bots} else usual
        self.table = self._deal(self.working.rules, seed if kept.seed is None else kept.seed)
        with suppress(InputError, KeyError):  # it cannot be played again as it was
            self.table = self._resumed(kept) if kept.rules else self.table
        self._hints = Worker(self)
        """A hint can take seconds to reach a point where it can be cancelled, so moves do not share its worker."""
        self.workers.append(self._hints)
        self._viewer = _first_person(self.table)

    def still(self) -> Markup:
        return self._scene(self.table, self._viewer, playable=False)

    def section(self) -> Markup:
        return left_out([f"a table to play {self.box.rules_type.title} at"])

    def refresh(self) -> None:
        if self._followed != self.working.rules:
            self._followed = self.working.rules
            if self.table.moves:
                self._go_to(self.table, self._viewer)
            else:
                self.on_seed(self.table.seed)
        self.draw("play_table.html", players=[PERSON, *self.bots])

    def on_retry(self) -> None:
        self._followed = None

    def on_seed(self, seed: int | str) -> None:
        """Start a new game with this seed, under the working rules."""
        table = self._deal(self.working.rules, int(seed) if str(seed).isdecimal() else seed)
        self._go_to(table, _first_person(table))

    def on_seat(self, seat: str, name: str) -> None:
        self.seated[int(seat)] = name
        self.on_seed(self.table.seed)

    def on_move(self, value: str) -> None:
        """Make a move, given as "<moves made so far>:<its place among the legal ones>"."""
        step, index = map(int, value.split(":"))
        if step == len(self.table.moves):  # or else it is a second click on an old button
            self._go_to(self.table.after(self.table.game.legal_actions()[index]), self._viewer)

    def on_back(self) -> None:
        self._go_to(self.table.undone(), self._viewer)

    def on_reveal(self) -> None:
        """Show the table to the next person, who now has the screen."""
        self._go_to(self.table, self.table.game.current_player)

    def _deal(self, rules: Any, seed: int | str) -> Table:
        seats = [None if name == PERSON else self.bots[name] for name in self.seated[: rules.players]]
        return Table(self.box, rules, seats, whole("The seed", seed, 0, MAX_SEED))

    def _resumed(self, kept: KeptGame) -> Table:
        """The kept game, played again. Moves are kept by their labels, so one no longer on offer raises `KeyError`."""
        table = self._deal(self.box.rules_type(**kept.rules), self.table.seed)
        for label in kept.moves:
            table = table.after({str(action): action for action in table.game.legal_actions()}[label])
        return table

    def _go_to(self, table: Table, viewer: int) -> None:
        """Show this table from the seat `viewer` once its bots have moved, and then add a hint or a review.

        If the bots fail or are cancelled, the table stays as it was.
        """

        def show(html: Markup) -> None:
            if table != self.table:
                moves, rules = list(map(str, table.moves)), table.rules.model_dump(mode="json")
                self.session.keep(self._key, KeptGame(rules=rules, seed=table.seed, moves=moves, seats=self.seated))
            self.table, self._viewer, self.scene = table, viewer, html
            self.refresh()

        def play() -> Iterator[Update]:
            yield partial(show, self._scene(table, viewer, playable=True))
            yield partial(self._hints.submit, hint)

        def hint() -> Iterator[Update]:
            if table.game.is_terminal() and self.box.coach and table.moves:
                yield partial(show, self._scene(table, viewer, playable=True, review=_review(table)))
            elif table.game.current_player == viewer and (advice := table.advice()):
                yield partial(show, self._scene(table, viewer, playable=True, advice=advice))

        self._hints.cancel()
        self.worker.submit(play)

    def _scene(
        self, table: Table, viewer: int, *, playable: bool, advice: Advice | None = None, review: Sequence[str] = ()
    ) -> Markup:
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
            wins={action: _shown(chance) for action, chance in advice.worth.items()} if advice else {},
            advice=advice,
            review=review,
            step=len(table.moves),
            log=(game.log or [])[-LOG_LINES:],
        )


def _first_person(table: Table) -> int:
    return next((seat for seat, bot in enumerate(table.seats) if bot is None), 0)


def _shown(chance: Number) -> str:
    return percent(chance) + (f" ±{chance.margin * 100:.0f}" if isinstance(chance, Estimate) else "")


def _review(table: Table) -> list[str]:
    """A sentence on each of the costliest moves of a finished game."""
    return [
        f"Turn {game.turns}, Player {game.current_player + 1}: “{move}” won {_shown(advice.worth[move])}, where "
        f"“{advice.best}” won {_shown(advice.worth[advice.best])}."
        for game, move, advice in table.mistakes()[:MISTAKES_SHOWN]
    ] or ["None: no move was clearly worse than the best."]
