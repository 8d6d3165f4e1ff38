"""What one player knows."""

from typing import NamedTuple

from designlab.die_race.engine.actions import Task
from designlab.die_race.engine.kit import Kit
from designlab.die_race.engine.pieces import Pile, Supply
from designlab.die_race.rules import Rules


class View(NamedTuple):
    """The table from one seat: its own pile, and of the other piles and the deck only their sizes."""

    seat: int
    task: Task
    """What this seat is asked. For a seat that is not being asked, it is always "act"."""
    pile: Pile
    pile_sizes: tuple[int, ...]
    positions: tuple[int, ...]
    lead: int
    """Spaces ahead of the best rival; negative if behind."""
    turn: int
    turn_seat: int
    actions_left: int
    bombs_drawn: int
    bombs_in_deck: int
    deck_size: int
    scrap: tuple[Supply, ...]
    dice: tuple[int, ...]
    """The roll of the present sprint, or of the last one."""
    nitrous: int
    winners: tuple[int, ...]
    kit: Kit

    @property
    def rules(self) -> Rules:
        return self.kit.rules

    @property
    def dice_ready(self) -> int:
        """The largest sprint that this seat can pay for."""
        pile, most = self.pile, self.kit.max_dice
        return pile.fuel if pile.fuel <= most else (pile.totals & (2 << most) - 1).bit_length() - 1

    @property
    def bomb_chance(self) -> float:
        """The chance that the next card is a bomb."""
        return self.bombs_in_deck / self.deck_size if self.deck_size else 0

    @property
    def bombs_to_go(self) -> int:
        """1 when the next bomb ends the race."""
        return self.kit.ending_bomb - self.bombs_drawn
