"""A race in the shape that the simulator and the table expect of any game."""

from collections import Counter
from collections.abc import Hashable
from itertools import chain
from random import Random
from typing import Self

from designlab.die_race.engine import turns
from designlab.die_race.engine.actions import ACT, Action
from designlab.die_race.engine.board import Board
from designlab.die_race.engine.kit import kit_for
from designlab.die_race.engine.view import View
from designlab.die_race.rules import Rules
from designlab.errors import InputError
from designlab.model.words import listing
from designlab.play.game import Measures

_new = tuple.__new__  # makes a NamedTuple in a third of the time that its own constructor takes


class Race(Board):
    """A shuffled game. Stack its deck or piles if need be, and then `begin`."""

    __slots__ = ("_actions", "_send", "_task", "current_player")

    def __init__(self, rules: Rules, rng: Random) -> None:
        super().__init__(kit_for(rules), rng)

    def begin(self) -> Self:
        steps = turns.race(self)
        self._send = steps.send
        self.current_player, self._actions, self._task = next(steps)
        return self

    def legal_actions(self) -> tuple[Action, ...]:
        return self._actions

    def apply(self, action: Action) -> None:
        for legal in self._actions:
            if legal is action:  # as it nearly always is, which spares comparing it with the others
                break
        else:
            self._check(action)
        try:
            self.current_player, self._actions, self._task = self._send(action)
        except StopIteration:
            self._actions, self._task = (), ACT

    def _check(self, action: Action) -> None:
        if action not in self._actions:
            allowed = f"Choose from: {listing(self._actions, 'or')}." if self._actions else "The race is over."
            raise InputError(f"{action!r} is not a legal action now. {allowed}")

    def is_terminal(self) -> bool:
        return not self._actions

    def view(self, seat: int) -> View:
        return _new(
            View,
            (
                seat,
                self._task if seat == self.current_player else ACT,
                self.piles[seat],
                tuple(self.sizes),
                self.positions,
                self.leads[seat],
                self.turns,
                self.turn_seat,
                self.actions_left,
                self.bombs_drawn,
                self.bombs_in_deck,
                len(self.deck),
                self.scrap,
                self.dice,
                self.nitrous,
                self.won_by,
                self.kit,
            ),
        )

    def winners(self) -> tuple[int, ...]:
        return self.won_by

    def measures(self) -> Measures:
        best = max(self.positions)
        return {
            "sprints": len(self.sprints),
            "fuel spent": sum(self.sprints),
            "fuel lost": self.fuel_lost,
            "dice cap": self.kit.max_dice in self.sprints,
            "track end": best >= self.rules.last_space,
            "won from behind": self.positions[self.won_by[0]] < best,
        }

    def components(self) -> Counter[Hashable]:
        return Counter(card.name for card in chain(self.deck, self.scrap, *self.piles))


def start(rules: Rules, rng: Random) -> Race:
    return Race(rules, rng).begin()
