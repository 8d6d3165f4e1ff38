"""Small JSON documents that every kernel of a working copy shares, and that outlive them all."""

import json
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from filelock import FileLock
from pydantic_core import to_json

from designlab.errors import InputError
from designlab.files.places import home, write_atomically

FORMAT = 1
FOLDER = ".designlab"
LOCK_SECONDS = 10
Document = dict[str, Any]


class Documents:
    """A file for each, by default in the working copy. It is replaced whole, so reading needs no lock."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / FOLDER
        self._lock = FileLock(self.folder / "lock", timeout=LOCK_SECONDS)

    @classmethod
    def scratch(cls) -> "Documents":
        """Empty ones, in a folder that goes when they do."""
        documents = cls(Path(mkdtemp()))
        weakref.finalize(documents, shutil.rmtree, documents.folder, ignore_errors=True)
        return documents

    def copy(self) -> "Documents":
        """For whoever reads the workbook and must not change it."""
        twin = self.scratch()
        for path in self.folder.glob("*.json"):
            shutil.copyfile(path, twin.folder / path.name)
        return twin

    def read(self, name: str) -> Document:
        try:
            document = dict(json.loads((self.folder / f"{name}.json").read_bytes()))
        except FileNotFoundError:
            return {}
        except (OSError, ValueError, TypeError):
            document = {}
        if document.pop("format", None) != FORMAT:
            raise InputError(
                f"{FOLDER}/{name}.json is damaged, or from a newer designlab. The next change sets it aside."
            )
        return document

    def update(self, name: str, parts: Document) -> None:
        path = self.folder / f"{name}.json"
        with self.locked():
            try:
                parts = self.read(name) | parts
            except InputError:
                path.replace(path.with_suffix(".unread"))
            write_atomically(path, to_json({"format": FORMAT, **parts}))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Hold this from a read to the update that depends on it."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            held = self._lock.acquire()
        except OSError as error:
            raise InputError(f"The change cannot be kept in {self.folder}: {error.strerror or error}") from None
        with held:
            yield
