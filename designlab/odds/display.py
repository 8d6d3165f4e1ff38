"""A distribution as a small table with bars of text, for a terminal or a notebook."""

from collections.abc import Sequence
from fractions import Fraction
from html import escape
from itertools import groupby

MOST_ROWS, LONGEST_BAR = 40, 24
Chances = Sequence[tuple[int, Fraction]]


def as_text(title: str, chances: Chances) -> str:
    """A table of (outcome, chance) in lined-up columns, under a title."""
    rows = _rows(chances)
    width = max(len(row[0]) for row in rows)
    return "\n".join([title, *(f"{x:>{width}}  {p:>7}  {tail:>8}  {bar}".rstrip() for x, p, tail, bar in rows)])


def as_html(title: str, chances: Chances) -> str:
    """A table of (outcome, chance) in HTML, with a caption."""
    line = '<tr><{0}>{1}</{0}><{0}>{2}</{0}><{0}>{3}</{0}><{0} style="text-align:left;color:#2f80c3">{4}</{0}></tr>'
    lines = [line.format("td" if n else "th", *map(escape, row)) for n, row in enumerate(_rows(chances))]
    return f"<table><caption>{title}</caption><thead>{lines[0]}</thead><tbody>{''.join(lines[1:])}</tbody></table>"


def percent(chance: Fraction) -> str:
    """A chance above 0 as a percentage that is never rounded to 0% or 100%."""
    return "<0.01%" if chance < 0.0001 else ">99.99%" if 0.9999 < chance < 1 else f"{float(chance):.2%}"


def _rows(chances: Chances) -> list[tuple[str, str, str, str]]:
    """The headings, then a row for each outcome, or for each of some equal ranges if the outcomes are many."""
    least, most = chances[0][0], chances[-1][0]
    span = 1 if len(chances) <= MOST_ROWS else (most - least) // MOST_ROWS + 1
    ranges = {n: sum(p for _, p in pairs) for n, pairs in groupby(chances, lambda pair: (pair[0] - least) // span)}
    rows, at_least, likeliest = [("Outcome", "Chance", "At least", "")], Fraction(1), max(ranges.values())
    for n, chance in ranges.items():
        low, high = least + n * span, min(least + (n + 1) * span - 1, most)
        bar = "█" * round(LONGEST_BAR * chance / likeliest)
        rows.append((f"{low} to {high}" if high > low else str(low), percent(Fraction(chance)), percent(at_least), bar))
        at_least -= chance
    return rows
