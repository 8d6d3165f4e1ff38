"""Opening a file that someone else's program wrote."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from designlab.errors import InputError

opened: set[Path] = set()
"""The files that have been read, so that a command can refuse to write over its own input."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put a place, such as "deck.csv, row 4", before the message of any `InputError` raised in the block."""
    try:
        yield
    except InputError as error:
        error.args = (f"{where}: {error.args[0] if error.args else ''}",)
        raise


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content. A file that is missing, unreadable or over `limit` bytes is an `InputError`."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
        check_size(f"{path.name} is", path.stat().st_size, limit)
        opened.add(path.absolute())
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def check_size(subject: str, size: int, limit: int) -> None:
    """Refuse a size in bytes that is over the limit. `subject` starts the message, as in "deck.csv is"."""
    if size > limit:  # rounded up, so that it never looks equal to the limit
        raise InputError(f"{subject} {-(-size // 100_000) / 10:g} MB, and the limit is {limit / 1e6:g} MB.")


def document_text(content: bytes) -> str:
    """The text of a sheet or a rules file, with plain line ends. A picture, a JSON file or the like is refused."""
    from bs4 import UnicodeDammit

    decoded = content and UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup
    text = re.sub("\r\n?", "\n", decoded or "").strip("\ufeff\x1a\0")
    if text.count("\0", 0, 200) > min(2, len(text) // 20):  # one or two may have strayed into a cell
        raise InputError("It is not a text file, or is damaged. Save it again as UTF-8.")
    if re.match(r'[\s\[]*\{\s*"|\s*\[\s*\[\s*"', text):
        raise InputError("It is JSON. Save a sheet as CSV or XLSX, and rules as TOML.")
    return re.sub(r"(?m)^```\w*$", "", text)  # pasted with its code fence
