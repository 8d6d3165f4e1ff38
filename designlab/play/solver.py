"""Best play for any small game, by trying every move and every turn of luck, with all cards face up.

    value(position) = the payoff, at the end; otherwise worth(the action that is best for the player who decides)
    worth(action)   = sum over what luck can do of  its chance * value(the position after)

Values have a number for each seat. Of equally good actions, a player takes the first.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from math import comb
from typing import Any, TypeVar

from designlab.errors import InputError, TooLarge
from designlab.model import progress
from designlab.odds.dice import every_roll
from designlab.play.game import Deal, Payoff, Searchable, win_shares
from designlab.play.luck import Roll

MAX_STEPS = 3_000_000
MAX_ROLLS = 100_000
AS_GOOD = 1e-12
"""Moves whose values differ by less than this, which is rounding, are equally good."""

T = TypeVar("T", bound=Hashable)
Values = tuple[float, ...]


class Solution:
    """A solved game. `values` is what each seat can expect from the start, and `options` values any position."""

    def __init__(self, deal: Deal, payoff: Payoff, limit: int) -> None:
        self._payoff, self._limit, self._steps = payoff, limit, 0
        self._known: dict[Hashable, Values | None] = {}
        try:
            self.values = self._average(deal)
        except RecursionError:
            raise TooLarge("This game takes too many moves to solve. Simulate it instead.") from None

    @property
    def positions(self) -> int:
        return len(self._known)

    def options(self, game: Searchable) -> dict[Any, Values]:
        """What each legal action is worth to every seat."""
        return {action: self._worth(game, action) for action in game.legal_actions()}

    def best_move(self, game: Searchable) -> Any:
        return self._best(game)[0]

    def _best(self, game: Searchable) -> tuple[Any, Values]:
        seat, options = game.current_player, self.options(game)
        most = max(values[seat] for values in options.values())
        return next(option for option in options.items() if option[1][seat] >= most - AS_GOOD)

    def _value(self, game: Searchable) -> Values:
        if not game.legal_actions():
            return tuple(self._payoff(game))
        key = game.key()
        if (values := self._known.get(key, ())) is None:
            raise InputError("This game can come back to a position that it was in, so it cannot be solved this way.")
        if not values:
            self._known[key] = None
            values = self._known[key] = self._best(game)[1]
        return values

    def _worth(self, game: Searchable, action: Any) -> Values:
        def after(luck: EveryWay) -> Searchable:
            twin = game.copy(luck)
            twin.apply(action)
            return twin

        return self._average(after)

    def _average(self, happen: Callable[["EveryWay"], Searchable]) -> Values:
        luck, parts = EveryWay(), []
        for _ in luck:
            self._steps += 1
            if self._steps > self._limit:
                raise TooLarge(f"This game is past the solver's limit of {self._limit:,} moves. Simulate it instead.")
            if not self._steps % 2_000:
                progress.report(0, "Trying every move")
            values = self._value(happen(luck))
            parts.append([luck.chance * value for value in values])
        return tuple(map(sum, zip(*parts, strict=True)))


def solve(deal: Deal, payoff: Payoff = win_shares, limit: int = MAX_STEPS) -> Solution:
    """Solve the game that `deal(luck)` sets up, for players who each maximise their own part of `payoff(game)`.

    It gives up after trying `limit` moves.
    """
    return Solution(deal, payoff, limit)


class EveryWay:
    """A `Luck` that goes another way in each pass of a loop over it, like a mileometer. `chance` is that way's."""

    def __init__(self) -> None:
        self.chance = 1.0
        self._events: list[list[tuple[Any, float]]] = []  # for each so far, the outcomes still to try
        self._met = 0

    def __iter__(self) -> Iterator[None]:
        while True:
            self.chance, self._met = 1.0, 0
            yield
            while self._events and len(self._events[-1]) == 1:
                self._events.pop()
            if not self._events:
                return
            self._events[-1].pop()

    def roll(self, stream: str, faces: Roll, dice: int, worth: Callable[[Roll], Hashable] | None = None) -> Roll:
        return self._next(lambda: _rolls(tuple(faces), dice, worth))

    def draw(self, stream: str, pile: list[T]) -> T:
        drawn = self._next(lambda: [(card, copies / len(pile)) for card, copies in Counter(pile).items()])
        pile.remove(drawn)
        return drawn

    def _next(self, outcomes: Callable[[], Sequence[tuple[T, float]]]) -> T:
        if self._met == len(self._events):
            self._events.append(list(outcomes()))
        outcome: T
        outcome, chance = self._events[self._met][-1]
        self._met += 1
        self.chance *= chance
        return outcome


@lru_cache(maxsize=64)
def _rolls(faces: Roll, dice: int, worth: Callable[[Roll], Hashable] | None) -> list[tuple[Roll, float]]:
    """One roll of each worth, with the chance of any such."""
    sides = Counter(sorted(faces))
    if comb(dice + len(sides) - 1, dice) > MAX_ROLLS:
        raise TooLarge(f"{dice} such dice can fall in more than {MAX_ROLLS:,} ways, which is the solver's limit.")
    found: dict[Hashable, tuple[Roll, float]] = {}
    for roll, ways in every_roll(dice, sides):
        first, chance = found.get(kind := worth(roll) if worth else roll, (roll, 0))
        found[kind] = first, chance + ways / len(faces) ** dice
    return list(found.values())
