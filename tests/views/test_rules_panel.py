from datetime import datetime
from queue import Queue
from unittest.mock import Mock

import pytest

from designlab import die_race
from designlab.views import exhibit
from designlab.views.session import session
from designlab.workbook import current_rules, panel, rules_panel


@pytest.fixture
def editor():
    shown = rules_panel("die_race")
    shown.widget  # noqa: B018 - it is built on first use
    return shown


def upload(editor, name, text):
    editor.upload.value = [
        {"name": name, "type": "", "size": 0, "content": text.encode(), "last_modified": datetime.now()}
    ]


def test_counts_are_edited_and_a_bad_one_changes_nothing(editor):
    editor.cells[0, "count"].value = 3
    editor.cells[1, "count"].value = -1
    assert [card.count for card in current_rules("die_race").supplies[:2]] == [3, 1]
    assert "from 0 to 5,000" in editor.surface.status["problem"]


def test_a_saved_version_outlives_a_restart_and_is_not_overwritten_silently(editor, home):
    path = home / "data/die_race/Short race.toml"
    editor.controls.inputs["fuel"][0].value = 20
    editor.name.value = "Short race"
    editor.save.click()
    path.write_text(path.read_text(encoding="utf-8") + "# my note\n", encoding="utf-8")
    editor.controls.inputs["fuel"][0].value = 22
    editor.save.click()
    assert "exists already" in editor.surface.status["problem"]
    assert die_race.Rules.load(path).fuel == 20
    editor.save.click()
    assert "# my note" in path.read_text(encoding="utf-8")

    session.__init__()
    later = panel("game-draws")
    later.widget  # noqa: B018
    later.view.presets.value = "Short race"
    assert current_rules("die_race").fuel == 22


def test_a_pause_renews_the_notebooks_still_copy_and_saves_no_version(editor, home, monkeypatch):
    monkeypatch.setattr(exhibit, "SETTLING_SECONDS", 0)
    copies = Queue()
    editor._saved, editor.name.value = Mock(update=lambda copy, raw: copies.put(copy)), "Half typed"
    editor.controls.inputs["fuel"][0].value = 20
    assert "Fuel cards: <b>20</b>" in copies.get(timeout=60)["text/html"]
    assert not list(home.rglob("Half typed*"))


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden"])
def test_a_name_cannot_leave_the_folder(editor, home, name):
    before = set(home.rglob("*"))
    editor.name.value = name
    editor.save.click()
    assert "needs a name" in editor.surface.status["problem"]
    assert set(home.rglob("*")) == before


def test_an_uploaded_sheet_is_read_aloud_and_a_bad_one_changes_nothing(editor):
    upload(editor, "mine.csv", "Title;Qty\nfuel;30\nBOMB;5\nnitrous oxide;2\n")
    assert "That gives 37 cards" in editor.surface.html
    upload(editor, "bad.csv", "name,count\nFuel,2.5\n")
    assert "bad.csv, row 2" in editor.surface.status["problem"]
    assert current_rules("die_race").cards == 37


def test_downloaded_rules_upload_again(editor, monkeypatch):
    files = {}
    monkeypatch.setattr(editor.surface, "download", files.__setitem__)
    editor.cells[2, "count"].value = 4
    edited = current_rules("die_race")
    editor._download()
    editor.load.value = "Version 1.1"
    assert current_rules("die_race") == die_race.Rules()
    upload(editor, "again.toml", files["die_race.toml"].decode())
    assert current_rules("die_race") == edited
