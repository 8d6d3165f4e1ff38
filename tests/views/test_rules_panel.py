from queue import Queue
from unittest.mock import Mock

import pytest

from designlab import die_race
from designlab.views.widgets import cell_output
from designlab.workbook import current_rules, panel, rules_panel
from tests.views.driving import opened, summary, upload, workbook


@pytest.fixture
def editor():
    return opened(rules_panel("die_race"))


def test_a_card_is_added_changed_copied_and_removed(editor):
    editor.act("rows", "supplies add", "A blank card")
    for column, entry in {"name": "<b>Spy", "effect": "peek", "amount": "3", "count": "2"}.items():
        editor.act("rows", f"supplies set 10 {column}", entry)
    assert "looks at the top 3 cards" in editor.html
    assert "<b>Spy" not in editor.html
    editor.act("rows", "supplies copy 10")
    editor.act("rows", "supplies remove 10")
    assert current_rules("die_race").supplies[10:] == (
        die_race.Card(name="<b>Spy 2", effect="peek", amount=3, count=2),
    )


def test_a_refused_house_rule_stays_on_show_until_it_is_mended(editor, monkeypatch):
    monkeypatch.setattr(editor, "download", download := Mock())
    editor.act("rows", "house_rules add", "The bomb's drawer goes back")
    editor.act("rows", "house_rules set 0 only_if", "leed > 0")
    editor.act("set", "fuel", 20)
    editor.act("download")
    assert 'value="leed &gt; 0"' in editor.html
    assert "Mend or undo" in editor.status["problem"]
    assert not download.called
    editor.act("rows", "house_rules set 0 only_if", "lead > 0")
    assert "its drawer goes back 5 spaces, if" in editor.html and "lead &gt; 0.</" in editor.html
    assert (current_rules("die_race").fuel, current_rules("die_race").house_rules[0].only_if) == (20, "lead > 0")


@pytest.mark.parametrize(("game", "rule", "column"), [("doomsday", "deck", "count"), ("production", "chart", "tan")])
def test_the_same_editor_serves_the_other_games(game, rule, column):
    opened(rules_panel(game)).act("rows", f"{rule} set 0 {column}", "3")
    assert getattr(getattr(current_rules(game), rule)[0], column) == 3


def test_a_pause_renews_the_notebooks_still_copy(monkeypatch):
    monkeypatch.setattr(cell_output, "SETTLING_SECONDS", 0)
    shown, copies = opened(rules_panel("die_race")), Queue()
    shown.act("set", "fuel", 20)
    shown.renew_saved_copy()
    shown._saved = Mock(update=lambda copy, raw: copies.put(copy))
    assert "Fuel cards: <b>20</b>" in copies.get(timeout=60)["text/html"]


def test_an_uploaded_sheet_is_read_aloud_and_a_bad_one_changes_nothing(editor):
    upload(editor, "mine.csv", "Title;Qty\nfuel;30\nBOMB;5\nnitrous oxide;2\n")
    assert "37 cards" in editor.html
    upload(editor, "bad.csv", "name,count\nFuel,2.5\n")
    assert "bad.csv, row 2" in editor.status["problem"]
    assert current_rules("die_race").cards == 37


def test_the_sheet_of_a_workbook_is_picked(editor):
    sheets = {name: [["Name", "Count"], ["Fuel", fuel], ["Bomb", 4]] for name, fuel in (("Old", 20), ("New", 30))}
    upload(editor, "decks.xlsx", workbook(sheets))
    editor.act("pick", editor.status["picks"]["Sheet: New"])
    assert current_rules("die_race").cards == 34


def test_downloaded_rules_upload_again(editor, monkeypatch):
    files = {}
    monkeypatch.setattr(editor, "download", files.__setitem__)
    editor.act("rows", "supplies set 2 count", "4")
    edited = current_rules("die_race")
    editor.act("download")
    editor.working.replace(None, "Reset")
    assert current_rules("die_race") == die_race.Rules() != edited
    upload(editor, "again.toml", files["die_race.toml"])
    assert current_rules("die_race") == edited


@pytest.mark.parametrize("mend", ["in the file", "by upload"])
def test_a_misspelt_effect_keeps_the_panels_and_the_means_to_mend_it(home, mend):
    deck = home / "data/die_race/deck.csv"
    good = deck.read_text(encoding="utf-8")
    deck.write_text(good.replace(",nitrous,", ",nitruos,"), encoding="utf-8")
    view, editor = opened(panel("game-draws")), opened(rules_panel("die_race"))
    assert all(part in summary(view) for part in ("deck.csv, row", "nitruos", "the standard game stands in"))
    if mend == "by upload":
        upload(editor, "deck.csv", good.replace(",40,", ",50,"))
    else:
        deck.write_text(good.replace(",40,", ",50,"), encoding="utf-8")
    assert current_rules("die_race").fuel == 50
    assert "nitruos" not in summary(view)


def test_what_was_assumed_in_reading_the_deck_is_said_with_each_answer(home):
    (home / "data/die_race/deck.csv").write_text("Name,Count\nFuel,30\nBomb,4\nDynamite,\n")
    assert "In deck.csv" in summary(opened(panel("game-draws")))


def test_what_was_assumed_in_an_upload_is_said_until_other_rules_replace_it(editor):
    view = opened(panel("game-draws"))
    upload(editor, "mine.csv", "Name,Count\nFuel,30\nBomb,4\nDynamite,\n")
    editor.act("set", "fuel", "20")
    assert all("In mine.csv" in text for text in (summary(view), view.section(), editor.section()))
    editor.working.replace(None, "Reset")
    assert "mine.csv" not in summary(view)
