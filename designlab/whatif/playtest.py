"""The released import path of the `playtest` question."""

from designlab.die_race.playtest.question import playtest

__all__ = ["playtest"]
