"""Cards as they lie on the table, and stock piles.

The same few piles come up in game after game. They are shared, with all that is asked of them worked out once,
because a profile shows that sorting and counting them would otherwise take most of a simulation's time.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from operator import attrgetter
from typing import TypeVar

from designlab.die_race.cards import Card
from designlab.die_race.house_rules import Effect
from designlab.words import listing

PILES_REMEMBERED = 8192
T = TypeVar("T")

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
    moment: str
    """When it may be played, or else when it works by itself."""

    @staticmethod
    def of(card: Card, max_dice: int) -> Supply:
        """No card gives more dice than a sprint may roll."""
        return _alike(card.name, (), 0 if card.effect == "bomb" else min(card.fuel, max_dice), card.effect, card.does)

    @property
    def amount(self) -> int:
        """0 if it is a formula, or left to the rules."""
        return self.does.amount if isinstance(self.does.amount, int) else 0

    def showing(self, faces: tuple[int, ...]) -> Supply:
        return _alike(self.name, faces, self.fuel, self.effect, self.does)

    def __reduce__(self) -> tuple[object, ...]:
        return _alike, (self.name, self.faces, self.fuel, self.effect, self.does)

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(map(str, self.faces))})" if self.faces else self.name


@cache
def _alike(name: str, faces: tuple[int, ...], fuel: int, effect: str, does: Effect) -> Supply:
    for_oneself = does.who == "me" and does.do not in ("move", "return_scrap")
    moment = _OWN_MOMENTS.get(does.do, "own_turn" if for_oneself else "any_time")
    return Supply(name, faces, fuel, effect, does, moment if does.when == "played" else does.when)


Cards = tuple[Supply, ...]


def in_order(cards: Iterable[Supply]) -> list[Supply]:
    return sorted(cards, key=attrgetter("name", "faces"))


def without(things: Iterable[T], taken: Iterable[T]) -> tuple[T, ...]:
    rest = list(things)
    for thing in taken:
        rest.remove(thing)
    return tuple(rest)


def named(cards: Iterable[Supply]) -> str:
    """Cards as the log lists them: "Fuel × 2 and Dynamite"."""
    names = Counter(card.name for card in cards)
    return listing(name if copies == 1 else f"{name} × {copies}" for name, copies in names.items())


class Pile:
    """A stock pile: its `cards` and the dice of `fuel` on them. It never changes. Make one with `pile_of`."""

    def __init__(self, cards: Cards) -> None:
        self.cards, self.size = cards, len(cards)
        self.kinds = tuple(dict.fromkeys(cards))
        self.fuel = sum(card.fuel for card in cards)
        self.faces = tuple(sorted(face for card in cards for face in card.faces))
        self.sprints = {0}
        """Each number of dice that some of the cards give exactly."""
        for card in cards:
            self.sprints |= {dice + card.fuel for dice in self.sprints}

        self.used_up = tuple(card for card in cards if card.effect != "solar")
        self.exposed = self.minus(*safe) if (safe := [c for c in cards if c.effect == "bomb_proof"]) else self
        """What a sprint takes of these cards, and what a bomb does."""

        self.interrupts = self.usable("any_time")
        self.in_turn = self.usable("any_time", "own_turn", "scavenge")
        self.after_turn = self.usable("own_turn")
        self.on_blast = self.usable("blast")
        self.on_roll = self.usable("reroll", "boost")

    def usable(self, *moments: str) -> Cards:
        """One of each kind of card that is used at these moments."""
        return tuple(card for card in self.kinds if card.moment in moments)

    @lru_cache(maxsize=4 * PILES_REMEMBERED)  # noqa: B019 - piles are shared in any case
    def plus(self, *cards: Supply) -> Pile:
        return pile_of((*self.cards, *cards))

    @lru_cache(maxsize=4 * PILES_REMEMBERED)  # noqa: B019
    def minus(self, *cards: Supply) -> Pile:
        return _shared(without(self.cards, cards))

    @lru_cache(maxsize=PILES_REMEMBERED)  # noqa: B019
    def payment(self, dice: int, picked: Cards) -> tuple[Pile, Cards]:
        """The cards that pay for these dice, after those picked; or, while there is a choice, the kinds to pick."""
        left, owed = self.minus(*picked), dice - sum(card.fuel for card in picked)
        kinds = tuple(card for card in left.kinds if card.fuel and owed - card.fuel in left.minus(card).sprints)
        cards = [card for card in left if card in kinds]
        if len(kinds) == 1:
            cards = cards[: owed // kinds[0].fuel]
        return (pile_of((*picked, *cards)), ()) if sum(card.fuel for card in cards) == owed else (EMPTY, kinds)

    def count(self, effect: str) -> int:
        """How many of the cards have this effect."""
        return sum(card.effect == effect for card in self.cards)

    def __iter__(self) -> Iterator[Supply]:
        return iter(self.cards)

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> tuple[object, ...]:
        return pile_of, (self.cards,)

    def __repr__(self) -> str:
        return f"Pile({', '.join(map(str, self.cards))})"


_shared = lru_cache(maxsize=PILES_REMEMBERED)(Pile)


def pile_of(cards: Iterable[Supply]) -> Pile:
    return _shared(tuple(in_order(cards)))


EMPTY = pile_of(())
