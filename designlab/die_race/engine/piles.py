"""Stock piles.

The same few piles come up in game after game. They are shared, with all that is asked of them worked out once,
because a profile shows that sorting and counting them would otherwise take most of a simulation's time.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from designlab.die_race.engine.actions import SCAVENGE, Action, Sprint
from designlab.die_race.engine.supplies import Cards, Supply, in_order, without
from designlab.odds.dice import MAX_DICE
from designlab.odds.sprints import MAX_NITROUS

PILES_REMEMBERED = 16_384


class Pile:
    """A stock pile: its `cards` and the dice of `fuel` on them. It never changes. Make one with `pile_of`."""

    def __init__(self, cards: Cards) -> None:
        self.cards, self.size = cards, len(cards)
        self.neighbours: dict[Supply | Cards, Pile] = {}
        """The pile with a card more, or with some cards fewer."""
        self.kinds = tuple(dict.fromkeys(cards))
        self.fuel = sum(card.fuel for card in cards)
        self.faces = tuple(sorted(face for card in cards for face in card.faces))
        self.sprints = {0}
        """Each number of dice that some of the cards give exactly."""
        for card in cards:
            self.sprints |= {dice + card.fuel for dice in self.sprints if dice + card.fuel <= MAX_DICE}
        self.actions: tuple[Action, ...] = (SCAVENGE, *map(Sprint, sorted(self.sprints)[1:]))

        self.used_up = tuple(card for card in cards if card.effect != "solar")
        self.exposed = self.minus(safe) if (safe := tuple(c for c in cards if c.effect == "bomb_proof")) else self
        """What a sprint takes of these cards, and what a bomb does."""

        self.interrupts = self.usable("any_time")
        self.in_turn = self.usable("any_time", "own_turn", "scavenge")
        self.after_turn = self.usable("own_turn")
        self.on_blast = self.usable("blast")
        self.on_roll = self.usable("reroll", "boost")

    def usable(self, *moments: str) -> Cards:
        """One of each kind of card that is used at these moments."""
        return tuple(card for card in self.kinds if card.moment in moments)

    def plus(self, card: Supply) -> Pile:
        if (pile := self.neighbours.get(card)) is None:
            pile = self.neighbours[card] = pile_of((*self.cards, card))
        return pile

    def minus(self, cards: Cards) -> Pile:
        if (pile := self.neighbours.get(cards)) is None:
            pile = self.neighbours[cards] = pile_of(without(self.cards, cards))
        return pile

    @lru_cache(maxsize=PILES_REMEMBERED)  # noqa: B019 - piles are shared in any case
    def payment(self, dice: int, picked: Cards) -> tuple[Pile, Cards]:
        """The cards that pay for these dice, after those picked; or, while there is a choice, the kinds to pick."""
        left, owed = self.minus(picked), dice - sum(card.fuel for card in picked)
        kinds = tuple(card for card in left.kinds if card.fuel and owed - card.fuel in left.minus((card,)).sprints)
        cards = [card for card in left if card in kinds]
        if len(kinds) == 1:
            cards = cards[: owed // kinds[0].fuel]
        return (pile_of((*picked, *cards)), ()) if sum(card.fuel for card in cards) == owed else (EMPTY, kinds)

    def spare(self, effect: str, dice: int) -> int:
        """The total amount of this effect, such as "nitrous", that is sure to be at hand for a sprint of these dice.

        Cards that are also fuel count only if the sprint can be paid for without them.
        """
        cards = [card for card in self.cards if card.effect == effect and not card.does.only_if]
        can_spare = self.fuel - sum(card.fuel for card in cards) >= dice
        return min(sum(card.amount for card in cards if can_spare or not card.fuel), MAX_NITROUS)

    def count(self, effect: str) -> int:
        """How many of the cards have this effect."""
        return [card.effect for card in self.cards].count(effect)

    def __iter__(self) -> Iterator[Supply]:
        return iter(self.cards)

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> tuple[object, ...]:
        return pile_of, (self.cards,)

    def __repr__(self) -> str:
        return f"Pile({', '.join(map(str, self.cards))})"


EMPTY = Pile(())
_shared: dict[Cards, Pile] = {(): EMPTY}


def pile_of(cards: Iterable[Supply]) -> Pile:
    if len(_shared) > PILES_REMEMBERED:
        for pile in list(_shared.values()):
            pile.neighbours.clear()
        _shared.clear()
        _shared[()] = EMPTY
    if (known := _shared.get(cards := tuple(in_order(cards)))) is not None:
        return known
    return _shared.setdefault(cards, Pile(cards))
