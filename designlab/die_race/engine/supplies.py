"""Cards as they lie on the table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import TypeVar

from designlab.die_race.cards import Card
from designlab.die_race.house_rules import Effect
from designlab.words import listing

T = TypeVar("T")
_PLACE = attrgetter("place")

_OWN_MOMENTS = {"nitrous": "boost", "reroll": "reroll", "suppression": "blast", "double_draw": "scavenge"}


@dataclass(frozen=True, eq=False, slots=True)
class Supply:
    """One card. It has `faces` only while it lies in a pile, in a game where fuel is rolled when drawn.

    Make one with `Supply.of`: cards that are alike are then the same object, which is quick to hash and compare.
    """

    name: str
    faces: tuple[int, ...]
    fuel: int
    effect: str
    does: Effect
    amount: int
    """0 if it is a formula, or left to the rules."""
    moment: str
    """When it may be played, or else when it works by itself."""
    place: tuple[str, tuple[int, ...]]
    """What cards are sorted by."""

    @staticmethod
    def of(card: Card, max_dice: int) -> Supply:
        """No card gives more dice than a sprint may roll."""
        return _alike(card.name, (), 0 if card.effect == "bomb" else min(card.fuel, max_dice), card.effect, card.does)

    def showing(self, faces: tuple[int, ...]) -> Supply:
        return _alike(self.name, faces, self.fuel, self.effect, self.does)

    def __reduce__(self) -> tuple[object, ...]:
        return _alike, (self.name, self.faces, self.fuel, self.effect, self.does)

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(map(str, self.faces))})" if self.faces else self.name


@cache
def _alike(name: str, faces: tuple[int, ...], fuel: int, effect: str, does: Effect) -> Supply:
    played = _OWN_MOMENTS.get(does.do, "own_turn" if does.for_own_turn else "any_time")
    moment = played if does.when == "played" else does.when
    amount = does.amount if isinstance(does.amount, int) else 0
    return Supply(name, faces, fuel, effect, does, amount, moment, (name, faces))


Cards = tuple[Supply, ...]


def in_order(cards: Iterable[Supply]) -> list[Supply]:
    return sorted(cards, key=_PLACE)


def without(things: Iterable[T], taken: Iterable[T]) -> tuple[T, ...]:
    rest = list(things)
    for thing in taken:
        rest.remove(thing)
    return tuple(rest)


def named(cards: Iterable[Supply]) -> str:
    """Cards as the log lists them: "Fuel × 2 and Dynamite"."""
    names = Counter(card.name for card in cards)
    return listing(name if copies == 1 else f"{name} × {copies}" for name, copies in names.items())
