"""What is measured of a race, beside what every game has."""

from enum import StrEnum


class OfRace(StrEnum):
    """The measures of a whole race. One that is very short lacks the last two, which the bomb's `clock` takes."""

    TP_SPENT = "TP spent"
    TP_LEFT = "TP left"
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
