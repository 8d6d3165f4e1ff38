"""What is measured of a game, beside what every game has."""

from enum import StrEnum


class Year(StrEnum):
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
        """The most of one kind that were in play at once."""
        return f"{self} used"

    @property
    def ran_out(self) -> str:
        return f"{self} ran out"


def in_quarter(quarter: int, what: str) -> str:
    """The turns, the shipments or a colour's closing price, for a quarter that ended."""
    return f"Q{quarter} {what}"


def opener_wins(place: int) -> str:
    """The share of the win that went to this place in the first quarter's order."""
    return f"opener {place} wins"
