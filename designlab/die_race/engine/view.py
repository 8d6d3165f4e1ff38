"""What one player knows."""

from dataclasses import dataclass, field
from operator import attrgetter

from designlab.die_race.engine.actions import ACT, Task
from designlab.die_race.engine.board import Board, lead_of
from designlab.die_race.engine.kit import Kit
from designlab.die_race.engine.pieces import Cards, Pile
from designlab.die_race.rules import Rules

_SIZE = attrgetter("size")


@dataclass(slots=True, init=False, unsafe_hash=True)
class View:
    """A snapshot of the table from one seat: its own pile, and of the other piles and the deck only their sizes."""

    seat: int
    task: Task
    """What this seat is asked. For a seat that is not being asked, it is always "act"."""
    pile: Pile
    pile_sizes: tuple[int, ...]
    positions: tuple[int, ...]
    turn: int
    turn_seat: int
    actions_left: int
    bombs_drawn: int
    bombs_in_deck: int
    deck_size: int
    scrap: Cards
    dice: tuple[int, ...]
    """The roll of the present sprint, or of the last one."""
    nitrous: int
    winners: tuple[int, ...]
    rules: Rules = field(repr=False)
    kit: Kit
    top: Cards
    """The next cards of the deck, as far as this seat has peeked."""
    stacked: bool
    """Whether the deck still has one bomb in each of its piles."""
    longest: tuple[int, ...]
    """Each seat's longest sprint."""

    def __init__(self, board: Board, seat: int) -> None:
        self.seat, self.rules, self.kit = seat, board.rules, board.kit
        self.task = board.task if seat == board.current_player else ACT
        self.pile, self.pile_sizes = board.piles[seat], tuple(map(_SIZE, board.piles))
        self.positions, self.longest, self.winners = board.positions, board.longest, board.won_by
        self.turn, self.turn_seat, self.actions_left = board.turns, board.turn_seat, board.actions_left
        self.bombs_drawn, self.bombs_in_deck, self.scrap = board.bombs_drawn, board.bombs_in_deck, board.scrap
        self.deck_size, self.stacked = len(board.deck) + len(board.top), board.stacked
        self.top = board.top and board.top[: board.owed.get(("peek", seat), 0)]
        self.dice, self.nitrous = (board.dice, board.nitrous) if board.dice or board.nitrous else board.last_roll

    @property
    def lead(self) -> int:
        """Spaces ahead of the best rival; negative if behind."""
        return lead_of(self.positions, self.seat)

    @property
    def dice_ready(self) -> int:
        """The largest sprint that this seat can pay for."""
        return getattr(self.kit.actions(self.pile)[-1], "dice", 0)

    @property
    def bomb_chance(self) -> float:
        """The chance that the next card is a bomb."""
        if self.top:
            return float(self.top[0].effect == "bomb")
        cards, bombs = self.deck_size, self.bombs_in_deck
        if self.stacked:
            cards, bombs = self.kit.top_pile(cards, bombs)
        return bombs / cards if cards else 0

    @property
    def bombs_to_go(self) -> int:
        """1 when the next bomb ends the race."""
        return self.rules.ending_bomb - self.bombs_drawn
