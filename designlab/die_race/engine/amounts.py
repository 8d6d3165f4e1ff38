"""Whom a card or a house rule touches, and by how much, as the table stands."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from designlab.die_race.house_rules import Effect, formula
from designlab.play.game import rivals_of

SprintFacts = tuple[tuple[str, Any], ...]
"""A sprint's dice, distance and roll by name, for the formulas that mention them."""


class Facts(NamedTuple):
    """All that a formula can mention, but for a sprint. The sequences are by seat."""

    positions: Sequence[int]
    leads: Sequence[int]
    fuel: Sequence[int]
    cards: Sequence[int]
    bombs_drawn: int
    turn: int

    def alone_on(self, space: int) -> tuple[int, ...]:
        """The seat on this space, or none if it has company."""
        return (self.positions.index(space),) if self.positions.count(space) == 1 else ()


def amounts(effect: Effect, me: int, facts: Facts, sprint: SprintFacts = ()) -> dict[int, int]:
    """The effect's amount for each seat that it touches, in turn order from `me`, whose card or moment it is.

    A seat is left out if `only_if` fails for it, or if a formula gives it 0. A chosen rival may be any of those listed.
    """
    found = {}
    for target in _targets(effect.who, me, facts):
        if effect.only_if and not _value(effect.only_if, effect.when, me, target, facts, sprint):
            continue
        if isinstance(effect.amount, int):
            found[target] = effect.amount
        elif amount := _value(effect.amount, effect.when, me, target, facts, sprint):
            found[target] = amount
    return found


def _targets(who: str, me: int, facts: Facts) -> tuple[int, ...]:
    if who == "me":
        return (me,)
    if who in ("leader", "last"):
        return facts.alone_on(max(facts.positions) if who == "leader" else min(facts.positions))
    rivals = rivals_of(me, len(facts.positions))
    return (me, *rivals) if who == "everyone" else rivals


def _value(text: str, when: str, me: int, target: int, facts: Facts, sprint: SprintFacts) -> int:
    return formula(text, when)(
        lead=facts.leads[me],
        position=facts.positions[me],
        fuel=facts.fuel[me],
        cards=facts.cards[me],
        last=int(facts.alone_on(min(facts.positions)) == (me,)),
        their_lead=facts.leads[target],
        their_position=facts.positions[target],
        their_fuel=facts.fuel[target],
        their_cards=facts.cards[target],
        bombs_drawn=facts.bombs_drawn,
        turn=facts.turn,
        **dict(sprint),
    )
