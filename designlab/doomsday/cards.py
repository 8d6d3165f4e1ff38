"""The cards of Doomsday Race. A card is a row of data, and says how much of it is the designer's."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Self

from pydantic import field_validator, model_validator

from designlab.errors import InputError, unknown
from designlab.files.card_lists import read_cards
from designlab.files.incoming import located
from designlab.settings import Setting, Settings
from designlab.words import listing

MAX_CARDS = 1_000
_TEXTS = {
    "none": ("no effect", ""),
    "gain_tp": ("gain TP", "gain {} TP"),
    "negate": ("negate a rival's action", "negates a rival's action"),
    "slow": ("a rival loses speed", "a rival loses {} speed"),
    "slow_all": ("every rival loses speed", "every rival loses {} speed"),
    "siphon": ("take TP from a rival", "take {} TP from a rival"),
    "burn": ("turn all your TP into speed", "spend all your TP for {} speed each"),
    "draw": ("draw cards", "draw {}"),
}
"""Each effect in a menu, and on a card."""
EFFECTS = {effect: label for effect, (label, _) in _TEXTS.items()}
_COLUMNS = ("name", "count", "speed", "effect", "amount", "cost", "needs")


class Card(Settings):
    """`count` copies of a card that costs TP, gives its corner `speed`, and has an `effect` of strength `amount`."""

    name: str
    count: Annotated[int, Setting("Count", limits=(0, MAX_CARDS))] = 1
    speed: Annotated[int, Setting("Speed", "The corner value.", limits=(-1_000, 1_000))] = 0
    effect: Annotated[str, Setting("Effect", choices=EFFECTS)] = "none"
    amount: Annotated[int, Setting("Amount", "The TP, speed or cards that the effect moves.", limits=(0, 1_000))] = 0
    cost: Annotated[int, Setting("Cost", "TP spent to play the card.", limits=(0, 20))] = 0
    needs: Annotated[str, Setting("Needs", "The requisite: a card that was played in the same turn.")] = ""
    origin: Annotated[str, Setting("Origin", choices={"written": "written", "assumed": "assumed"})] = "written"
    guessed: Annotated[str, Setting("Guessed", "The columns of a written card that are not the designer's.")] = ""

    @property
    def guesses(self) -> tuple[str, ...]:
        """The names of the columns in `guessed`."""
        return tuple(re.findall(r"[^\s,;]+", self.guessed.casefold()))

    @property
    def text(self) -> str:
        """What the card does, in a line.

        >>> Card(name="Ram", speed=10, effect="slow", amount=20, cost=1).text
        '+10 speed, a rival loses 20 speed, costs 1 TP'
        """
        parts = (
            self.speed and f"{self.speed:+} speed",
            _TEXTS[self.effect][1].format(self.amount),
            self.cost and f"costs {self.cost} TP",
            self.needs and f"needs {self.needs}",
        )
        return ", ".join(part for part in parts if part) or "does nothing"

    @field_validator("needs", "guessed")
    @classmethod
    def _none_is_empty(cls, text: str) -> str:
        """The text as typed, with "none" read as empty."""
        return "" if text.casefold() == "none" else text

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.name.strip():
            raise InputError("A card needs a name.")
        if "{}" in _TEXTS[self.effect][1] and not self.amount:
            raise InputError(
                f"{self.name!r} has the effect “{EFFECTS[self.effect]}”, which needs an amount of 1 or more."
            )
        for column in self.guesses:
            if column not in _COLUMNS:
                raise InputError(f"The guessed columns of {self.name!r}: {unknown('column', column, _COLUMNS)}")
        return self


Deck = tuple[Card, ...]


@dataclass(frozen=True, eq=False)
class Glossary:
    """The cards of a deck by name, which every player knows. In play, a card is just its name."""

    cards: Mapping[str, Card] = field(repr=False)
    negations: int
    requisites: frozenset[str] = field(repr=False)
    """The cards that some card needs."""


@lru_cache(maxsize=64)
def glossary(deck: Deck) -> Glossary:
    cards = {card.name: card for card in deck if card.count}
    negations = sum(card.count for card in deck if card.effect == "negate")
    return Glossary(MappingProxyType(cards), negations, frozenset(card.needs for card in cards.values() if card.needs))


@cache
def standard_deck() -> Deck:
    """The shipped deck, from the package. The copy in `data/` is the designer's to edit."""
    return read_cards(Path(__file__).with_name("standard_deck.csv"), Card)


def read_deck(path: str | PathLike[str]) -> Deck:
    """A deck from a text file or a workbook. The cards of the shipped deck need only a name and a count."""
    deck = read_cards(path, Card, known=standard_deck())
    with located(Path(path).name):
        check_deck(deck)
    return deck


def check_deck(deck: Deck) -> None:
    """Refuse a deck in which two cards share a name, or a chain of requisites never ends at a card of the deck."""
    for name, rows in Counter(card.name for card in deck).items():
        if rows > 1:
            raise InputError(f"{name!r} is in {rows} rows of the deck. Give it one row, with a count.")
    cards = glossary(deck).cards
    for card in cards.values():
        if card.needs and card.needs not in cards:
            raise InputError(f"{card.name!r} needs a card that the deck lacks. {unknown('card', card.needs, cards)}")
    for name in cards:
        chain = [name]
        while needed := cards[chain[-1]].needs:
            if needed in chain:
                raise InputError(f"{name!r} can never be played: {' needs '.join([*chain, needed])}.")
            chain.append(needed)


def deck_assumptions(deck: Deck) -> tuple[str, ...]:
    """What in this deck is not the designer's: whole rows, then columns of written rows."""
    cards = [card for card in deck if card.count]
    made_up = [card for card in cards if card.origin == "assumed"]
    completed: defaultdict[tuple[str, ...], list[str]] = defaultdict(list)
    for card in cards:
        if card.origin == "written" and card.guesses:
            completed[card.guesses].append(card.name)
    lines = []
    if made_up:
        share = f"{sum(card.count for card in made_up)} of {sum(card.count for card in cards)}"
        lines.append(f"Assumed cards, {share}: {listing(card.name for card in made_up)}")
    if completed:
        guesses = (f"the {listing(columns)} of {listing(names)}" for columns, names in completed.items())
        lines.append(f"Guessed on written cards: {'; '.join(guesses)}")
    return tuple(lines)
