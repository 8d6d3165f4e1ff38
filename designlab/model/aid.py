"""A player aid: one page of small tables, as plain text that is ready to print."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class AidSection:
    heading: str
    text: str = ""
    table: Sequence[Sequence[str]] = ()
    """The first row holds the headings."""
    points: Sequence[str] = ()


@dataclass(frozen=True)
class Aid:
    title: str
    subtitle: str
    sections: Sequence[AidSection]
    small_print: str


def bands(first: int, last: int, most: int) -> list[range]:
    """Every number from first to last, in at most so many runs.

    >>> [span(band) for band in bands(1, 7, 3)]
    ['1', '2–4', '5–7']
    """
    width = max(1, -(-(last - first + 1) // most))
    return [range(max(first, top - width + 1), top + 1) for top in range(last, first - 1, -width)][::-1]


def span(band: range) -> str:
    return f"{band[0]}–{band[-1]}" if band[1:] else str(band[0])
