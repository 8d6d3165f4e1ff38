"""Long work reports how far it has got, and that is also where it can be cancelled.

The work calls `report` or loops with `each`, and needs no argument for it. Whoever wants to know wraps the
call in `watching`; a watcher cancels the work by raising `Cancelled`.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
Watcher = Callable[[float, str], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


class Cancelled(Exception):
    """Raised from `report` when the answer that is being worked out is no longer wanted."""


def report(done: float, doing: str) -> None:
    """Say what share of the work is done, from 0 to 1."""
    if watcher := _watcher.get():
        watcher(done, doing)


def is_watched() -> bool:
    """Whether anyone is shown what `report` says."""
    return _watcher.get() is not None


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def part(start: float, end: float, doing: str = "") -> Iterator[None]:
    """The progress of the work inside fills this part of the whole. `doing` is for when it has no words."""
    outer = _watcher.get()
    with watching(outer and (lambda done, own: outer(start + done * (end - start), own or doing))):
        yield


def each(work: Callable[[T], R], items: Collection[T], doing: str) -> list[R]:
    """`[work(item) for item in items]`, where the progress of each fills its own share of the whole."""
    if _watcher.get() is None:
        return [work(item) for item in items]
    results: list[R] = []
    for item in items:
        with part(len(results) / len(items), (len(results) + 1) / len(items), doing):
            report(0, doing)
            results.append(work(item))
    return results
