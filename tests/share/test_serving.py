"""On loopback only."""

import socket
from http.client import HTTPConnection
from types import SimpleNamespace
from urllib.parse import urlparse

import pytest

from designlab import InputError
from designlab.share.kit import serving
from designlab.share.kit.results import kept_results
from tests.share.sent import SHORT, result


@pytest.fixture
def server(small_kit):
    running = serving.KitServer(small_kit)
    yield running
    running.stop()


def ask(server, method="GET", body=None, path=None, **headers):
    address = urlparse(server.url)
    connection = HTTPConnection(address.netloc, timeout=20)
    connection.request(method, path or address.path, body, headers)
    reply = connection.getresponse()
    answer = reply.status, reply.read().decode()
    connection.close()
    return answer


def test_it_gives_out_the_kit_and_nothing_else(server, small_kit):
    secret = urlparse(server.url).path
    assert ask(server) == (200, small_kit.html(served=True))
    assert len(secret) > 24
    assert [ask(server, path=path)[0] for path in ("/", secret[:-1], f"{secret}/x")] == [404] * 3
    assert ask(server, "PUT", "x")[0] == 405


def test_it_takes_only_one_result_of_this_kit_at_a_time(server):
    refused = ["hello", result(1, SHORT.with_changes(fuel=9)).code, result(2).code + result(3).code]
    assert [ask(server, "POST", body)[0] for body in refused] == [400] * 3
    assert ask(server, "POST", **{"Content-Length": str(serving.MAX_BYTES + 1)})[0] == 400
    assert [ask(server, "POST", result(4).code)[0] for _ in range(2)] == [200] * 2
    assert kept_results() == [result(4)]


def test_its_limits_of_rate_and_number_hold(server, monkeypatch):
    most = serving.PER_MINUTE["POST"]
    assert [ask(server, "POST", result(n).code)[0] for n in range(most + 1)] == [200] * most + [429]
    later = serving.monotonic() + 61
    monkeypatch.setattr(serving, "monotonic", lambda: later)
    monkeypatch.setattr(serving, "MAX_RESULTS", most + 1)
    assert [ask(server, "POST", result(name).code)[0] for name in "ab"] == [200, 429]


def test_each_serving_has_its_own_address(server, small_kit):
    other = serving.KitServer(small_kit)
    other.stop()
    assert urlparse(other.url).path != urlparse(server.url).path


def test_the_address_comes_from_the_machines_own_list(monkeypatch):
    def with_addresses(*addresses):
        cards = {each: [SimpleNamespace(family=socket.AF_INET, address=each)] for each in addresses}
        monkeypatch.setattr(serving.psutil, "net_if_addrs", lambda: cards)
        monkeypatch.setattr(serving.psutil, "net_if_stats", lambda: dict.fromkeys(cards, SimpleNamespace(isup=True)))
        return serving.lan_address()

    monkeypatch.delenv("DESIGNLAB_KIT_HOST")
    assert with_addresses("127.0.0.1", "172.17.0.1", "10.0.0.5") == "10.0.0.5"
    assert with_addresses("10.8.0.2", "192.168.1.7") == "192.168.1.7"
    with pytest.raises(InputError, match="no private network"):
        with_addresses("127.0.0.1")
