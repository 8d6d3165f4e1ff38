"""What a game puts in a kit for playtesters, as plain data."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, StrictUndefined, Template

from designlab import words
from designlab.model import Answer, Rules
from designlab.share.kit.review import Judge


@dataclass(frozen=True)
class Section:
    """A part of the rules or of the player aid: a heading over any of a paragraph, a table and a list."""

    heading: str
    text: str = ""
    table: Sequence[Sequence[str]] = ()
    """The first row holds the headings."""
    points: Sequence[str] = ()
    changed: Sequence[str] = ()
    """Those of the points that the testers should be told are new."""


@dataclass(frozen=True)
class Aid:
    """One page of small tables, as plain text that is ready to print."""

    title: str
    subtitle: str
    sections: Sequence[Section]
    small_print: str


class Dial(NamedTuple):
    """One input of a `Lookup`: a row of buttons, each for a band of numbers. The tracker can set it by its `name`."""

    name: str
    label: str
    bands: Sequence[range]
    or_more: bool = False
    """Whether the last button also stands for any higher number."""
    names: Sequence[str] = ()
    """Labels in place of the numbers."""


class Verdict(NamedTuple):
    """One line of a `Lookup`'s answer. With a `scale`, it applies from the value `start` up to the next line's."""

    verdict: str
    detail: str
    start: int | None = None
    stress: bool = False
    """Whether it is shown in the strong colour."""


@dataclass(frozen=True)
class Lookup:
    """A table of odds or advice on a phone. The tester sets its dials, and it shows the answer, with no script."""

    name: str
    heading: str
    dials: Sequence[Dial]
    answers: Mapping[tuple[range, ...], Sequence[Verdict]]
    """By the band chosen on each dial. Settings that no game can reach are left out."""
    basis: str
    """The small print on how the answers were found."""
    scale: str = ""
    """The label of a number, such as the lead, that picks one line of each answer."""


@dataclass(frozen=True)
class KitContents:
    """The interactive parts of a kit: its tables of odds, and the tracker that keeps a game's score."""

    lookups: Sequence[Lookup]
    tracker: str
    """A script that keeps the record of a game. All that it knows of the rules is in `tables`."""
    tables: Mapping[str, Any] = field(repr=False)
    score_name: str = "Score"
    """What the result form calls a player's score."""


class KitMaker(NamedTuple):
    """The functions that make a game's kit, and judge its results. Each takes the game's rules."""

    how_to_play: Callable[[Any], Sequence[Section]]
    contents: Callable[[Any], KitContents]
    aid: Callable[[Any], Aid]
    figures: Callable[[Any], Answer]
    """A few metrics that show what a change of rules does."""
    judge: Judge
    components: Callable[[Any], Mapping[str, Any]] | None = None
    """The cards and the track to print, if it has any."""


def bands(first: int, last: int, most: int) -> list[range]:
    """Every number from first to last, in at most so many runs.

    >>> [span(band) for band in bands(1, 7, 3)]
    ['1', '2–4', '5–7']
    """
    width = max(1, -(-(last - first + 1) // most))
    return [range(max(first, top - width + 1), top + 1) for top in range(last, first - 1, -width)][::-1]


def span(band: range) -> str:
    """A run of numbers as "2–4", or as the one number in it."""
    return f"{band[0]}–{band[-1]}" if band[1:] else str(band[0])


def rule_sheet(rules: Rules, template: Path, **facts: Any) -> list[Section]:
    """How to play, from a Jinja template with a point on each line, under headings that start with "# ".

    The template gets `rules`, the standard ones as `usual`, each rule in words as `shown`, and the `facts`. A changed
    rule that it never names is listed at the end, so that none can go untold.
    """
    source, fields, usual = template.read_text(encoding="utf-8"), rules.fields(), type(rules)()
    shown = {name: each.setting.show(getattr(rules, name)) for name, each in fields.items()}
    text = _compiled(source).render(vars(words), rules=rules, usual=usual, shown=shown, **facts)
    parts = [list(filter(None, map(str.strip, part.splitlines()))) for part in f"\n{text}".split("\n# ")[1:]]
    named = {*re.findall(r"\b(?:rules|shown)\.(\w+)", source), *rules.idle()}
    others = [name for name in fields if name not in named and getattr(rules, name) != getattr(usual, name)]
    parts.append(["Other rules", *(f"{fields[name].describe(getattr(rules, name))}." for name in others)])
    return [Section(heading, points=points) for heading, *points in parts if points]


@cache
def _compiled(source: str) -> Template:
    return Environment(undefined=StrictUndefined, finalize=_one_line).from_string(source)


def _one_line(value: object) -> str:
    """A value for a rule sheet. A line break in a card's name would otherwise start a new point."""
    return re.sub(r"\s+", " ", str(value))


def mark_changes(sections: Sequence[Section], before: Sequence[Section]) -> list[Section]:
    """The sections, with each point that is nowhere in `before` listed as `changed`."""
    known = {point for section in before for point in section.points}
    return [replace(section, changed=[point for point in section.points if point not in known]) for section in sections]
