"""Which kits the workbook offers to phones, and where. Pages change this in the store; the kit server follows it."""

from contextlib import suppress
from typing import Any

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel

from designlab.errors import InputError
from designlab.session.store import Documents


class ServedKit(BaseModel):
    """What pages and the kit server must know of a kit that is on offer."""

    title: str
    """The title of its game."""
    stamp: dict[str, Any]
    """The game, version and rules that each of its results must carry."""
    changes: list[str]
    """How its rules differ from the standard game."""


class Served(BaseModel):
    """The state of the workbook's kit server. The port and the secret outlast it, so that its addresses do."""

    kits: dict[str, ServedKit] = {}
    """The kits on offer, by the secret path of each."""
    asked: float = 0
    """When a kit was last offered, in seconds since 1970."""
    secret: str = ""
    """Random text, from which the kits' paths are made."""
    chosen_host: str = ""
    """The designer's choice among the computer's addresses, if they made one."""
    host: str = ""
    port: int = 0
    """With `host`, where the server takes requests, or last did."""
    is_open: bool = False
    problem: str = ""

    @classmethod
    def read(cls, store: Documents) -> "Served":
        """The state in the store. A damaged one counts as nothing served, and a failed read is an `InputError`."""
        return store.recall("served", cls)

    @staticmethod
    def update(store: Documents, **changes: Any) -> None:
        """Store these parts of the state, and keep the rest."""
        store.update("served", changes, Served)


def server_lock(store: Documents) -> BaseFileLock:
    """The lock that the kit server holds while it lives. The system frees it, however its process ends."""
    return FileLock(store.folder / "kit-server.lock", blocking=False, thread_local=False)


def has_server(store: Documents) -> bool:
    """Whether any process is running the workbook's kit server."""
    with store.locked(), suppress(Timeout), server_lock(store):  # or two who ask at once would see each other
        return False
    return True


def served_links(store: Documents) -> dict[str, ServedKit]:
    """The kits that phones can open at this moment, by their full addresses. Empty if the store cannot be read."""
    with suppress(InputError):
        if (state := Served.read(store)).is_open and has_server(store):
            return {f"http://{state.host}:{state.port}/{path}": kit for path, kit in state.kits.items()}
    return {}


def stop_serving(store: Documents, path: str = "") -> None:
    """Withdraw the kit at this path or, with none, every kit. The server closes its port once it has no kit."""
    with store.locked():
        kits = Served.read(store).kits
        Served.update(store, kits={each: kit for each, kit in kits.items() if path and each != path})
