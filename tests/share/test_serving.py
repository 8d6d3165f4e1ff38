"""On loopback only."""

import socket
import sys
import time
from contextlib import closing
from http.client import HTTPConnection
from subprocess import PIPE, Popen
from types import SimpleNamespace
from urllib.parse import urlparse

import pytest

from designlab import InputError
from designlab.session.served import Served, has_server, served_links, stop_serving
from designlab.session.store import Documents
from designlab.share.kit import network, serving
from tests.share.sent import SHORT, is_open, kept_results, result, until


@pytest.fixture
def store(monkeypatch):
    monkeypatch.setattr(serving, "_POLL_SECONDS", 0.02)
    yield (documents := Documents())
    stop_serving(documents)
    until(lambda: not has_server(documents))


@pytest.fixture
def link(store, small_kit):
    return serving.serve(store, small_kit)


def ask(link, method="GET", body=None, path=None, **headers):
    address = urlparse(link)
    with closing(HTTPConnection(address.netloc, timeout=20)) as connection:
        connection.request(method, path or address.path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


def launcher(store):
    return closing(serving.KitServer(store, waits_for_kits=True))


def test_it_gives_out_the_kit_and_nothing_else(link, small_kit):
    secret = urlparse(link).path
    assert ask(link) == (200, small_kit.html(served=True))
    assert len(secret) > 24
    assert [ask(link, path=path)[0] for path in ("/", secret[:-1], f"{secret}/x", "/" + "0" * 24)] == [404] * 4
    assert ask(link, "PUT", "x")[0] == 405


def test_it_takes_only_one_result_of_this_kit_at_a_time(link):
    refused = ["hello", result(1, SHORT.with_changes(fuel=9)).code, result(2).code + result(3).code]
    assert [ask(link, "POST", body)[0] for body in refused] == [400] * 3
    assert ask(link, "POST", **{"Content-Length": str(serving.MAX_BYTES + 1)})[0] == 400
    assert [ask(link, "POST", result(4).code)[0] for _ in range(2)] == [200] * 2
    assert kept_results() == [result(4)]


def test_its_limits_of_rate_and_number_hold(link, monkeypatch):
    most = serving.PER_MINUTE["POST"]
    assert [ask(link, "POST", result(n).code)[0] for n in range(most + 1)] == [200] * most + [429]
    later = serving.monotonic() + 61
    monkeypatch.setattr(serving, "monotonic", lambda: later)
    monkeypatch.setattr(serving, "MAX_RESULTS", most + 1)
    assert [ask(link, "POST", result(name).code)[0] for name in "ab"] == [200, 429]


def test_a_kit_keeps_its_address_after_a_stop_and_another_workbook_has_its_own(store, link, small_kit):
    stop_serving(store)
    until(lambda: not is_open(link))
    assert serving.serve(store, small_kit) == link
    other = Documents.scratch()
    with launcher(other):
        assert urlparse(serving.serve(other, small_kit)).path != urlparse(link).path


def test_a_restart_serves_the_kit_again_but_not_days_later(store, small_kit):
    with launcher(store):
        assert not Served.read(store).is_open
        link = serving.serve(store, small_kit)
    assert not is_open(link) and not served_links(store)
    with launcher(store):
        until(lambda: link in served_links(store))
        assert ask(link)[0] == 200
    Served.update(store, asked=time.time() - 3600 * (serving.RESUME_HOURS + 1))
    with launcher(store):
        assert not Served.read(store).kits


def test_a_server_is_alive_whatever_the_clock_says_and_dead_once_it_is_killed(store):
    program = "from designlab.share.kit.serving import *; KitServer(Documents(), waits_for_kits=True); print(); input()"
    with Popen([sys.executable, "-uc", program], stdin=PIPE, stdout=PIPE) as process:
        process.stdout.readline()
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr("psutil.Process.create_time", lambda _: 0.0)
            patch.setattr(time, "time", lambda: 0.0)
            assert has_server(store)
        process.kill()
    assert not has_server(store)


def test_the_state_that_an_earlier_release_stored_keeps_its_addresses(store, link, small_kit):
    stop_serving(store)
    until(lambda: not has_server(store))
    Served.update(store, server=[1, 2.5], listening="127.0.0.1:9", host_is_chosen=True)
    assert serving.serve(store, small_kit) == link


def test_a_port_that_another_program_took_is_replaced_and_that_is_said(store, small_kit):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        Served.update(store, port=taken.getsockname()[1])
        assert ask(serving.serve(store, small_kit))[0] == 200
    assert "scan the new code" in Served.read(store).problem


def test_an_address_that_cannot_be_bound_is_refused_with_the_cause(store, small_kit, monkeypatch):
    def refuse(address):
        raise OSError(99, "Cannot assign requested address")

    monkeypatch.setattr(serving.socket, "create_server", refuse)
    with pytest.raises(InputError, match=r"cannot be served at 127\.0\.0\.1: Cannot assign"):
        serving.serve(store, small_kit)
    assert not Served.read(store).kits


def test_the_designers_choice_of_network_is_kept_while_the_computer_has_it(store, small_kit, monkeypatch):
    """Both are names for the loopback adapter."""
    monkeypatch.setattr(serving, "private_addresses", lambda: {"127.0.0.1": "first", "localhost": "second"})
    assert urlparse(serving.serve(store, small_kit)).hostname == "127.0.0.1"
    Served.update(store, chosen_host="localhost")
    stop_serving(store)
    until(lambda: not has_server(store))
    assert urlparse(serving.serve(store, small_kit)).hostname == "localhost"
    monkeypatch.setattr(serving, "private_addresses", dict)
    until(lambda: not served_links(store))
    with pytest.raises(InputError, match="no private network"):
        serving.serve(store, small_kit)


ROUTES = {
    "Linux": "Iface Destination Gateway Flags RefCnt Use Metric Mask\n"
    "vboxnet0 0038A8C0 00000000 0001 0 0 0 00FFFFFF\nen0 00000000 0100000A 0003 0 0 600 00000000",
    "macOS": "Destination Gateway Flags Netif\ndefault 10.0.0.1 UGScg en0\ndefault link#9 UCSIg vboxnet0",
    "Windows": "0.0.0.0 0.0.0.0 192.168.56.2 192.168.56.1 281\n  0.0.0.0  0.0.0.0  10.0.0.1  10.0.0.5  35",
    "unknown": "",
}


@pytest.mark.parametrize("system", ROUTES)
def test_the_adapter_with_the_default_route_comes_first(system, monkeypatch):
    adapters = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "vboxnet0": "192.168.56.1", "en0": "10.0.0.5"}
    cards = {name: [SimpleNamespace(family=socket.AF_INET, address=each)] for name, each in adapters.items()}
    monkeypatch.delenv("DESIGNLAB_KIT_HOST")
    monkeypatch.setattr(network.psutil, "net_if_addrs", lambda: cards)
    monkeypatch.setattr(network.psutil, "net_if_stats", lambda: dict.fromkeys(cards, SimpleNamespace(isup=True)))
    monkeypatch.setattr(network, "_routing_table", lambda _: ROUTES[system])
    best = ["vboxnet0", "en0"] if system == "unknown" else ["en0", "vboxnet0"]
    assert list(network.private_addresses().values()) == [*best, "docker0"]
