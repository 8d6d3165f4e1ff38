"""A cache on disk for slow results, of limited size. Losing any of it costs only time."""

import hashlib
import os
import pickle
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Condition
from typing import Any, Generic, TypeVar

from platformdirs import user_cache_path

from designlab.errors import InputError
from designlab.files.places import write_atomically
from designlab.model import progress

MAX_BYTES = 500_000_000
T = TypeVar("T")
Key = tuple[object, ...]


def folder() -> Path:
    return Path(os.environ.get("DESIGNLAB_CACHE") or user_cache_path("designlab"))


def remembered(key: Key, compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave before for this key and this `code_version`.

    The key starts with the name of its kind, and its `repr` must say all that the result depends on.
    """
    path = folder() / f"{_digest(key[0], code_version())[:16]}-{_digest(key)}.cached"
    with suppress(Exception):  # missing or damaged (zlib checks its sum): compute it again
        stored: T = _read(path)
        path.touch()
        return stored
    result = compute()
    with suppress(OSError, InputError):  # a full or read-only disk must not cost the result
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(path, zlib.compress(pickle.dumps(result, pickle.HIGHEST_PROTOCOL), level=1))
        _trim()
    return result


def all_remembered(kind: str) -> Iterator[Any]:
    for path in sorted(folder().glob(f"{_digest(kind, code_version())[:16]}-*.cached")):
        with suppress(Exception):
            yield _read(path)


class Store(Generic[T]):
    """Keeps the latest few results in memory, and the rest on disk. Threads share the work on one key."""

    def __init__(self, name: str, *, keep: int, on_disk: bool = True) -> None:
        self._name, self._keep, self._on_disk = name, keep, on_disk
        self._kept: OrderedDict[Key, T] = OrderedDict()
        self._solving: set[Key] = set()
        self._changed = Condition()

    def get(self, key: Key, solve: Callable[[], T]) -> T:
        """A waiter can be cancelled, and takes over if the solve that it waits for is."""
        while True:
            with self._changed:
                if key in self._kept:
                    self._kept.move_to_end(key)
                    return self._kept[key]
                if key not in self._solving:
                    self._solving.add(key)
                    break
                self._changed.wait(timeout=0.1)
            progress.report(0, "Waiting for the same work elsewhere")
        try:
            return self._add(key, solve)
        finally:
            with self._changed:
                self._solving.remove(key)
                self._changed.notify_all()

    def _add(self, key: Key, solve: Callable[[], T]) -> T:
        result = remembered((self._name, *key), solve) if self._on_disk else solve()
        with self._changed:
            self._kept[key] = result
            while len(self._kept) > self._keep:
                self._kept.popitem(last=False)
        return result


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def _read(path: Path) -> Any:
    return pickle.loads(zlib.decompress(path.read_bytes()))


@cache
def code_version() -> str:
    """Changes whenever the library's calculations or shipped cards and players do."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for path in sorted(path for kind in ("py", "csv", "npz") for path in package.rglob(f"*.{kind}")):
        if path.relative_to(package).parts[0] in ("views", "session", "share", "launch", "shipped"):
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
