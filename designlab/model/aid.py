"""A player aid: one page of small tables, as plain text that is ready to print."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class AidSection:
    heading: str
    text: str
    table: Sequence[Sequence[str]] = ()
    """The first row holds the headings."""


@dataclass(frozen=True)
class Aid:
    title: str
    subtitle: str
    sections: Sequence[AidSection]
    small_print: str
