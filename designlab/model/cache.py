"""A cache on disk, of limited size, for slow results of the library's own code. Losing any of it costs only time."""

import hashlib
import os
import pickle
import zlib
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from io import BytesIO
from pathlib import Path
from threading import Condition, get_ident
from typing import Any, Generic, TypeVar

from platformdirs import user_cache_path

from designlab.errors import InputError
from designlab.files.places import write_atomically
from designlab.model import progress
from designlab.settings import Settings

MAX_BYTES = 500_000_000
TRIMS = 50
"""The folder is cut back to size at a process's first write, and this often while it writes as much again."""
WAITING = "Waiting for the same work elsewhere"
T = TypeVar("T")
Key = tuple[object, ...]

_written: dict[Path, int] = {}
_claimed: dict[Hashable, int] = {}
"""The thread that is on each piece of work."""
_waiting: dict[int, Collection[Hashable]] = {}
"""The work that each waiting thread wants."""
_claims_changed = Condition()


def folder() -> Path:
    """Where the cache is."""
    return Path(os.environ.get("DESIGNLAB_CACHE") or user_cache_path("designlab"))


def is_library_code(thing: Any) -> bool:
    """Whether a function or a class is part of designlab, or of what it is built on, and not a user's own."""
    return str(getattr(thing, "__module__", "")).partition(".")[0] in (
        "designlab",
        "builtins",
        "copyreg",
        "functools",
        "numpy",
    )


def entry_name(key: object) -> str | None:
    """The name under which a result that depends on just this `key` is kept.

    It is None if the key holds a function or a class of a user's own, which may be edited at any time.
    """
    written = BytesIO()
    try:
        _KeyWriter(written).dump(key)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError):
        return None
    return hashlib.sha256(code_version().encode() + written.getvalue()).hexdigest()


class _KeyWriter(pickle.Pickler):
    """Writes equal keys as equal bytes, and refuses users' code."""

    def __init__(self, file: BytesIO) -> None:
        super().__init__(file)
        self.fast = True  # no back references, which depend on what happens to be the same object

    def reducer_override(self, part: object) -> Any:
        if callable(part) and not is_library_code(part):
            raise pickle.PicklingError
        return (type(part), tuple(part)) if isinstance(part, Settings) else NotImplemented


def read(name: str) -> Any:
    """The result kept under this name, or None if it is missing or damaged (zlib checks its sum)."""
    path = folder() / f"{name}.cached"
    with suppress(Exception):
        stored = pickle.loads(zlib.decompress(path.read_bytes()))
        path.touch()
        return stored
    return None


def write(name: str, result: object) -> None:
    """Keep a result. A full or read-only disk is no error."""
    place, content = folder(), zlib.compress(pickle.dumps(result, pickle.HIGHEST_PROTOCOL), level=1)
    with suppress(OSError, InputError):
        place.mkdir(parents=True, exist_ok=True, mode=0o700)
        write_atomically(place / f"{name}.cached", content)
        _written[place] = _written.get(place, MAX_BYTES) + len(content)
        if _written[place] > MAX_BYTES / TRIMS:
            _written[place] = 0
            _trim()


def remembered(key: Key, compute: Callable[[], T]) -> T:
    """`compute()`, or what it gave before for this key, which must hold all that the result depends on."""
    return under(entry_name(key), compute)


def under(name: str | None, compute: Callable[[], T]) -> T:
    """What is kept under this name, or else `compute()`, which any name then keeps. Threads share the work."""
    if not name:
        return compute()
    result: T
    with claiming([name]):
        if (result := read(name)) is None:
            write(name, result := compute())
    return result


@contextmanager
def claiming(work: Collection[Hashable], doing: str = WAITING) -> Iterator[None]:
    """Wait until no other thread is on any of this work, so that it is done once. The wait can be cancelled."""
    try:
        while not _claim(work):
            progress.report(0, doing)
    finally:
        with _claims_changed:
            _waiting.pop(get_ident(), None)
    try:
        yield
    finally:
        with _claims_changed:
            for piece in work:
                _claimed.pop(piece, None)
            _claims_changed.notify_all()


def _claim(work: Collection[Hashable]) -> bool:
    """Take this work on and return True, or else wait a moment for the thread that is on it."""
    with _claims_changed:
        if is_free := _claimed.keys().isdisjoint(work):
            _claimed.update(dict.fromkeys(work, get_ident()))
        else:
            _waiting[get_ident()] = work
            _claims_changed.wait(timeout=0.1)
        return is_free


def holds_up_others() -> bool:
    """Whether another thread is waiting for work that this one has claimed."""
    with _claims_changed:
        return any(_claimed.get(piece) == get_ident() for work in _waiting.values() for piece in work)


class Store(Generic[T]):
    """Results of one kind: the latest few in memory, and the rest on disk. Threads share the work on one key."""

    def __init__(self, name: str, *, keep: int, on_disk: bool = True, doing: str = WAITING) -> None:
        self._name, self._keep, self._on_disk, self._doing = name, keep, on_disk, doing
        self._kept: OrderedDict[Key, T] = OrderedDict()

    def get(self, key: Key, solve: Callable[[], T]) -> T:
        """The result for this key, from `solve()` if it is not kept."""
        with claiming([(self._name, key)], self._doing):
            if (result := self._kept.pop(key, None)) is None:
                result = remembered((self._name, *key), solve) if self._on_disk else solve()
            self._kept[key] = result
            while len(self._kept) > self._keep:
                self._kept.popitem(last=False)
        return result


@cache
def code_version() -> str:
    """A digest that changes whenever the library's calculations, or its shipped cards and networks, do."""
    package = Path(__file__).parents[1]
    digest = hashlib.sha256()
    for path in sorted(path for kind in ("py", "lark", "csv", "npy", "json") for path in package.rglob(f"*.{kind}")):
        if path.relative_to(package).parts[0] not in ("views", "session", "launch", "shipped"):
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
