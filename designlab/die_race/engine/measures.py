"""What is measured of a race, beside what every game has."""

from enum import StrEnum

from designlab.die_race.engine.board import Board
from designlab.play.game import Measures


class OfRace(StrEnum):
    SPRINTS = "sprints"
    FUEL_SPENT = "fuel spent"
    FUEL_LOST = "fuel lost"
    DICE_CAP = "dice cap"
    FURTHEST = "furthest"
    TRACK_END = "track end"
    WON_FROM_BEHIND = "won from behind"


def measures_of(board: Board) -> Measures:
    best, dice = max(board.positions), [dice for _, dice in board.sprints]
    return {
        OfRace.SPRINTS: len(dice),
        OfRace.FUEL_SPENT: sum(dice),
        OfRace.FUEL_LOST: board.fuel_lost,
        OfRace.DICE_CAP: board.rules.max_dice in dice,
        OfRace.FURTHEST: best,
        OfRace.TRACK_END: best >= board.rules.last_space,
        OfRace.WON_FROM_BEHIND: board.positions[board.won_by[0]] < best,
    }
