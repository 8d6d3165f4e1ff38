"""A kit on the local network. It has a server of its own, which gives out one page and takes in only results."""

import asyncio
import os
import secrets
import socket
from collections import deque
from collections.abc import Callable
from ipaddress import ip_address
from threading import Thread
from time import monotonic

import psutil
import segno
from tornado.httpserver import HTTPServer
from tornado.web import Application, HTTPError, RequestHandler

from designlab.errors import InputError
from designlab.share.kit.page import PlaytestKit
from designlab.share.kit.results import keep_results, read_results

MAX_BYTES, MAX_RESULTS, PATIENCE_SECONDS = 64_000, 1_000, 20
PER_MINUTE = {"GET": 120, "POST": 30}


def lan_address() -> str:
    """$DESIGNLAB_KIT_HOST, or this machine's own private address. Home routers mostly give out the highest."""
    if chosen := os.environ.get("DESIGNLAB_KIT_HOST"):
        return chosen
    working = [name for name, state in psutil.net_if_stats().items() if state.isup]
    addresses = (each for name in working for each in psutil.net_if_addrs().get(name, ()))
    found = [ip_address(each.address) for each in addresses if each.family == socket.AF_INET]
    if not (private := [ip for ip in found if ip.is_private and not (ip.is_loopback or ip.is_link_local)]):
        raise InputError("This computer is on no private network. Join the phones' Wi-Fi, or send the kit as a file.")
    return str(max(private, key=lambda ip: (ip.packed[0] != 172, int(ip))))  # containers take 172.x


class KitServer:
    """Serves until `stop`. Each result goes to the workbook's inbox, and then `received` is called."""

    def __init__(self, kit: PlaytestKit, received: Callable[[], None] = lambda: None) -> None:
        self.page, self.stamp, self.received, self.taken = kit.html(served=True), kit.stamp, received, 0
        self.recent = {method: deque[float](maxlen=most) for method, most in PER_MINUTE.items()}
        host, self._path = lan_address(), f"/{secrets.token_hex(12)}"
        try:
            self._socket = socket.create_server((host, 0))
        except OSError as error:
            raise InputError(f"The kit cannot be served at {host}: {error.strerror}.") from None
        self._socket.setblocking(False)
        self.url = f"http://{host}:{self._socket.getsockname()[1]}{self._path}"
        self.qr = segno.make_qr(self.url, error="m")
        self._loop, self._stopping = asyncio.SelectorEventLoop(), asyncio.Event()
        self._thread = Thread(target=self._loop.run_until_complete, args=[self._serve()], daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()
        self._loop.close()

    async def _serve(self) -> None:
        routes = [(self._path, _KitHandler, {"server": self})]
        patience = dict.fromkeys(("idle_connection_timeout", "body_timeout"), PATIENCE_SECONDS)
        server = HTTPServer(Application(routes, log_function=lambda _: None), max_body_size=MAX_BYTES, **patience)
        server.add_socket(self._socket)
        await self._stopping.wait()
        server.stop()
        await server.close_all_connections()


class _KitHandler(RequestHandler):
    SUPPORTED_METHODS = tuple(PER_MINUTE)

    def initialize(self, server: KitServer) -> None:
        self.server = server

    def prepare(self) -> None:
        recent = self.server.recent[str(self.request.method)]
        if len(recent) == recent.maxlen and monotonic() - recent[0] < 60:
            raise HTTPError(429)
        recent.append(monotonic())

    def get(self) -> None:
        self.write(self.server.page)

    def post(self) -> None:
        server, results = self.server, read_results(self.request.body.decode("ascii", "replace")).results
        if len(results) != 1 or results[0].model_dump(include=set(server.stamp)) != server.stamp:
            raise HTTPError(400)
        if server.taken == MAX_RESULTS:
            raise HTTPError(429)
        keep_results(results)
        server.taken += 1
        server.received()
