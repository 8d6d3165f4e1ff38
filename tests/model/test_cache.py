import os
import sys
from contextlib import redirect_stdout
from dataclasses import replace
from io import StringIO
from itertools import count
from types import ModuleType

import pytest
from designlab.model.fingerprint import fingerprint

from designlab import model
from designlab.die_race import Rules, SprintAt
from designlab.die_race.box import BOX
from designlab.model import cache
from designlab.play.reports import game_length, question_for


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


def test_a_users_slow_question_is_kept_until_its_code_or_what_it_names_changes(folder):
    source = """
def helper(): return {value}
@question("Mine?", slow=True)
def mine(rules: Rules, n: int = 1) -> Answer:
    print("worked")
    return Answer("", {{"Value": helper() * SCALE * n}}, [], Chart("bars", "x", "y"))
"""

    def ask(value, scale, **settings):
        notebook = {"__name__": "__main__", "SCALE": scale, **{name: getattr(model, name) for name in model.__all__}}
        exec(source.format(value=value), notebook)
        with redirect_stdout(StringIO()) as printed:
            return notebook["mine"](**settings).metrics["Value"], bool(printed.getvalue())

    asked = [ask(2, 1), ask(2, 1), ask(3, 1), ask(3, 10), ask(3, 10, n=2), ask(2, 1)]
    assert asked == [(2, True), (2, False), (3, True), (30, True), (60, True), (2, False)]


@pytest.mark.parametrize(("edited", "matters"), [("words.py", True), ("odds/dice.py", True), ("views/theme.py", False)])
def test_an_upgrade_that_could_change_an_answer_changes_the_keys(tmp_path, monkeypatch, edited, matters):
    monkeypatch.setattr(cache, "__file__", str(tmp_path / "model" / "cache.py"))
    before = cache.code_version.__wrapped__()
    (tmp_path / edited).parent.mkdir(exist_ok=True)
    (tmp_path / edited).write_text("changed = True")
    assert (cache.code_version.__wrapped__() != before) == matters


def test_a_report_on_a_users_box_follows_its_bots(folder):
    def turns(fuel):
        box = replace(BOX, bots={"mine": SprintAt(fuel)})
        return question_for(box, game_length, "mine", "How long?", 30)(Rules.basic()).metrics["Average turns"]

    assert turns(1) > turns(6) and turns(1) > turns(6)
    assert len(list(folder.iterdir())) == 2


@pytest.mark.parametrize("edit", [("1", "2"), ("+", "-")])
def test_the_code_behind_a_users_object_is_part_of_its_key(monkeypatch, edit):
    source = """
class Base:
    def size(self): return 1
class Bot(Base):
    def __call__(self): return self._think()
    def _think(self): return +self.size()
bots = {"mine": Bot()}
"""

    def key(text):
        monkeypatch.setitem(sys.modules, "my_notebook", notebook := ModuleType("my_notebook"))
        exec(text, vars(notebook))
        return fingerprint(notebook.bots)

    assert key(source) == key(source) != key(source.replace(*edit))


def test_a_users_question_follows_its_rules_class_and_a_table_that_it_names(folder, monkeypatch):
    source = """
import pandas
from designlab.model import *
TABLE = pandas.DataFrame({{"n": [{cell}]}})
class Mine(Rules):
    size: int = 1
    @property
    def bonus(self): return {bonus}
@question("Mine?", slow=True)
def mine(rules: Mine) -> Answer:
    print("worked")
    return Answer("", {{"Value": rules.bonus * int(TABLE.n[0])}}, [], Chart("bars", "x", "y"))
"""

    def ask(bonus, cell):
        monkeypatch.setitem(sys.modules, "my_notebook", notebook := ModuleType("my_notebook"))
        exec(source.format(bonus=bonus, cell=cell), vars(notebook))
        with redirect_stdout(StringIO()) as printed:
            return notebook.mine().metrics["Value"], bool(printed.getvalue())

    assert [ask(2, 1), ask(2, 1), ask(3, 1), ask(3, 5)] == [(2, True), (2, False), (3, True), (15, True)]
