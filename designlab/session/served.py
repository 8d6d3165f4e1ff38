"""Which kits the workbook offers to phones, and where. Pages change this in the store; the kit server follows it."""

from contextlib import suppress
from typing import Any, NamedTuple

import psutil
from pydantic import BaseModel

from designlab.errors import InputError
from designlab.session.store import Damaged, Documents

_DOCUMENT = "served"


class ServedKit(BaseModel):
    """What pages and the kit server must know of a kit that is on offer."""

    title: str
    """The title of its game."""
    stamp: dict[str, Any]
    """The game, version and rules that each of its results must carry."""
    changes: list[str]
    """How its rules differ from the standard game."""


class Process(NamedTuple):
    """A process, told by its start from any later one with the same id."""

    id: int
    started: float

    @classmethod
    def current(cls) -> "Process":
        return cls(psutil.Process().pid, psutil.Process().create_time())

    def is_running(self) -> bool:
        with suppress(psutil.Error):
            process = psutil.Process(self.id)
            return bool(abs(process.create_time() - self.started) < 2 and process.status() != psutil.STATUS_ZOMBIE)
        return False


class Served(BaseModel):
    """The state of the workbook's kit server. The port and the secret outlast it, so that its addresses do."""

    kits: dict[str, ServedKit] = {}
    """The kits on offer, by the secret path of each."""
    asked: float = 0
    """When a kit was last offered, in seconds since 1970."""
    secret: str = ""
    """Random text, from which the kits' paths are made."""
    host: str = ""
    host_is_chosen: bool = False
    port: int = 0
    server: Process | None = None
    """The process that runs the server, or last did."""
    listening: str = ""
    """The host and port at which that process takes requests, if it does."""
    problem: str = ""

    @classmethod
    def read(cls, store: Documents) -> "Served":
        """The state in the store. A damaged one counts as nothing served, and a failed read is an `InputError`."""
        try:
            return store.read(_DOCUMENT, cls)
        except Damaged:
            return cls()

    @staticmethod
    def update(store: Documents, **changes: Any) -> None:
        """Store these parts of the state, and keep the rest."""
        store.update(_DOCUMENT, changes, Served)

    @property
    def has_server(self) -> bool:
        """Whether the process that took on the server is still running."""
        return bool(self.server and self.server.is_running())

    @property
    def links(self) -> dict[str, ServedKit]:
        """The kits that phones can open at this moment, by their full addresses."""
        is_live = self.listening and self.kits and self.has_server
        return {f"http://{self.listening}/{path}": kit for path, kit in self.kits.items()} if is_live else {}


def served_links(store: Documents) -> dict[str, ServedKit]:
    """The kits that phones can open, by address, for showing on a page. Empty if the store cannot be read."""
    with suppress(InputError):
        return Served.read(store).links
    return {}


def stop_serving(store: Documents, path: str = "") -> None:
    """Withdraw the kit at this path or, with none, every kit. The server closes its port once it has no kit."""
    with store.locked():
        kits = Served.read(store).kits
        Served.update(store, kits={each: kit for each, kit in kits.items() if path and each != path})
