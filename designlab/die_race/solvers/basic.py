"""The basic game, and which of its rules each fast solver covers."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.die_race.scoring import scoring
from designlab.errors import NotCovered
from designlab.odds import Distribution, nth_special
from designlab.words import listing, number, plural

SCAVENGE = 0
"""A move is this, or else the fuel to sprint with."""

CoveredRules = Mapping[str, Collection[Any] | None]
"""The rules that a method allows for, with the values that it knows, or None for any. Every other rule must be as
in the basic game, so a new rule or a new choice is never passed over in silence."""

_READ = ("players", "fuel", "bombs", "ending_bomb", "actions_per_turn", "max_dice", "die_faces", "wild_faces", "score")
_NO_EFFECT = ("last_space", "below_zero", "turn_limit", "fair_gap")
"""In the basic game the track has no end, sprints go forwards, and games do end."""
BASIC: CoveredRules = dict.fromkeys(_READ + _NO_EFFECT) | {"after_bomb": ("turn_goes_on", "turn_ends")}
"""What every fast solver covers."""
_BY_SEAT = ("head_start", "starting_fuel", "first_turn_actions")
_TIE_BREAKS = ("final_bomb", "next_bomb", "shared", "tied_drawer")
ALONE: CoveredRules = {**BASIC, "tie_break": None, "first_turn_actions": None, "head_start": None}
"""For driving alone, where the order of play does not matter."""
HABITS: CoveredRules = {**BASIC, "tie_break": (*_TIE_BREAKS, "later_seat")}
"""For players who always sprint at the same amount of fuel."""
DUEL: CoveredRules = {**BASIC, "tie_break": _TIE_BREAKS, **dict.fromkeys(_BY_SEAT)}
"""For two players who play to win."""


class DuelState(NamedTuple):
    """A position of the basic duel, from the side of the player to move. It leaves out their lead."""

    fuel_left: int
    bombs_drawn: int
    pile: int
    rival_pile: int
    actions_left: int
    """In the turn, counting this one. In a first turn of unusual length, give what `BasicGame.tick` makes of them."""


@dataclass(frozen=True)
class BasicGame:
    """The rules that a solver reads, and no others, so that it can be the key of a cached solution."""

    fuel: int
    bombs: int
    ending_bomb: int
    actions_per_turn: int
    max_dice: int
    die_faces: tuple[int, ...]
    wild_faces: tuple[int, ...]
    score: str
    tie_break: str
    after_bomb: str
    head_start: tuple[int, ...]
    starting_fuel: tuple[int, ...]
    first_turn_actions: tuple[int, ...]

    @classmethod
    def of(cls, rules: Rules, covered: CoveredRules = DUEL) -> "BasicGame":
        """The basic game of these rules. It raises `NotCovered` for any rule that `covered` does not allow for."""
        if changes := _uncovered(rules, covered):
            undoing = ", ".join(f"{name}={value!r}" for name, value in changes.items())
            raise NotCovered(
                f"This solver covers the basic game (fuel and bombs), not {listing(left_out(rules, covered), 'or')}. "
                f"Use Rules.basic() or rules.with_changes({undoing}); solve and simulate cover every rule."
            )
        by_seat: dict[str, Any] = {name: rules.by_seat(name)[:2] for name in _BY_SEAT}
        return cls(**{name: getattr(rules, name) for name in cls.__dataclass_fields__} | by_seat)

    @cached_property
    def ticks(self) -> list[tuple[int, int]]:
        """The points at which a player can stand in their turn, as (actions left, actions in the rival's next turn).

        A *tick* is a place in this list, counted from 1, and tick n usually has n actions left. But if the second
        seat's first turn has an unusual length, the game's first turn needs ticks of its own, which come last.
        """
        usual, (first, second) = self.actions_per_turn, self.first_turn_actions
        ticks = [(left, usual) for left in range(1, max(usual, second, first if second == usual else 0) + 1)]
        return ticks if second == usual else ticks + [(left, second) for left in range(1, first + 1)]

    def tick(self, actions_left: int, turn: int = 0) -> int:
        """The tick with so many actions left. It is just that number, unless `turn` is 1: see `ticks`."""
        first, second = self.first_turn_actions
        return actions_left + (len(self.ticks) - first if turn == 1 and second != self.actions_per_turn else 0)

    def state_of(self, view: View) -> DuelState:
        """The position that the player to move sees."""
        piles = view.pile_sizes[view.seat], view.pile_sizes[1 - view.seat]
        tick = self.tick(view.actions_left, view.turn)
        return DuelState(view.deck_size - view.bombs_in_deck, view.bombs_drawn, *piles, tick)

    @property
    def opening(self) -> tuple[DuelState, int]:
        """The first position, and the first player's lead."""
        pile, rival_pile = self.starting_fuel
        state = DuelState(
            self.fuel - pile - rival_pile, 0, pile, rival_pile, self.tick(self.first_turn_actions[0], turn=1)
        )
        return state, self.head_start[0] - self.head_start[1]

    def after_action(self, state: DuelState, *, bombed: bool = False) -> tuple[DuelState, bool]:
        """The position once the action is counted, from the next mover's side, and whether that is the rival."""
        fuel_left, drawn, pile, rival_pile, tick = state
        left, rivals_tick = self.ticks[tick - 1]
        if left > 1 and not (bombed and self.after_bomb == "turn_ends"):
            return DuelState(fuel_left, drawn, pile, rival_pile, tick - 1), False
        return DuelState(fuel_left, drawn, rival_pile, pile, rivals_tick), True

    @property
    def most_dice(self) -> int:
        """The most dice that any sprint of this game can roll."""
        return min(self.max_dice, self.fuel)

    def sprint(self, dice: int) -> Distribution:
        """The distance of a sprint with so many dice. It raises `NotCovered` if that can be below 0."""
        distance = scoring(self.score, self.die_faces, self.wild_faces).odds(dice)
        if distance.outcomes[0] < 0:
            raise NotCovered(
                f"The fast solvers covered only sprints that go forwards or nowhere, but {plural(dice, 'die', 'dice')} "
                f"can score {number(distance.outcomes[0])}. Change the die faces or the score, or simulate."
            )
        return distance

    def bomb_chance(self, fuel_left: int, bombs_drawn: int) -> float:
        """The chance that the next card is a bomb."""
        return (self.bombs - bombs_drawn) / (fuel_left + self.bombs - bombs_drawn)

    def next_bomb_draws(self, fuel_left: int) -> list[float]:
        """After the ending bomb, the chance that the next one is the first card drawn, the second, and so on."""
        spare = self.bombs - self.ending_bomb
        return [float(chance) for _, chance in nth_special(fuel_left + spare, spare, 1).items()]


def _uncovered(rules: Rules, covered: CoveredRules) -> dict[str, Any]:
    """Each rule in force that `covered` does not allow for, with the value that it has in the basic game."""
    Rules.require(rules)
    basic, idle = Rules.basic(), rules.idle() | (set() if any(card.count for card in rules.supplies) else {"supplies"})
    return {
        name: getattr(basic, name)
        for name, value in rules
        if name not in idle and value != getattr(basic, name)
        if name not in covered or ((known := covered[name]) is not None and value not in known)
    }


def left_out(rules: Rules, covered: CoveredRules = DUEL) -> list[str]:
    """The rules in force that a solver does not cover, in words. A card's own rules are not listed beside it."""
    idle = basic_rules(rules, covered).idle()
    counted = {
        "supplies": f"the {plural(rules.cards - rules.fuel - rules.bombs, 'supply card')}",
        "house_rules": "house rules",
    }
    names = [name for name in _uncovered(rules, covered) if name not in idle]
    return [counted.get(name) or f"“{rules.fields()[name].describe(getattr(rules, name))}”" for name in names]


def basic_rules(rules: Rules, covered: CoveredRules = DUEL) -> Rules:
    """These rules, with each one that `covered` does not allow for put back as in the basic game."""
    return rules.with_changes(**_uncovered(rules, covered))
