"""A cache on disk for slow results, of limited size. Losing any of it costs only time."""

import hashlib
import os
import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

from designlab.errors import InputError
from designlab.files.places import write_atomically

MAX_BYTES = 500_000_000
T = TypeVar("T")


def folder() -> Path:
    return Path(os.environ.get("DESIGNLAB_CACHE") or user_cache_path("designlab"))


def remembered(key: tuple[object, ...], compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave for this key before. The key's `repr` must say all that it depends on."""
    path = folder() / f"{hashlib.sha256(repr(key).encode()).hexdigest()}.cached"
    with suppress(Exception):  # missing or damaged (zlib checks its sum): compute it again
        stored: T = pickle.loads(zlib.decompress(path.read_bytes()))
        path.touch()
        return stored
    result = compute()
    with suppress(OSError, InputError):  # a full or read-only disk must not cost the result
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, zlib.compress(pickle.dumps(result, pickle.HIGHEST_PROTOCOL), level=1))
        _trim()
    return result


@cache
def code_version() -> str:
    """Changes whenever the library's calculations or shipped card lists do."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for path in sorted([*package.glob("*/**/*.py"), *package.glob("*/*.csv")]):
        if path.relative_to(package).parts[0] in ("views", "launch"):
            continue
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _trim() -> None:
    """Drop the least recently used entries until the rest fit."""
    entries = [(path.stat(), path) for path in folder().glob("*.cached")]
    size = 0
    for stat, path in sorted(entries, key=lambda entry: -entry[0].st_mtime):
        size += stat.st_size
        if size > MAX_BYTES:
            path.unlink(missing_ok=True)
