"""The workbook's server for kits on the local network. It gives out their pages, and takes in only results.

One process runs it for the whole working copy: the launcher or, without one, whichever first offers a kit.
Any process may offer or withdraw a kit, by way of the store: see `session.served`.
"""

import asyncio
import errno
import hmac
import json
import os
import secrets
import socket
from collections import deque
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from time import monotonic, sleep, time
from typing import TYPE_CHECKING

from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError, RequestHandler

from designlab.errors import InputError
from designlab.files.places import write_atomically
from designlab.playtests.codes import read_results
from designlab.playtests.inbox import keep_results
from designlab.session.served import Process, Served, ServedKit, stop_serving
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
    if not (addresses := private_addresses()):
        raise InputError("This computer is on no private network. Join the phones' Wi-Fi, or send the kit as a file.")
    with store.locked():
        start_server(store)
        state = Served.read(store)
        secret = state.secret or secrets.token_hex(32)
        path = hmac.digest(secret.encode(), json.dumps(kit.stamp, sort_keys=True).encode(), "sha256").hex()[:24]
        stays = state.host in addresses and (state.host_is_chosen or state.kits)
        host = state.host if stays else next(iter(addresses))
        write_atomically(_page_file(store, path), kit.html(served=True).encode())
        changes = [f"{rule}: {now}" for rule, _, now in kit.rules.differences(type(kit.rules)())]
        kits = state.kits | {path: ServedKit(title=kit.rules.title, stamp=kit.stamp, changes=changes)}
        Served.update(store, kits=kits, secret=secret, host=host, asked=time(), problem="")
    deadline = monotonic() + PATIENCE_SECONDS
    while not (state := Served.read(store)).listening.startswith(f"{host}:"):
        if state.problem or monotonic() > deadline:
            stop_serving(store, path)
            raise InputError(state.problem or "The kit server did not answer. Restart designlab, and try again.")
        sleep(0.02)
    return f"http://{state.listening}/{path}"


def choose_host(store: Documents, host: str) -> None:
    """Serve at this one of the computer's addresses, now and whenever it has it."""
    if host not in private_addresses():
        raise InputError(f"This computer no longer has the address {host}.")
    Served.update(store, host=host, host_is_chosen=True)


def start_server(store: Documents) -> None:
    """Run the server in this process for as long as any kit is offered, unless that is another process's job."""
    with store.locked():
        if not (os.environ.get(UNDER_LAUNCHER) or Served.read(store).has_server):
            KitServer(store, waits_for_kits=False)


def _page_file(store: Documents, path: str) -> Path:
    return store.folder / f"kit-{path}.html"


class KitServer:
    """A thread that serves whatever kits the store lists, until `close` or the end of the process.

    With `waits_for_kits` it stays while there are none, with no port open, and takes over if another server ends.
    """

    def __init__(self, store: Documents, *, waits_for_kits: bool) -> None:
        self.store, self.taken = store, 0
        self.recent = {method: deque[float](maxlen=most) for method, most in PER_MINUTE.items()}
        self._waits, self._is_in_charge, self._stopping = waits_for_kits, False, Event()
        self._http: HTTPServer | None = None
        self._host, self._process = "", Process.current()
        with suppress(InputError):
            self._take_charge()
        self._thread = Thread(target=self._run, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Close the port. The kits stay listed, for the next server."""
        self._stopping.set()
        self._thread.join()

    def _take_charge(self) -> bool:
        """Become the workbook's server, unless it has one. Returns whether it did."""
        with self.store.locked():
            state = Served.read(self.store)
            self._is_in_charge = not state.has_server
            if self._is_in_charge:
                kits = state.kits if time() - state.asked < RESUME_HOURS * 3600 else {}
                Served.update(self.store, server=self._process, kits=kits, listening="", problem="")
        return self._is_in_charge

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            runner.run(self._follow_the_store())

    async def _follow_the_store(self) -> None:
        while True:
            is_last_round = self._stopping.is_set()
            with suppress(InputError):  # while the store cannot be reached, carry on as before
                state = Served.read(self.store)
                if self._is_in_charge and state.server == self._process:
                    await self._listen_at(state.host if state.kits and not is_last_round else "", state)
                    is_last_round |= self._resign(even_with_kits=is_last_round)
                else:
                    await self._stop_listening()
                    is_last_round = is_last_round or not (self._take_charge() or self._waits)
            if is_last_round:
                return await self._stop_listening()
            await asyncio.sleep(_POLL_SECONDS)

    def _resign(self, *, even_with_kits: bool) -> bool:
        """Stop being the workbook's server, if there is no reason to stay. Returns whether it did."""
        with self.store.locked():
            if resigns := even_with_kits or not (self._waits or self._http or Served.read(self.store).kits):
                Served.update(self.store, server=None)
        return resigns

    async def _listen_at(self, host: str, state: Served) -> None:
        """Move to this host or, with none, close the port and delete the pages. Says in the store how that went."""
        if host == self._host and (host or not state.listening):
            return
        await self._stop_listening()
        news: dict[str, object] = {"listening": "", "problem": ""}
        if host:
            try:
                listener = _listener(host, state.port)
            except OSError as error:
                news["problem"] = f"The kit cannot be served at {host}: {error.strerror}. Choose another network."
            else:
                routes = [("/([0-9a-f]{24})", _KitHandler, {"server": self})]
                patience = dict.fromkeys(("idle_connection_timeout", "body_timeout"), PATIENCE_SECONDS)
                application = Application(routes, log_function=lambda _: None)
                self._http, self._host = HTTPServer(application, max_body_size=MAX_BYTES, **patience), host
                self._http.add_socket(listener)
                news |= {"port": (port := listener.getsockname()[1]), "listening": f"{host}:{port}"}
                if state.port not in (0, port):
                    news["problem"] = "Another program took the kit's port, so phones must scan the new code."
        elif not state.kits:
            for page in self.store.folder.glob(_page_file(self.store, "*").name):
                page.unlink(missing_ok=True)
        if news != state.model_dump(include=set(news)):
            Served.update(self.store, **news)

    async def _stop_listening(self) -> None:
        if self._http:
            self._http.stop()
            await self._http.close_all_connections()
        self._http, self._host = None, ""


def _listener(host: str, port: int) -> socket.socket:
    """A socket at this port or, if it is 0 or taken, at any free one."""
    try:
        listener = socket.create_server((host, port))
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        listener = socket.create_server((host, 0))
    listener.setblocking(False)
    return listener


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
        self.write(_page_file(self.server.store, path).read_bytes())

    def post(self, _path: str) -> None:
        """Keep the one result in the body, if it is of this kit."""
        results = read_results(self.request.body.decode("ascii", "replace"))[0]
        if len(results) != 1 or results[0].model_dump(include=set(self.stamp)) != self.stamp:
            raise HTTPError(400)
        if self.server.taken == MAX_RESULTS:
            raise HTTPError(429)
        keep_results(results)
        self.server.taken += 1
