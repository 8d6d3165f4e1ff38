from queue import Queue
from unittest.mock import Mock

import pytest

from designlab import die_race
from designlab.views.widgets import exhibit
from designlab.workbook import current_rules, panel, rules_panel
from tests.views.driving import opened, summary, upload, workbook


@pytest.fixture
def editor():
    return opened(rules_panel("die_race")).editor


def test_a_card_is_added_changed_copied_and_removed(editor):
    editor.rows.act("rows", "supplies add", "A blank card")
    for column, entry in {"name": "<b>Spy", "effect": "peek", "amount": "3", "count": "2"}.items():
        editor.rows.act("rows", f"supplies set 10 {column}", entry)
    assert "looks at the top 3 cards" in editor.rows.html
    assert "<b>Spy" not in editor.rows.html
    editor.rows.act("rows", "supplies copy 10")
    editor.rows.act("rows", "supplies remove 10")
    assert current_rules("die_race").supplies[10:] == (
        die_race.Card(name="<b>Spy 2", effect="peek", amount=3, count=2),
    )


def test_a_refused_house_rule_stays_on_show_until_it_is_mended(editor, monkeypatch):
    monkeypatch.setattr(editor.surface, "download", download := Mock())
    editor.rows.act("rows", "house_rules add", "The bomb's drawer goes back")
    editor.rows.act("rows", "house_rules set 0 only_if", "leed > 0")
    editor.controls.inputs["fuel"][0].value = 20
    editor.files.act("download")
    assert 'value="leed &gt; 0"' in editor.rows.html
    assert "Mend or undo" in editor.surface.status["problem"]
    assert not download.called
    editor.rows.act("rows", "house_rules set 0 only_if", "lead > 0")
    assert "its drawer goes back 5 spaces, if lead &gt; 0" in editor.rows.html
    assert (current_rules("die_race").fuel, current_rules("die_race").house_rules[0].only_if) == (20, "lead > 0")


@pytest.mark.parametrize(("game", "rule", "column"), [("doomsday", "deck", "count"), ("production", "chart", "tan")])
def test_the_same_editor_serves_the_other_games(game, rule, column):
    opened(rules_panel(game)).editor.rows.act("rows", f"{rule} set 0 {column}", "3")
    assert getattr(getattr(current_rules(game), rule)[0], column) == 3


def test_a_pause_renews_the_notebooks_still_copy(monkeypatch):
    monkeypatch.setattr(exhibit, "SETTLING_SECONDS", 0)
    shown, copies = opened(rules_panel("die_race")), Queue()
    shown.editor.controls.inputs["fuel"][0].value = 20
    shown._saved = Mock(update=lambda copy, raw: copies.put(copy))
    assert "Fuel cards: <b>20</b>" in copies.get(timeout=60)["text/html"]


def test_an_uploaded_sheet_is_read_aloud_and_a_bad_one_changes_nothing(editor):
    upload(editor.upload, "mine.csv", "Title;Qty\nfuel;30\nBOMB;5\nnitrous oxide;2\n")
    assert "37 cards" in editor.surface.html
    upload(editor.upload, "bad.csv", "name,count\nFuel,2.5\n")
    assert "bad.csv, row 2" in editor.surface.status["problem"]
    assert current_rules("die_race").cards == 37


def test_the_sheet_of_a_workbook_is_picked(editor):
    sheets = {name: [["Name", "Count"], ["Fuel", fuel], ["Bomb", 4]] for name, fuel in (("Old", 20), ("New", 30))}
    upload(editor.upload, "decks.xlsx", workbook(sheets))
    editor.surface.act("pick", editor.surface.status["picks"]["Sheet: New"])
    assert current_rules("die_race").cards == 34


def test_downloaded_rules_upload_again(editor, monkeypatch):
    files = {}
    monkeypatch.setattr(editor.surface, "download", files.__setitem__)
    editor.rows.act("rows", "supplies set 2 count", "4")
    edited = current_rules("die_race")
    editor.files.act("download")
    editor.bench.reset()
    assert current_rules("die_race") == die_race.Rules() != edited
    upload(editor.upload, "again.toml", files["die_race.toml"])
    assert current_rules("die_race") == edited


@pytest.mark.parametrize("mend", ["in the file", "by upload"])
def test_a_misspelt_effect_keeps_the_panels_and_the_means_to_mend_it(home, mend):
    deck = home / "data/die_race/deck.csv"
    good = deck.read_text(encoding="utf-8")
    deck.write_text(good.replace(",nitrous,", ",nitruos,"), encoding="utf-8")
    view, editor = opened(panel("game-draws")), opened(rules_panel("die_race")).editor
    assert all(part in summary(view) for part in ("deck.csv, row", "nitruos", "the standard game stands in"))
    if mend == "by upload":
        upload(editor.upload, "deck.csv", good.replace(",40,", ",50,"))
    else:
        deck.write_text(good.replace(",40,", ",50,"), encoding="utf-8")
    assert current_rules("die_race").fuel == 50
    assert "nitruos" not in summary(view)


def test_what_was_assumed_in_reading_the_deck_is_said_with_each_answer(home):
    (home / "data/die_race/deck.csv").write_text("Name,Count\nFuel,30\nBomb,4\nDynamite,\n")
    assert "In deck.csv" in summary(opened(panel("game-draws")))
