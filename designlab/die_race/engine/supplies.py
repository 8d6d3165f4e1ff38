"""Cards and piles as a bot or a page sees them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from designlab.die_race.cards import Card
from designlab.die_race.house_rules import Effect
from designlab.odds.sprints import MAX_NITROUS
from designlab.words import listing

_OWN_MOMENTS = {"nitrous": "boost", "reroll": "reroll", "suppression": "blast", "double_draw": "for_scavenge"}


class Supply(NamedTuple):
    """One card. It has `faces` only while it lies in a pile, in a game where fuel is rolled when drawn."""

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
        does, fuel = card.does, 0 if card.effect == "bomb" else min(card.fuel, max_dice)
        played = _OWN_MOMENTS.get(does.do, "own_turn" if does.for_own_turn else "any_time")
        moment = played if does.when == "played" else does.when
        return Supply(
            card.name, (), fuel, card.effect, does, does.amount if isinstance(does.amount, int) else 0, moment
        )

    @property
    def can_be_held(self) -> bool:
        return self.effect != "bomb" and bool(self.fuel or self.moment != "drawn")

    def showing(self, faces: tuple[int, ...]) -> Supply:
        return self._replace(faces=faces) if faces != self.faces else self

    def __str__(self) -> str:
        return f"{self.name} ({', '.join(map(str, self.faces))})" if self.faces else self.name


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
