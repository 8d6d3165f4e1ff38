"""The workbook's file of returned results, `data/playtests/returned.txt`.

Each line is a result's code, or a correction by the designer as JSON. Lines are only ever added.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock
from pydantic import BaseModel

from designlab.errors import InputError
from designlab.files.incoming import check_size
from designlab.files.places import RETURNED, home, write_atomically
from designlab.files.sheets import row_list
from designlab.playtests.codes import CODE, GameResult, latest, read_results, result_in, unwrapped
from designlab.words import plural

MAX_FILE = 5_000_000
_HOLE = "\ufffd"
"""Stands for a run of zero bytes, which is what a failing disk or a crash leaves."""


class Correction(BaseModel, extra="forbid"):
    """The designer's decision on one report: which game it belongs to, and whether that is dropped. The last counts."""

    format: Literal[1] = 1
    report: str
    """The report's id."""
    game: str
    """The id of a report of its game. Reports with the same one here are of one game, and any others of another."""
    dropped: bool = False


class Inbox(NamedTuple):
    """All that the file holds."""

    results: list[GameResult]
    """In the order of arrival. A report that its tester corrected is here once for each version."""
    corrections: dict[str, Correction]
    """By the id of the report."""
    damage: str
    """A sentence that names the lines that cannot be read, if there are any."""


def inbox_path() -> Path:
    return home() / "data" / "playtests" / RETURNED


def read_inbox() -> Inbox:
    """What has come back so far. A damaged line costs no other, is named, and stays in the file."""
    lines = dict(enumerate(_as_text(_content()).split("\n"), 1))
    corrections = {}
    for number in (number for number, line in lines.items() if "{" in line):
        with suppress(ValueError):
            corrections[number] = Correction.model_validate_json(lines[number])
    # The other lines are joined, since mail may have wrapped a code. What is left without the codes is damage.
    others = {number: unwrapped(line) for number, line in lines.items() if number not in corrections}
    text = "".join(others.values())
    results = [found for code in CODE.finditer(text) if isinstance(found := result_in(code[0]), GameResult)]
    rest = CODE.sub(lambda code: " " * len(code[0]) if isinstance(result_in(code[0]), GameResult) else code[0], text)
    unread = [
        number
        for (number, line), end in zip(others.items(), accumulate(map(len, others.values())), strict=True)
        if rest[end - len(line) : end].strip() and (_HOLE in line or not line.startswith("#"))
    ]
    ids = {result.id for result in results}
    unread += [number for number, each in corrections.items() if not {each.report, each.game} <= ids]
    damage = unread and (
        f"In {RETURNED}, {row_list(sorted(unread), 'line')} cannot be read in full. "
        "Have the testers send any missing game again, and check your drops and merges."
    )
    return Inbox(results, {each.report: each for each in corrections.values()}, damage or "")


def keep_results(results: Iterable[GameResult]) -> int:
    """Add those that are new or corrected to the inbox. Returns how many were new."""
    with _locked():
        known = latest(read_inbox().results)
        news = [result for result in latest([*known.values(), *results]).values() if known.get(result.id) != result]
        _append(result.code for result in news)
    return sum(result.id not in known for result in news)


def keep_corrections(corrections: Iterable[Correction]) -> None:
    """Add these to the inbox."""
    _append(correction.model_dump_json() for correction in corrections)


def take_in(files: Mapping[str, bytes]) -> str:
    """Keep the results in these texts, given by name. Returns what came of it, in sentences."""
    results, notes = [], []
    for name, content in files.items():
        try:
            check_size("It is", len(content), MAX_FILE)
            found, remarks = read_results(_as_text(content))
        except InputError as refusal:
            found, remarks = [], [str(refusal)]
        results += found
        notes += [f"{name}: {note}" for note in remarks or ([] if found else ["It has no result code."])]
    new = keep_results(results)
    if repeats := len(results) - new:
        notes.insert(0, f"{plural(repeats, 'result')} had come before; the latest counts.")
    return " ".join([f"Added {plural(new, 'result')}.", *notes])


def _as_text(content: bytes) -> str:
    """Codes are ASCII, so whatever the encoding it is enough to leave out zero bytes and those that are not UTF-8."""
    return re.sub("\0{3,}", _HOLE, content.decode("utf-8", "ignore")).replace("\0", "").replace("\ufeff", "")


def _content() -> bytes:
    if not inbox_path().is_file():
        return b""
    with _locked():  # Windows cannot replace a file that is being read
        return inbox_path().read_bytes()


def _append(lines: Iterable[str]) -> None:
    if added := "".join(f"{line}\n" for line in lines).encode():
        with _locked():
            inbox_path().parent.mkdir(parents=True, exist_ok=True)
            old = _content()
            write_atomically(inbox_path(), old + b"\n" * (old[-1:] not in b"\n") + added)


@contextmanager
def _locked() -> Iterator[None]:
    """Keep other processes away from the inbox. A failure of the disk becomes an `InputError`."""
    try:
        with FileLock(home() / ".designlab" / "results.lock", timeout=20, is_singleton=True):
            yield
    except OSError as error:
        raise InputError(f"{RETURNED} cannot be used just now ({error.strerror or error}). Try again.") from None
