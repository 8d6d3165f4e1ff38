"""Opening a file that someone else's program wrote: a size limit first, then its text in any usual encoding."""

import codecs
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from designlab.errors import InputError

_MARKS = {  # UTF-32 first, because its mark starts with UTF-16's
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}


@contextmanager
def located(where: str) -> Iterator[None]:
    """Put the place, such as "deck.csv, row 4", before any complaint."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, unless it is larger than `limit`."""
    try:
        if not path.is_file():
            raise InputError(f"{path} is a folder, not a file." if path.is_dir() else f"There is no file {path}.")
        if (size := path.stat().st_size) > limit:
            raise InputError(f"{path.name} is {megabytes(size)}, and the limit is {megabytes(limit)}.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None


def megabytes(size: int) -> str:
    """Rounded up, so that a size past a limit never looks equal to it."""
    return f"{-(-size // 100_000) / 10:g} MB"


def decode(content: bytes) -> tuple[str, str]:
    """The text, with plain line ends, and the name of the encoding that it was in."""
    encoding = _encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "Windows-1252":
            raise InputError(f"It is marked as {encoding} text, but is damaged. Save it again as UTF-8.") from None
        text = content.decode("latin-1")  # the same, but with a character for every byte
    if "\0" in text[:4] or text.count("\0") > 2 + len(text) // 1_000:
        raise InputError("It is not a text file.")
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\0", "")
    return text.replace("\r\n", "\n").replace("\r", "\n"), encoding


def tidy(text: str) -> str:
    """Without invisible marks, and with single plain spaces."""
    return " ".join(unicodedata.normalize("NFC", text).translate(dict.fromkeys([0xAD, 0x200B, 0xFEFF])).split())


def _encoding(content: bytes) -> str:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    start = content[:200]
    for encoding, high_bytes in (("UTF-16LE", start[1::2]), ("UTF-16BE", start[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2 and len(content) % 2 == 0:
            return encoding
    try:
        content.decode("UTF-8")
    except UnicodeDecodeError:
        return "Windows-1252"
    return "UTF-8"
