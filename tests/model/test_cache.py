import functools
import os
from itertools import count

import pytest

from designlab import model
from designlab.die_race import Rules, SprintAt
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


def test_a_users_slow_question_follows_an_edit_of_its_helper(folder):
    notebook = {"__name__": "__main__", **{name: getattr(model, name) for name in model.__all__}}
    source = """
@question("Mine?", slow=True)
def mine(rules: Rules) -> Answer:
    return Answer("", {"Value": helper()}, [], Chart("bars", "x", "y"))
"""
    exec(source, notebook)
    for value in (2, 3):
        exec(f"def helper(): return {value}", notebook)
        assert notebook["mine"]().metrics["Value"] == value
    assert not list(folder.iterdir())


class MyRules(Rules):
    pass


@functools.cache
def my_bot(view, actions, rng):
    return actions[0]


@pytest.mark.parametrize("own", [MyRules(), my_bot, functools.partial(my_bot, None), lambda: 1, {"bots": [my_bot]}])
def test_nothing_is_kept_under_a_key_with_a_users_code(own):
    assert cache.entry_name(("games", SprintAt(2))) and cache.entry_name(("games", own)) is None


def test_equal_keys_have_one_name_however_they_were_made():
    one, other = Rules(fuel=40, players=3), Rules().with_changes(players=3)
    assert cache.entry_name((one, one)) == cache.entry_name((one, other)) != cache.entry_name((one, Rules()))


@pytest.mark.parametrize(("edited", "matters"), [("words.py", True), ("odds/dice.py", True), ("views/theme.py", False)])
def test_an_upgrade_that_could_change_an_answer_changes_the_keys(tmp_path, monkeypatch, edited, matters):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "model" / "cache.py"))
    before = cache.code_version.__wrapped__()
    (tmp_path / edited).parent.mkdir(exist_ok=True)
    (tmp_path / edited).write_text("changed = True")
    assert (cache.code_version.__wrapped__() != before) == matters
