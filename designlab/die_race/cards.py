"""The cards of Die Race 2000. A card is a row of data."""

from functools import cache
from os import PathLike
from pathlib import Path
from typing import Annotated, ClassVar

from designlab.files.card_lists import read_cards
from designlab.model.settings import Setting, Settings
from designlab.odds.draws import MAX_PIECES

EFFECTS = {
    "none": "no effect",
    "bomb": "bomb",
    "nitrous": "raise a multiplier",
    "dynamite": "destroy part of a rival's pile",
    "bomb_proof": "survives bombs",
    "solar": "returns after a sprint",
    "suppression": "save cards from a bomb",
    "double_draw": "draw several cards at once",
    "extra_actions": "extra actions",
    "return_scrap": "return scrap to the deck",
    "reroll": "reroll dice",
}


class Card(Settings):
    """`count` copies of a card that gives `fuel` dice and has an `effect` of strength `amount`."""

    other_names: ClassVar[dict[str, str]] = {
        "NitroGlycerine": "Dynamite",
        "NitroGlycerine (Dynamite)": "Dynamite",
        "Fire Suppression Unit": "Fire Suppression",
    }
    """Dan Isaac's other names for these cards, which a card list may use."""

    name: str
    count: Annotated[int, Setting("Count", limits=(0, MAX_PIECES))] = 1
    fuel: Annotated[int, Setting("Fuel", limits=(0, 20))] = 0
    effect: Annotated[str, Setting("Effect", choices=EFFECTS)] = "none"
    amount: Annotated[int, Setting("Amount", "0 gives the effect its usual strength.", limits=(0, 10))] = 0

    @property
    def is_plain_fuel(self) -> bool:
        return self.fuel == 1 and self.effect == "none"


@cache
def standard_deck() -> tuple[Card, ...]:
    """The copy in `data/` is the designer's to edit. This one is what it is compared with."""
    return read_cards(Path(__file__).with_name("standard_deck.csv"), Card)


def read_deck(path: str | PathLike[str]) -> tuple[Card, ...]:
    """A deck from a CSV, TSV or XLSX file. The cards of version 1.1 need only a name and a count."""
    return read_cards(path, Card, known=standard_deck())
