"""The workbook's file of returned results, `data/playtests/returned.txt`.

Each line is a result's code, or a correction by the designer as JSON. Lines are only ever added.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from filelock import FileLock
from pydantic import BaseModel

from designlab.errors import InputError
from designlab.files.incoming import check_size, decode
from designlab.files.places import RETURNED, home, write_atomically
from designlab.files.sheets import row_list
from designlab.playtests.codes import GameResult, Received, find_codes, latest, read_results, unwrapped
from designlab.words import plural

MAX_FILE = 5_000_000


class Correction(BaseModel):
    """The designer's word on one report. Of several for a report, the last counts."""

    format: Literal[1] = 1
    report: str
    """The report's id."""
    game: str
    """Reports with the same text here are of one game, and any others of another."""
    dropped: bool = False


class Inbox(NamedTuple):
    """All that the file holds."""

    results: list[GameResult]
    """In the order of their first arrival."""
    corrections: dict[str, Correction]
    """By report."""
    damage: str
    """A sentence that names the lines that cannot be read, if there are any."""


def inbox_path() -> Path:
    return home() / "data" / "playtests" / RETURNED


def read_inbox() -> Inbox:
    """What has come back so far. A damaged line costs no other, and stays in the file."""
    if not inbox_path().is_file():
        return Inbox([], {}, "")
    with _lock():  # Windows cannot replace a file that is being read
        lines = _lines()
    return _parsed(lines)


def keep_results(results: Iterable[GameResult]) -> int:
    """Add those that are new or corrected to the inbox. Returns how many were new."""
    with _lock():
        known = latest(_parsed(lines := _lines()).results)
        news = [result for result in latest([*known.values(), *results]).values() if known.get(result.id) != result]
        if news:
            _write([*lines, *(result.code for result in news)])
    return sum(result.id not in known for result in news)


def keep_corrections(corrections: Iterable[Correction]) -> None:
    """Add these to the inbox."""
    with _lock():
        _write([*_lines(), *(correction.model_dump_json() for correction in corrections)])


def take_in(files: Mapping[str, bytes]) -> str:
    """Keep the results in these texts, given by name. Returns what came of it, in sentences."""
    results, notes = [], []
    for name, content in files.items():
        try:
            check_size("It is", len(content), MAX_FILE)
            found = read_results("\n".join(_decoded_lines(content)))
        except InputError as refusal:
            found = Received([], [str(refusal)])
        results += found.results
        notes += [f"{name}: {note}" for note in found.notes or ([] if found.results else ["It has no result code."])]
    new = keep_results(results)
    if repeats := len(results) - new:
        notes.insert(0, f"{plural(repeats, 'result')} had come before; the latest counts.")
    return " ".join([f"Added {plural(new, 'result')}.", *notes])


def _decoded_lines(content: bytes) -> list[str]:
    """The lines as text. Each is decoded alone, so that damage to one cannot garble the rest."""
    return [decode(line).replace("\0" * 4, "\ufffd").replace("\0", "").strip() for line in content.split(b"\n")]


def _lines() -> list[str]:
    """The inbox as text. Call it, and `_write`, under the store's lock, which also words any failure of the disk."""
    if not inbox_path().is_file():
        return []
    lines = _decoded_lines(inbox_path().read_bytes())
    return lines if lines[-1] else lines[:-1]


def _write(lines: Iterable[str]) -> None:
    inbox_path().parent.mkdir(parents=True, exist_ok=True)
    write_atomically(inbox_path(), "".join(f"{line}\n" for line in lines).encode())


def _parsed(lines: list[str]) -> Inbox:
    """The results and corrections in the inbox's lines."""
    corrections, others = {}, {}
    for number, line in enumerate(lines, 1):
        try:
            correction = Correction.model_validate_json(line)
            corrections[correction.report] = correction
        except ValueError:
            others[number] = line
    codes = {code: result for code, result in find_codes("\n".join(others.values())) if result}
    whole = "".join(codes)

    def is_read(line: str) -> bool:
        """Blank lines and comments are, and so is each line of a code that mail has wrapped."""
        if (text := unwrapped(line)) in codes:
            return True
        own = [result for _, result in find_codes(line)]
        return text in whole or (all(own) if own else line.startswith("#"))

    unread = [number for number, line in others.items() if not is_read(line)]
    damage = f"In {RETURNED}, no result can be read from {row_list(unread, 'line')}. Have the testers send again."
    return Inbox(list(latest(codes.values()).values()), corrections, damage if unread else "")


def _lock() -> FileLock:
    return FileLock(home() / ".designlab" / "results.lock")
