"""Where solutions are kept: the latest few in memory, the rest on disk."""

from collections import OrderedDict
from collections.abc import Callable
from threading import Condition
from typing import Generic, TypeVar

from designlab.model import cache, progress

SOLVER_VERSION = 1
"""Raise this with any change to what a solver returns, so that old solutions on disk are passed over."""

T = TypeVar("T")
Key = tuple[object, ...]


class Store(Generic[T]):
    """Threads that ask for the same key at the same time share one solve."""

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
            progress.report(0, "Waiting for the same solve elsewhere")
        try:
            return self._add(key, solve)
        finally:
            with self._changed:
                self._solving.remove(key)
                self._changed.notify_all()

    def _add(self, key: Key, solve: Callable[[], T]) -> T:
        result = cache.remembered((self._name, SOLVER_VERSION, *key), solve) if self._on_disk else solve()
        with self._changed:
            self._kept[key] = result
            while len(self._kept) > self._keep:
                self._kept.popitem(last=False)
        return result
