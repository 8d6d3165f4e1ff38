"""Cards as they lie on the table, and stock piles."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Literal
from weakref import WeakValueDictionary

if TYPE_CHECKING:
    from designlab.die_race.engine.actions import Steps, Use
    from designlab.die_race.engine.board import Board

PILES_REMEMBERED = 8192

Moment = Literal["never", "any_time", "own_turn", "scavenge", "reroll", "boost", "bomb"]


class Ability:
    """How an effect works. This one does nothing; `effects.py` has the rest."""

    moment: Moment = "never"
    """When the card may be used."""
    usual_amount = 0
    survives_bombs = False
    survives_sprints = False

    def offers(self, board: Board, seat: int, card: Supply) -> tuple[Use, ...]:
        """The ways to use the card now; none, if it would change nothing."""
        return ()

    def use(self, board: Board, seat: int, action: Use) -> Steps | None:
        """Carry it out. Make this a generator if somebody has more to decide."""
        return None

    def explain(self, card: Supply) -> str:
        """What the card does, in a few words."""
        return ""

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


@dataclass(frozen=True, eq=False, slots=True, weakref_slot=True)
class Supply:
    """One card. It has `faces` only while it lies in a pile, in a game where fuel is rolled when drawn.

    Make one with `supply`: cards that are alike are then the same object, which is quick to hash and compare.
    """

    name: str
    fuel: int
    effect: str
    amount: int
    ability: Ability
    faces: tuple[int, ...]

    def showing(self, faces: tuple[int, ...]) -> Supply:
        return supply(self.name, self.fuel, self.effect, self.amount, self.ability, faces)

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(map(str, self.faces))})" if self.faces else self.name


_supplies: WeakValueDictionary[tuple[object, ...], Supply] = WeakValueDictionary()


@lru_cache(maxsize=1024)
def supply(name: str, fuel: int, effect: str, amount: int, ability: Ability, faces: tuple[int, ...]) -> Supply:
    fields = name, fuel, effect, amount, ability, faces
    return _supplies.setdefault(fields, Supply(*fields))


class Pile:
    """A stock pile: its `cards` and the dice of `fuel` on them. It never changes.

    The same few piles come up in game after game, so `pile_of` shares them, and all that the engine asks of
    a pile is worked out once.
    """

    __slots__ = (
        "after_turn", "cards", "faces", "fuel", "in_turn", "interrupts", "kinds", "on_bomb", "on_roll", "size", "totals"
    )  # fmt: skip

    def __init__(self, cards: tuple[Supply, ...]) -> None:
        self.cards, self.size = cards, len(cards)
        self.kinds = tuple(dict.fromkeys(cards))
        self.fuel = sum(card.fuel for card in cards)
        self.faces = tuple(sorted(face for card in cards for face in card.faces))
        self.interrupts = self.usable("any_time")
        self.in_turn = self.usable("any_time", "own_turn", "scavenge")
        self.after_turn = self.usable("own_turn")
        self.on_bomb = self.usable("bomb")
        self.on_roll = self.usable("reroll", "boost")
        self.totals = 1  # bit n is set if some of the cards give exactly n dice
        for card in cards:
            self.totals |= self.totals << card.fuel

    def usable(self, *moments: Moment) -> tuple[Supply, ...]:
        """One of each kind of card that is used at these moments."""
        return tuple([card for card in self.kinds if card.ability.moment in moments])

    def can_pay(self, dice: int) -> bool:
        return dice >= 0 and bool(self.totals >> dice & 1)

    def count(self, effect: str) -> int:
        """How many of the cards have this effect."""
        return sum(card.effect == effect for card in self.cards)

    def __iter__(self) -> Iterator[Supply]:
        return iter(self.cards)

    def __len__(self) -> int:
        return self.size

    def __repr__(self) -> str:
        return f"Pile({', '.join(map(str, self.cards))})"


_shared = lru_cache(maxsize=PILES_REMEMBERED)(Pile)


def pile_of(cards: Iterable[Supply]) -> Pile:
    return _shared(tuple(sorted(cards, key=lambda card: (card.name, card.faces))))


@lru_cache(maxsize=PILES_REMEMBERED)
def plus(pile: Pile, card: Supply) -> Pile:
    return pile_of((*pile.cards, card))


@lru_cache(maxsize=PILES_REMEMBERED)
def minus(pile: Pile, card: Supply) -> Pile:
    place = pile.cards.index(card)
    return _shared(pile.cards[:place] + pile.cards[place + 1 :])


@lru_cache(maxsize=PILES_REMEMBERED)
def bomb_proof(pile: Pile) -> tuple[Pile, Pile]:
    """The cards that a bomb leaves, and those that it takes."""
    return (
        pile_of(card for card in pile if card.ability.survives_bombs),
        pile_of(card for card in pile if not card.ability.survives_bombs),
    )


EMPTY = pile_of(())
