"""The one error that users see, and the checks that most often raise it."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, Self


class InputError(ValueError):
    """Bad input. The message names the cause and what is allowed; `setting` is the field at fault, if one is."""

    def __init__(self, *message: object, setting: str = "") -> None:
        super().__init__(*message)
        self.setting = setting


class TwoReadings(InputError):
    """Input that could fairly be meant in two ways. The message shows how to write each."""

    spellings: Sequence[str] = ()
    """What to write in place of the doubtful part, for each way."""

    @classmethod
    def between(cls, problem: str, ways: Mapping[str, str]) -> Self:
        """The error for a problem, given a spelling for each of the `ways`, which are worded like "For the total"."""
        error = cls(" ".join([problem, *(f"{way}, write {spelling}." for way, spelling in ways.items())]))
        error.spellings = list(ways.values())
        return error


class NotCovered(InputError):
    """The input is fine, but this method cannot answer for it. Another may."""


class TooLarge(NotCovered):
    """The method covers the question, but not at this size."""


def whole(name: str, value: object, least: int, most: int) -> int:
    """`value` as an int, if it is a whole number within the limits."""
    if isinstance(value, bool) or not isinstance(value, Integral) or not least <= int(value) <= most:
        raise InputError(f"{name} must be a whole number from {least:,} to {most:,}, not {value!r}.")
    return int(value)


def expect(name: str, value: object, kind: Any, wanted: str) -> None:
    """Refuse a value that is not an instance of `kind`, which `wanted` puts in words."""
    if not isinstance(value, kind):
        raise InputError(f"{name} must be {wanted}, not {reprlib.repr(value)}.")


def as_path(value: str | PathLike[str]) -> Path:
    expect("A file", value, str | PathLike, "given by its path")
    return Path(value)


def unknown(kind: str, name: str, known: Iterable[str]) -> InputError:
    """The error for a name that does not exist, with the likeliest correction or else the whole list."""
    by_spelling = {option.casefold(): option for option in known}
    if close := get_close_matches(name.casefold(), by_spelling, n=1):
        hint = f"Did you mean {by_spelling[close[0]]!r}?"
    else:
        hint = f"Choose from: {', '.join([*by_spelling.values()][:100])}." if by_spelling else "There are none."
    return InputError(f"There is no {kind} called {name!r}. {hint}")
