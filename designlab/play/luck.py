"""All the chance in a game comes through one object: seeded in play, scripted in tests, enumerated by the solver."""

from collections.abc import Callable, Hashable
from hashlib import blake2b
from random import Random
from typing import Protocol, TypeVar

T = TypeVar("T", bound=Hashable)
Roll = tuple[int, ...]
DICE_IN_A_NUMBER = 8
MULTIPLIER, MASK = 0xDA942042E4DD58B5, 2**128 - 1


class Luck(Protocol):
    """Where a game's rolls and draws come from.

    A `stream` is any name. Two games on one seed get the same nth result from it, however else they differ.
    """

    def roll(self, stream: str, faces: Roll, dice: int, worth: Callable[[Roll], Hashable] | None = None) -> Roll:
        """The faces shown, ascending. If only the roll's `worth` matters, say so, and a solver has less to try."""

    def draw(self, stream: str, pile: list[T]) -> T:
        """Take any one out of the pile."""


class Seeded:
    """The `Luck` of a game in play. Each stream is a 128-bit Lehmer generator, whose whole state is its last number.

    Seeding a `Random` for each would take a tenth of a short game.
    """

    def __init__(self, rng: Random) -> None:
        self._seed = rng.randbytes(16)
        self._last: dict[str, int] = {}

    def _first(self, stream: str) -> int:
        return int.from_bytes(blake2b(self._seed + stream.encode(), digest_size=16).digest()) | 1

    def roll(self, stream: str, faces: Roll, dice: int, worth: object = None) -> Roll:
        """Roll dice. They are the digits of one large number, so a roll with a die more or less stays alike."""
        shown, sides = [], len(faces)
        for die in range(dice):
            if not die % DICE_IN_A_NUMBER:
                last = self._last[stream] = (self._last.get(stream) or self._first(stream)) * MULTIPLIER & MASK
                number = (last >> 32) % sides**DICE_IN_A_NUMBER
            shown.append(faces[number % sides])
            number //= sides
        shown.sort()
        return tuple(shown)

    def draw(self, stream: str, pile: list[T]) -> T:
        number = self._last[stream] = (self._last.get(stream) or self._first(stream)) * MULTIPLIER & MASK
        return pile.pop(number * len(pile) >> 128)
