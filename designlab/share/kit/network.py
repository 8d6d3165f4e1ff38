"""The addresses at which phones could reach this computer. They are read from its own tables; nothing is sent."""

import os
import socket
import subprocess
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from time import monotonic

import psutil

_LINUX_ROUTES = Path("/proc/net/route")


def private_addresses() -> dict[str, str]:
    """Each private IPv4 address with its adapter's name, best first: the default route's, then home networks'.

    $DESIGNLAB_KIT_HOST, if it is set, is the only one.
    """
    if chosen := os.environ.get("DESIGNLAB_KIT_HOST"):
        return {chosen: "DESIGNLAB_KIT_HOST"}
    states, routes = psutil.net_if_stats(), _default_routes()
    adapters = {
        ip_address(each.address): name
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if each.family == socket.AF_INET and name in states and states[name].isup
    }
    private = [ip for ip in adapters if ip.is_private and not (ip.is_loopback or ip.is_link_local)]

    def rank(ip: IPv4Address | IPv6Address) -> tuple[int, bool, int]:
        """By its best default route; then 192.168.x before 10.x, and last 172.x, which containers take."""
        naming_it = (place for place, fields in enumerate(routes) if fields & {adapters[ip], str(ip)})
        return next(naming_it, len(routes)), ip.packed[0] == 172, -int(ip)

    private.sort(key=rank)
    return {str(ip): adapters[ip] for ip in private}


def _default_routes() -> list[set[str]]:
    """The fields of each default route, best first. One is its adapter's name or, on Windows, its address."""
    rows = [line.split() for line in _routing_table(monotonic() // 10).splitlines()]
    windows = sorted((r for r in rows if r[:2] == ["0.0.0.0"] * 2 and r[-1].isdigit()), key=lambda r: int(r[-1]))
    linux_or_mac = [row for row in rows if row[:1] == ["default"] or row[1:2] == row[7:8] == ["00000000"]]
    return [set(row) for row in (*windows, *linux_or_mac)]


@lru_cache(maxsize=1)
def _routing_table(_period: float) -> str:
    """This computer's routes as its system lists them, read once in each period; empty if it will not."""
    with suppress(OSError, subprocess.SubprocessError):
        if _LINUX_ROUTES.exists():
            return _LINUX_ROUTES.read_text("ascii", "replace")
        return subprocess.run(["netstat", "-rn"], capture_output=True, errors="replace", timeout=5).stdout
    return ""
