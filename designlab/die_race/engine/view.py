"""What one player knows."""

from typing import NamedTuple

from designlab.die_race.engine.actions import Task
from designlab.die_race.engine.setup import Setup
from designlab.die_race.engine.supplies import Cards, Pile
from designlab.die_race.rules import Rules


class View(NamedTuple):
    """The table from one seat: its own pile, and of the other piles and the deck only their sizes."""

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
    setup: Setup
    dice: tuple[int, ...] = ()
    """The roll of the present sprint, or of the last one."""
    nitrous: int = 0
    winners: tuple[int, ...] = ()
    top: Cards = ()
    """The next cards of the deck, as far as this seat has peeked."""
    stacked: bool = False
    """Whether the deck still has one bomb in each of its piles."""
    longest: tuple[int, ...] = ()
    """Each seat's longest sprint."""

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def lead(self) -> int:
        """Spaces ahead of the best rival; negative if behind."""
        return self.positions[self.seat] - max(self.positions[: self.seat] + self.positions[self.seat + 1 :])

    @property
    def dice_ready(self) -> int:
        """The largest sprint that this seat can pay for."""
        return self.pile.largest_sprint(self.rules.max_dice)

    @property
    def bomb_chance(self) -> float:
        """The chance that the next card is a bomb."""
        if self.top:
            return float(self.top[0].effect == "bomb")
        cards, bombs = self.deck_size, self.bombs_in_deck
        if self.stacked:
            cards, bombs = self.setup.top_stack(cards, bombs)
        return bombs / cards if cards else 0

    @property
    def bombs_to_go(self) -> int:
        """How many more bombs end the race, counting the ending one."""
        return self.rules.ending_bomb - self.bombs_drawn
