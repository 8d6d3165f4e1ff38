from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from designlab.model import cache, progress
from designlab.model.cache import Store


@pytest.fixture(autouse=True)
def empty_disk(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path))


def cancel(*_):
    raise progress.Cancelled


def test_memory_keeps_the_latest_used():
    kept = Store("test", keep=2, on_disk=False)
    for key in "abac":
        kept.get((key,), lambda: "first")
    assert [kept.get((key,), lambda: "again") for key in "acb"] == ["first", "first", "again"]


def test_the_disk_serves_until_it_is_damaged_or_the_code_changes(tmp_path, monkeypatch):
    def ask(result):
        return Store("test", keep=1).get(("key",), lambda: result)

    assert (ask(1), ask(2)) == (1, 1)
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(entry.read_bytes()[:-3])
    assert (ask(3), ask(4)) == (3, 3)
    monkeypatch.setattr(cache, "code_version", lambda: "other code")
    assert ask(5) == 5


@pytest.mark.parametrize(("finish", "expected"), [(lambda: "theirs", "theirs"), (cancel, "mine")])
def test_a_waiter_shares_the_solve_or_takes_it_over_and_can_be_cancelled(finish, expected):
    shared, started, waiting = Store("test", keep=2), Event(), Event()

    def slow():
        started.set()
        assert waiting.wait(30)
        return finish()

    with ThreadPoolExecutor(1) as pool:
        pool.submit(shared.get, ("key",), slow)
        assert started.wait(30)
        assert shared.get(("other",), lambda: "not held up") == "not held up"
        with progress.watching(cancel), pytest.raises(progress.Cancelled):
            shared.get(("key",), lambda: "mine")
        with progress.watching(lambda *_: waiting.set()):
            assert shared.get(("key",), lambda: "mine") == expected
