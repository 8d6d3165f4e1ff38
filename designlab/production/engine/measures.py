"""What is measured of a game, beside what every game has."""

from enum import StrEnum


class Year(StrEnum):
    """What is measured of a whole game."""

    SHIPMENTS = "shipments"
    DELIVERIES = "deliveries"
    LEFT_ON_DOCKS = "left on docks"
    JAMMED = "jammed"
    LOWEST_SLIDER = "lowest slider"
    HIGHEST_SLIDER = "highest slider"
    AVERAGE_PRICE = "average price"


class Component(StrEnum):
    """Pieces of which the box holds only so many."""

    GIZMOS = "gizmos"
    MATERIALS = "materials"
    SHARES = "shares"
    TIMERS = "timers"

    @property
    def used(self) -> str:
        """The measure of the most of one kind that were in play at once."""
        return f"{self} used"

    @property
    def ran_out(self) -> str:
        """The measure of whether the supply of any one kind was ever empty."""
        return f"{self} ran out"


def in_quarter(quarter: int, what: str) -> str:
    """The measure of a finished quarter's turns or shipments, or of a colour's price at its close."""
    return f"Q{quarter} {what}"


def opener_wins(place: int) -> str:
    """The measure of the win that went to this place, from 0, in the first quarter's order of play."""
    return f"opener {place} wins"
