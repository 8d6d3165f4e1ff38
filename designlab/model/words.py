"""The released import path of `percent`."""

from designlab.words import percent

__all__ = ["percent"]
