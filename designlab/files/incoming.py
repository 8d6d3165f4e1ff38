"""Opening a file that someone else's program wrote."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from charset_normalizer import from_bytes

from designlab.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "cp1251"]
opened: set[Path] = set()
"""The files that have been read, so that a command can refuse to write over its own input."""


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put the place, such as "deck.csv, row 4", before any complaint."""
    try:
        yield
    except InputError as error:
        error.args = (f"{where}: {error}",)
        raise


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, unless it is larger than `limit`."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
        check_size(f"{path.name} is", path.stat().st_size, limit)
        opened.add(path.absolute())
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def check_size(subject: str, size: int, limit: int) -> None:
    if size > limit:  # rounded up, so that it never looks equal to the limit
        raise InputError(f"{subject} {-(-size // 100_000) / 10:g} MB, and the limit is {limit / 1e6:g} MB.")


def decode(content: bytes) -> str:
    """The text, with plain line ends.

    A deck has too few words for the library's own ranking, which takes a UTF-8 "−20" for Windows text. So of the
    readings that it finds, UTF-8 comes first, and then one that spells Cyrillic words.
    """
    readings = from_bytes(content, cp_isolation=_ENCODINGS, threshold=0.5, preemptive_behaviour=False)
    best = max(readings, key=lambda r: (r.encoding == "utf_8", bool(re.search("[А-я]{3}", str(r)))), default=None)
    if best is None:
        raise InputError("It is not a text file, or is damaged.")
    text = re.sub("\r\n?", "\n", str(best).strip("\ufeff\x1a\0"))
    if re.match(r'[\s\[]*\{\s*"|\s*\[\s*\[\s*"', text):
        raise InputError("It is JSON. Save a sheet as CSV or XLSX, and rules as TOML.")
    return text
