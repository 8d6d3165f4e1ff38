"""Small JSON documents that every kernel of a working copy shares, and that outlive them all."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic_core import to_json

from designlab.errors import InputError
from designlab.files.places import home, write_atomically

FORMAT = 1
FOLDER = ".designlab"
LOCK_SECONDS = 10
Document = dict[str, Any]


class Store:
    """Documents by name, in memory alone: for a script, or for a handout's copy of the workbook."""

    def __init__(self, documents: Mapping[str, Document] | None = None) -> None:
        self._documents = dict(documents or {})

    def read(self, name: str) -> Document:
        return dict(self._documents.get(name, {}))

    def write(self, name: str, document: Document) -> None:
        self._documents[name] = json.loads(to_json(document))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this from a read to the write that depends on it."""
        yield


class FolderStore(Store):
    """A file for each document, in the working copy. It is replaced whole, so reading needs no lock."""

    def __init__(self) -> None:
        self.folder = home() / FOLDER
        self._lock = FileLock(self.folder / "lock", timeout=LOCK_SECONDS)

    def read(self, name: str) -> Document:
        path = self._path(name)
        try:
            document = dict(json.loads(path.read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError):
            document = {}
        if document.pop("format", None) != FORMAT:
            raise InputError(
                f"{FOLDER}/{path.name} is damaged, or from a newer designlab. The next change sets it aside."
            )
        return document

    def write(self, name: str, document: Document) -> None:
        try:
            self.read(name)
        except InputError:
            self._path(name).replace(self._path(name).with_suffix(".unread"))
        write_atomically(self._path(name), to_json({"format": FORMAT, **document}))

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            held = self._lock.acquire()
        except OSError as error:
            raise InputError(f"The change cannot be kept in {self.folder}: {error.strerror or error}") from None
        with held:
            yield

    def documents(self) -> dict[str, Document]:
        """A copy of all that can be read."""
        found = {}
        for path in self.folder.glob("*.json"):
            with suppress(InputError):
                found[path.stem] = self.read(path.stem)
        return found

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"
