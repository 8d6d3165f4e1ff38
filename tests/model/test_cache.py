import os
from itertools import count

import pytest

from designlab.model import cache


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path))
    return tmp_path


def test_a_result_is_computed_once_for_each_key(folder):
    calls = count()
    assert [cache.remembered((key,), lambda: next(calls)) for key in "abab"] == [0, 1, 0, 1]


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-3], lambda b: b[:50] + bytes([b[50] ^ 1]) + b[51:]])
def test_a_damaged_entry_is_computed_again(folder, damage):
    cache.remembered(("a",), lambda: os.urandom(500))
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.remembered(("a",), lambda: "fresh") == "fresh"


def test_the_least_recently_used_go_first(folder, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 2_500)
    kept = cache.remembered(("a",), lambda: os.urandom(1000))
    cache.remembered(("b",), lambda: os.urandom(1000))
    for entry in folder.iterdir():
        os.utime(entry, (0, 0))
    cache.remembered(("a",), bytes)
    cache.remembered(("c",), lambda: os.urandom(1000))
    assert [cache.remembered((key,), bytes) for key in "ab"] == [kept, b""]


def test_a_cache_that_cannot_be_written_costs_only_time(folder, monkeypatch):
    (folder / "file").touch()
    monkeypatch.setenv("DESIGNLAB_CACHE", str(folder / "file"))
    assert cache.remembered(("a",), lambda: 7) == 7
