"""The basic game, which is what the solvers cover, and what other rules have beyond it."""

from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

from designlab.die_race.rules import Rules
from designlab.die_race.sprints import sprint_distance
from designlab.errors import InputError
from designlab.errors import TooLarge as TooLarge
from designlab.model.words import listing, number, plural
from designlab.odds import Distribution

SCAVENGE = 0
"""A move is this, or else the fuel to sprint with."""


@dataclass(frozen=True)
class BasicGame:
    """The rules that a solver reads, and no others, so that it can be the key of a cached solution."""

    fuel: int
    bombs: int
    ending_bomb: int
    actions_per_turn: int
    max_dice: int
    die_faces: tuple[int, ...]
    score: str
    tie_break: str
    after_bomb: str

    @classmethod
    def of(cls, rules: Rules) -> "BasicGame":
        """Refuses rules with more in them than the basic game."""
        if beyond := beyond_basic(rules):
            changes = ", ".join(f"{name}={value!r}" for name, (value, _) in beyond.items())
            raise InputError(
                f"The solvers cover the basic game (fuel and bombs), not {listing(left_out(rules), 'or')}. "
                f"For the basic game use Rules.basic() or rules.with_changes({changes}); simulate covers every rule."
            )
        return cls(**{name: getattr(rules, name) for name in cls.__dataclass_fields__})

    @property
    def most_dice(self) -> int:
        """The largest sprint there can be."""
        return min(self.max_dice, self.fuel)

    def sprint(self, dice: int) -> Distribution:
        distance = sprint_distance(self._dice_rules, dice)
        if distance.outcomes[0] < 0:
            raise InputError(
                f"The solvers cover only sprints that go forwards or nowhere, but {plural(dice, 'die', 'dice')} can "
                f"score {number(distance.outcomes[0])}. Change the die faces or the score, or simulate."
            )
        return distance

    def bomb_chance(self, fuel_left: int, bombs_drawn: int) -> float:
        """The chance that the next card is a bomb."""
        return (self.bombs - bombs_drawn) / (fuel_left + self.bombs - bombs_drawn)

    def next_bomb_draws(self, fuel_left: int) -> list[float]:
        """After the ending bomb, the chance that the next one is the first card drawn, the second, and so on."""
        spare = self.bombs - self.ending_bomb
        orders = comb(fuel_left + spare, spare)
        return [comb(fuel_left - fuel + spare - 1, spare - 1) / orders for fuel in range(fuel_left + 1)]

    @cached_property
    def _dice_rules(self) -> Rules:
        return Rules.basic(die_faces=self.die_faces, score=self.score)


def beyond_basic(rules: Rules) -> dict[str, tuple[Any, str]]:
    """Each rule that no solver covers, with its value in the basic game and the words for what it adds."""
    Rules.require(rules)
    beyond: dict[str, tuple[Any, str]] = {}
    if supplies := sum(card.count for card in rules.supplies):
        beyond["supplies"] = (), f"the {plural(supplies, 'supply card')}"
    if rules.roll_fuel != "at_sprint":
        beyond["roll_fuel"] = "at_sprint", "rolling fuel when it is drawn"
    if rules.past_the_end != "keep_counting":
        ending = "stopping at" if rules.past_the_end == "stop" else "winning by reaching"
        beyond["past_the_end"] = "keep_counting", f"{ending} space {rules.last_space}"
    return beyond


def left_out(rules: Rules) -> list[str]:
    """What these rules have that the basic game has not."""
    return [words for _, words in beyond_basic(rules).values()]


def basic_rules(rules: Rules) -> Rules:
    """These rules without what is `left_out`."""
    return rules.with_changes(**{name: value for name, (value, _) in beyond_basic(rules).items()})
