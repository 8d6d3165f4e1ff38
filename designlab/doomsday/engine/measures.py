"""What is measured of a race, beside what every game has."""

from enum import StrEnum


class Total(StrEnum):
    """The measures that are added up over all the players of a race."""

    NEGATED = "negated"
    TP_FROM_DASHBOARDS = "TP from dashboards"
    TP_FROM_CARDS = "TP from cards"
    TP_MISSED = "TP missed"
    TP_SPENT = "TP spent"
    TP_LEFT = "TP left"
    SPEED_FROM_TP = "speed from TP"
    SPEED_FROM_SPENDING = "speed from spent TP"
    SPEED_GAINED = "speed gained"
    TIE_ON_SPEED_AND_TP = "tie on speed and TP"


class Pace(StrEnum):
    """The measures of how fast the deck runs down. Only a race that is long enough has them."""

    DRAWN = "drawn per turn"
    HELD_OUT = "held out"


class OfCard(StrEnum):
    """The measures of one card. Call one with the card's name: `OfCard.PLAYS("Ram")`."""

    PLAYS = "plays of"
    PROXIES = "proxies of"
    WINS = "wins with"
    """For those who drew it in the first pass through the deck."""

    def __call__(self, card: str) -> str:
        return self + " " + card
