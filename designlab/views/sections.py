"""A panel as a section of a report: a still answer, and the answer at every position of its live controls."""

import gzip
import json
import re
import sys
from base64 import b64encode
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod
from pathlib import Path
from typing import Any
from urllib.parse import quote

from markupsafe import Markup, escape

from designlab.errors import InputError
from designlab.files.places import SHIPPED, home
from designlab.model import Question
from designlab.session.request import Request
from designlab.views import display
from designlab.views.markup import render
from designlab.words import listing

SECTION = "application/vnd.designlab.section+json"
MAX_POSITIONS = 400


def left_out(things: Iterable[str]) -> Markup:
    """The note that stands where a report cannot show what the notebook does. Empty if there is nothing to name."""
    names = list(dict.fromkeys(things))
    note = Markup('<p class="dl-left-out">Left out of this report: {}.</p>')
    return note.format(listing(names)) if names else Markup()


def without_paths(text: str, *folders: Path) -> str:
    r"""The text with "…" for anyone's home folder, the workbook's and these, however a system or Python writes them.

    >>> print(without_paths(r"'C:\\Users\\Ann Lee\\deck.csv', file:///home/ann/a and https://site.test/home/page"))
    '…\\deck.csv', …/a and https://site.test/home/page
    """
    slash, apostrophe = r"(?:[/\\]|%5C|%2F)+", r"(?:'|&#39;)(?=\w)"
    word = rf"""(?:(?!{slash})[^\s<>"'&:,)]|{apostrophe})+"""
    own = (path.parts[1:] for path in (*folders, home(), SHIPPED, Path.home(), Path(sys.prefix)))
    known = [slash.join(map(_any_spelling, parts)) for parts in own if parts]
    start = rf"(?<![\w/\\+.<])(?!(?<=:)//)(?:file:{slash}(?:localhost)?|\\\\\?\\)?(?:[a-z]:|/mnt/[a-z])?{slash}"
    homes = rf"(?-i:Users|users|USERS|home){slash}{word}(?:(?: {word}){{1,3}}(?={slash}))?"
    return re.sub(rf"(?i){start}(?:{'|'.join([*sorted(known, key=len, reverse=True), homes])})(?!\w)", "…", text)


def _any_spelling(folder: str) -> str:
    """A pattern for a folder's name as it is, in an address, or in HTML."""
    return f"(?:{'|'.join(map(re.escape, (folder, quote(folder), str(escape(folder)))))})"


def live_values(question: Question, live: Sequence[str], now: dict[str, Any]) -> dict[str, list[Any]]:
    """The positions of each live control, which include where it stands now."""
    grid = {}
    for name in live:
        field = question.field(name)
        if not (options := field.options()):
            raise InputError(f"{field.label} ({name}) has no slider or menu, so it cannot be live in a report.")
        grid[name] = options if now[name] in options else sorted([*options, now[name]])
    if (size := prod(map(len, grid.values()))) > MAX_POSITIONS:
        sizes = " × ".join(f"{len(values)} of {name}" for name, values in grid.items())
        raise InputError(
            f"The live controls of “{question.title}” have {size:,} positions ({sizes}), and the limit is "
            f"{MAX_POSITIONS}. Keep fewer live: untick some under the panel's More settings, or pass "
            f"--live {question.name}={min(grid, key=lambda name: len(grid[name]))}."
        )
    return grid


def question_section(request: Request, live: Sequence[str]) -> Markup:
    """A request's part of a report, with an answer packed for each position of the controls named in `live`."""
    question = request.question
    try:
        now = request.values()
        result = request.result()
    except InputError as refusal:
        return render("section.html", title=question.title, body=display.problem(_without_folders(str(refusal))))
    grid = live_values(question, live, now)
    answers = {}
    for position in product(*(range(len(values)) for values in grid.values())):
        changes = {name: grid[name][index] for name, index in zip(grid, position, strict=True)}
        here = all(now[name] == value for name, value in changes.items())
        answers[",".join(map(str, position))] = display.content(result) if here else _content(request, changes)
    controls = [
        {
            "label": question.field(name).label,
            "slider": question.field(name).is_number,
            "shown": [question.field(name).setting.show(value) for value in values],
            "start": values.index(now[name]),
        }
        for name, values in grid.items()
    ]
    fixed, body = request.position(but=grid), display.still(result, inline=True)
    # Base64 has no "<", so nothing in the data can end its script element.
    text = without_paths(json.dumps(answers, separators=(",", ":"), ensure_ascii=False))
    packed = b64encode(gzip.compress(text.encode(errors="replace"), mtime=0)).decode()
    return render("section.html", title=question.title, controls=controls, fixed=fixed, body=body, grid=packed)


def _without_folders(message: str) -> str:
    """A message about a file keeps only the file's name."""
    return re.sub(r"(?<!\S)(?:[A-Za-z]:|~)?[/\\](?:[^\s/\\][^/\\]*[/\\])+", "", message)


def _content(request: Request, changes: dict[str, Any]) -> dict[str, Any]:
    try:
        return display.content(request.with_changes(**changes).result())
    except InputError as refusal:
        return {"problem": _without_folders(str(refusal))}
