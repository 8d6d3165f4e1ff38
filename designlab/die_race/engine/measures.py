"""What is measured of a race, beside what every game has."""

from enum import StrEnum

from designlab.die_race.engine.board import Board
from designlab.play.game import Measures, is_comeback
from designlab.play.tally import OfGame


class OfRace(StrEnum):
    """The names of the measures. Sprints and fuel are those of all players together."""

    SPRINTS = "sprints"
    FUEL_SPENT = "fuel spent"
    FUEL_LOST = "fuel lost"
    DICE_CAP = "dice cap"
    FURTHEST = "furthest"
    TRACK_END = "track end"
    WON_FROM_BEHIND = "won from behind"
    FINAL_DRAWER = "final bomb seat"
    """Who drew the ending bomb; -1 if the race ended in another way."""
    SOMEONE_NEVER_SPRINTS = "someone never sprints"


def never_sprints(seat: int) -> str:
    """The name of the measure of whether a seat made no sprint at all."""
    return f"never sprints {seat}"


def measures_of(board: Board) -> Measures:
    """The measures of a finished race. Only sprints count towards the halfway point of a comeback."""
    sprinted = [scores for place, scores in enumerate(board.standings) if place not in board.pushes]
    best, dice = max(board.positions), [dice for _, dice in board.sprints]
    sprinters = {seat for seat, _ in board.sprints}
    return {
        OfGame.COMEBACK: is_comeback(sprinted, board.won_by),
        OfRace.SPRINTS: len(dice),
        OfRace.FUEL_SPENT: sum(dice),
        OfRace.FUEL_LOST: board.fuel_lost,
        OfRace.DICE_CAP: board.rules.max_dice in dice,
        OfRace.FURTHEST: best,
        OfRace.TRACK_END: best >= board.rules.last_space,
        OfRace.WON_FROM_BEHIND: board.positions[board.won_by[0]] < best,
        OfRace.FINAL_DRAWER: -1 if board.final_drawer is None else board.final_drawer,
        OfRace.SOMEONE_NEVER_SPRINTS: len(sprinters) < board.setup.players,
        **{never_sprints(seat): seat not in sprinters for seat in range(board.setup.players)},
    }
