"""The workbook's server for kits on the local network. It gives out their pages, and takes in only results.

One process runs it for the whole working copy: the launcher or, without one, whichever first offers a kit.
Any process may offer or withdraw a kit, by way of the store: see `session.served`.
"""

import asyncio
import hmac
import json
import os
import secrets
import socket
from collections import deque
from contextlib import suppress
from threading import Event, Thread
from time import monotonic, sleep, time
from typing import TYPE_CHECKING

from filelock import Timeout
from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError, RequestHandler

from designlab.errors import InputError
from designlab.files.places import write_atomically
from designlab.playtests.codes import read_results
from designlab.playtests.inbox import keep_results
from designlab.session.served import Served, ServedKit, has_server, served_links, server_lock, stop_serving
from designlab.session.store import Documents
from designlab.share.kit.network import private_addresses

if TYPE_CHECKING:
    from designlab.share.kit.page import PlaytestKit

MAX_BYTES, MAX_RESULTS, PATIENCE_SECONDS = 64_000, 1_000, 20
PER_MINUTE = {"GET": 120, "POST": 30}
RESUME_HOURS = 12
"""After a restart, kits are served again by themselves only if one was offered as lately as this."""
UNDER_LAUNCHER = "DESIGNLAB_LAUNCHER"
"""The launcher sets this variable for its kernels. They then never serve, so that serving ends when it does."""
_POLL_SECONDS = 0.25


def serve(store: Documents, kit: "PlaytestKit") -> str:
    """Offer the kit to phones, and return its address. The same name and rules always get the same one."""
    with store.locked():
        start_server(store)
        state = Served.read(store)
        secret = state.secret or secrets.token_hex(32)
        path = hmac.digest(secret.encode(), json.dumps(kit.stamp, sort_keys=True).encode(), "sha256").hex()[:24]
        write_atomically(store.folder / f"kit-{path}.html", kit.html(served=True).encode())
        changes = [f"{rule}: {now}" for rule, _, now in kit.rules.differences(type(kit.rules)())]
        kits = state.kits | {path: ServedKit(title=kit.rules.title, stamp=kit.stamp, changes=changes)}
        Served.update(store, kits=kits, secret=secret, asked=time(), problem="")
    deadline = monotonic() + PATIENCE_SECONDS
    while not (links := [link for link in served_links(store) if link.endswith(path)]):
        if ((state := Served.read(store)).problem and not state.is_open) or monotonic() > deadline:
            stop_serving(store, path)
            raise InputError(state.problem or "The kit server did not answer. Restart designlab, and try again.")
        sleep(0.02)
    return links[0]


def start_server(store: Documents) -> None:
    """Run the server in this process for as long as any kit is offered, unless that is another process's job."""
    with store.locked():
        if not (os.environ.get(UNDER_LAUNCHER) or has_server(store)):
            KitServer(store, waits_for_kits=False)


class KitServer:
    """A thread that serves whatever kits the store lists, until `close` or the end of the process.

    With `waits_for_kits` it stays while there are none, with no port open, and takes over if another server ends.
    """

    def __init__(self, store: Documents, *, waits_for_kits: bool) -> None:
        self.store, self.results_taken = store, 0
        self.recent = {method: deque[float](maxlen=most) for method, most in PER_MINUTE.items()}
        self._waits, self._lock, self._stopping = waits_for_kits, server_lock(store), Event()
        self._http: HTTPServer | None = None
        self._take_charge()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Close the port. The kits stay listed, for the next server."""
        self._stopping.set()
        self._thread.join()

    def _take_charge(self) -> None:
        """Become the workbook's server, unless it has one."""
        with suppress(InputError), self.store.locked(), suppress(Timeout):
            state = Served.read(self.store)
            self._lock.acquire()
            kits = state.kits if time() - state.asked < RESUME_HOURS * 3600 else {}
            Served.update(self.store, kits=kits, is_open=False, problem="")

    def _run(self) -> None:
        """The server's thread: keep in step with the store, answering requests between looks at it."""
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            while not self._stopping.is_set():
                if not self._lock.is_locked:
                    self._take_charge()
                with suppress(InputError), self.store.locked():  # if the store cannot be reached, carry on as before
                    if self._lock.is_locked:
                        runner.run(self._match_port_to(Served.read(self.store)))
                    if not (self._waits or (self._lock.is_locked and Served.read(self.store).kits)):
                        self._lock.release()
                        return
                runner.run(asyncio.sleep(_POLL_SECONDS))  # requests are answered meanwhile
            runner.run(self._close_port())
        self._lock.release()

    async def _match_port_to(self, state: Served) -> None:
        """Open, move or close the port to suit the state, and say in the store how that went."""
        if self._http and state.kits and state.host == _best_host(state):
            return
        await self._close_port()
        news = self._open_port(state) if state.kits else {"is_open": False, "problem": ""}
        if news != state.model_dump(include=set(news)):
            Served.update(self.store, **news)
        for page in () if state.kits else self.store.folder.glob("kit-*.html"):
            page.unlink()

    def _open_port(self, state: Served) -> dict[str, object]:
        """Listen at the best host, on the port of last time if that is free. Returns what is new for the state."""
        if not (host := _best_host(state)):
            problem = "This computer is on no private network. Join the phones' Wi-Fi, or send the kit as a file."
            return {"is_open": False, "problem": problem}
        try:
            listener = _listener(host, state.port)
        except OSError as error:
            return {"is_open": False, "problem": f"The kit cannot be served at {host}: {error.strerror}."}
        listener.setblocking(False)
        application = Application([("/([0-9a-f]{24})", _KitHandler, {"server": self})], log_function=lambda _: None)
        patience = dict.fromkeys(("idle_connection_timeout", "body_timeout"), PATIENCE_SECONDS)
        self._http = HTTPServer(application, max_body_size=MAX_BYTES, **patience)
        self._http.add_socket(listener)
        port = listener.getsockname()[1]
        has_moved = state.port and (state.host, state.port) != (host, port)
        notice = "The kit's address has changed, so phones that had it open must scan the new code."
        return {"is_open": True, "host": host, "port": port, "problem": notice if has_moved else ""}

    async def _close_port(self) -> None:
        if http := self._http:
            self._http = None
            http.stop()
            await http.close_all_connections()


def _best_host(state: Served) -> str:
    """Of the computer's addresses: the designer's choice, or the one that phones know, or else the first."""
    addresses = private_addresses()
    known = state.host if state.is_open else ""
    return next((host for host in (state.chosen_host, known, *addresses) if host in addresses), "")


def _listener(host: str, port: int) -> socket.socket:
    """A socket at this port or, if it is 0 or taken, at any free one."""
    with suppress(OSError):
        return socket.create_server((host, port))
    return socket.create_server((host, 0))


class _KitHandler(RequestHandler):
    """GET gives a kit's page, and POST takes the code of one of its results."""

    SUPPORTED_METHODS = tuple(PER_MINUTE)

    def initialize(self, server: KitServer) -> None:
        self.server = server

    def prepare(self) -> None:
        """Refuse a path that is no kit's, and requests that come too fast."""
        if not (kit := Served.read(self.server.store).kits.get(self.path_args[0])):
            raise HTTPError(404)
        self.stamp, recent = kit.stamp, self.server.recent[str(self.request.method)]
        if len(recent) == recent.maxlen and monotonic() - recent[0] < 60:
            raise HTTPError(429)
        recent.append(monotonic())

    def get(self, path: str) -> None:
        self.write((self.server.store.folder / f"kit-{path}.html").read_bytes())

    def post(self, _path: str) -> None:
        """Keep the one result in the body, if it is of this kit."""
        results, _ = read_results(self.request.body.decode("ascii", "replace"))
        if len(results) != 1 or results[0].model_dump(include=set(self.stamp)) != self.stamp:
            raise HTTPError(400)
        if self.server.results_taken == MAX_RESULTS:
            raise HTTPError(429)
        keep_results(results)
        self.server.results_taken += 1
