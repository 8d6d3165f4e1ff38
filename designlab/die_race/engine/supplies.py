"""Cards and piles as a bot or a page sees them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from designlab.die_race.cards import Card
from designlab.die_race.house_rules import Effect
from designlab.odds.sprints import MAX_NITROUS
from designlab.words import listing

_OWN_MOMENTS = {"nitrous": "boost", "reroll": "reroll", "suppression": "blast", "double_draw": "for_scavenge"}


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

    @staticmethod
    def of(card: Card, max_dice: int) -> Supply:
        """No card gives more dice than a sprint may roll."""
        return _alike(card.name, (), 0 if card.effect == "bomb" else min(card.fuel, max_dice), card.effect, card.does)

    @property
    def can_be_held(self) -> bool:
        return self.effect != "bomb" and bool(self.fuel or self.moment != "drawn")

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
    return Supply(name, faces, fuel, effect, does, amount, moment)


Cards = tuple[Supply, ...]


class Pile(tuple[Supply, ...]):
    """The cards of a stock pile, in the order of their names."""

    @cached_property
    def fuel(self) -> int:
        """The dice on all its cards."""
        return sum(card.fuel for card in self)

    @property
    def faces(self) -> tuple[int, ...]:
        """Its dice, where fuel is rolled when it is drawn."""
        return tuple(sorted(face for card in self for face in card.faces))

    def largest_sprint(self, max_dice: int) -> int:
        """The most dice, up to the limit, that some of its cards give exactly."""
        totals = 1
        for card in self:
            totals |= totals << card.fuel
        return (totals % (2 << max_dice)).bit_length() - 1

    def spare(self, effect: str, dice: int) -> int:
        """The total amount of this effect, such as "nitrous", that is sure to be at hand for a sprint of these dice.

        Cards that are also fuel count only if the sprint can be paid for without them.
        """
        cards = [card for card in self if card.effect == effect and not card.does.only_if]
        can_spare = self.fuel - sum(card.fuel for card in cards) >= dice
        return min(sum(card.amount for card in cards if can_spare or not card.fuel), MAX_NITROUS)


def named(cards: Iterable[Supply]) -> str:
    """Cards as the log lists them: "Fuel × 2 and Dynamite"."""
    names = Counter(card.name for card in cards)
    return listing(name if copies == 1 else f"{name} × {copies}" for name, copies in names.items())
