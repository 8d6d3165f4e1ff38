"""Things that are named now and imported when they are first used."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name
from typing import Any, TypeVar

T = TypeVar("T")


class LoadedOnUse(Mapping[str, T]):
    """A mapping that imports each value as it is looked up. `places` says where each is, as "module:name"."""

    def __init__(self, places: Mapping[str, str]) -> None:
        self.places = dict(places)

    def __getitem__(self, name: str) -> T:
        value: T = resolve_name(self.places[name])
        return value

    def __contains__(self, name: object) -> bool:
        return name in self.places

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)


CONVERTERS: LoadedOnUse[Any] = LoadedOnUse({})
"""The functions that turn answers, rules and distributions into text, HTML and other libraries' objects.

They are in `views/`, which nothing below it may import, so the package's `__init__` says where to find them.
"""
