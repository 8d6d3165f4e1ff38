"""All the chance in a game comes through one object: seeded in play, scripted in tests, enumerated by the solver."""

from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Protocol, TypeVar
from zlib import crc32

T = TypeVar("T", bound=Hashable)
Roll = tuple[int, ...]
DICE_IN_A_NUMBER = 12


class Luck(Protocol):
    """A `stream` is any name. Two games on one seed get the same nth result from it, however else they differ."""

    def roll(self, stream: str, faces: Roll, dice: int, worth: Callable[[Roll], Hashable] | None = None) -> Roll:
        """The faces shown, ascending. If only the roll's `worth` matters, say so, and a solver has less to try."""

    def draw(self, stream: str, pile: Sequence[T]) -> T:
        """Any one of the pile, which is left as it is."""


class Seeded(dict[str, Random]):
    """The `Luck` of a game in play: a random stream for each name."""

    def __init__(self, rng: Random) -> None:
        self._seed = rng.getrandbits(64) << 32

    def __missing__(self, stream: str) -> Random:
        rng = self[stream] = Random(self._seed + crc32(stream.encode()))
        return rng

    def roll(self, stream: str, faces: Roll, dice: int, worth: object = None) -> Roll:
        """The dice are the digits of one large number, so that a roll with a die more or less stays alike."""
        shown = []
        for die in range(dice):
            if not die % DICE_IN_A_NUMBER:
                number = self[stream].getrandbits(128)
            number, side = divmod(number, len(faces))
            shown.append(faces[side])
        shown.sort()
        return tuple(shown)

    def draw(self, stream: str, pile: Sequence[T]) -> T:
        return pile[int(self[stream].random() * len(pile))]
