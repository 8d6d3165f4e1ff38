"""Small JSON documents that every kernel of a working copy shares, and that outlive them all."""

import json
import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import mkdtemp
from typing import Any, TypeVar

from filelock import FileLock
from pydantic import TypeAdapter
from pydantic_core import to_json

from designlab.errors import InputError
from designlab.files.places import home, write_atomically

FORMAT = 1
FOLDER = ".designlab"
LOCK_SECONDS = 10
Document = dict[str, Any]
Page = dict[str, Document]
"""A notebook's document: the choices made in each of its panels, by the panel's key."""
T = TypeVar("T")


class Damaged(InputError):
    """A document was read, but it is not JSON of the expected format and shape."""


class Unavailable(InputError):
    """A document cannot be reached just now. It may be perfectly good, so nothing may be written over it."""


class Documents:
    """Named documents, a file for each, in a folder that is by default the working copy's `.designlab/`.

    Reads take the lock too, because Windows refuses to replace a file that another process has open.
    """

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or home() / FOLDER
        self._lock = FileLock(self.folder / "lock", timeout=LOCK_SECONDS)

    @classmethod
    def scratch(cls) -> "Documents":
        """An empty store, in a temporary folder that is deleted with it."""
        documents = cls(Path(mkdtemp()))
        weakref.finalize(documents, shutil.rmtree, documents.folder, ignore_errors=True)
        return documents

    def copy(self) -> "Documents":
        """A scratch store with the same documents, for whoever reads the workbook and must not change it."""
        twin = self.scratch()
        for path in self.folder.glob("*.json"):
            with self.locked():
                shutil.copyfile(path, twin.folder / path.name)
        return twin

    def read(self, name: str, shape: type[T]) -> T:
        """The document as an instance of `shape`, which must allow an empty one. Raises `Damaged` or `Unavailable`."""
        return parse_as(shape, self._content(name, shape))

    def recall(self, name: str, shape: type[T]) -> T:
        """As `read`, but a damaged document counts as empty."""
        with suppress(Damaged):
            return self.read(name, shape)
        return parse_as(shape, {})

    def update(self, name: str, parts: Document, shape: type[Any] = Document) -> None:
        """Replace these parts of a document. One that is damaged, or not of this shape, is first set aside."""
        path = self.folder / f"{name}.json"
        with self.locked():
            try:
                parts = self._content(name, shape) | parts
            except Damaged:
                spares = (path.with_suffix(f".{n}.unread" if n > 1 else ".unread") for n in count(1))
                path.replace(next(spare for spare in spares if not spare.exists()))
            write_atomically(path, to_json({"format": FORMAT, **parts}))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep other kernels out, from a read to the update that depends on it. A failing disk is `Unavailable`."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with self._lock:
                yield
        except OSError as error:
            where, cause = error.filename or self.folder, error.strerror or error
            raise Unavailable(f"{where} cannot be used just now ({cause}). Nothing is lost; try again.") from None

    def _content(self, name: str, shape: type[Any]) -> Document:
        path = self.folder / f"{name}.json"
        if not self.folder.is_dir():
            return {}
        with self.locked():
            try:
                content = path.read_bytes()
            except FileNotFoundError:
                return {}
        with suppress(ValueError, RecursionError):
            document = parse_as(Document, json.loads(content))
            if document.pop("format", None) == FORMAT:
                parse_as(shape, document)
                return document
        raise Damaged(f"{FOLDER}/{name}.json is damaged, or from a newer designlab. The next change sets it aside.")


def parse_as(shape: type[T], data: object) -> T:
    """Stored data as an instance of `shape`. Raises `ValueError` if it has another shape."""
    checked: T = _adapter(shape).validate_python(data)  # type: ignore[arg-type]
    return checked


_adapter = cache(TypeAdapter)
