from threading import Event
from urllib.request import ProxyHandler, build_opener

import pytest

from designlab import die_race
from designlab.session.notebook import VIEW_LOCK
from designlab.workbook import share_button
from tests.share.sent import SHORT, result
from tests.views.driving import opened, restart, session, settled, upload


def panels():
    return [opened(part) for part in share_button().parts()]


@pytest.fixture(autouse=True)
def short_race(home, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.1")
    working = session().working_rules(die_race.Rules)
    working.replace(SHORT, "Short", "In mine.csv: a guess.")
    working.pin(SHORT.with_changes(fuel=6))


def test_the_kit_has_the_rules_and_words_on_screen_and_the_words_are_kept(home):
    kit, _, report = panels()
    kit.act("type", "note", "Go <fast>")
    kit.act("type", "questions", "Fun?\n\nToo long?")
    kit.act("type", "version", "Blue one")
    kit.act("kit", "html")
    report.act("tick", "02-bombs.ipynb", True)
    settled(kit)
    (page,) = (path.read_text("utf-8") for path in home.glob("handouts/die-race-kit-*.html"))
    assert all(text in page for text in ("Go &lt;fast&gt;", "<li>Too long?</li>", "8 (was 6)", "In mine.csv"))
    restart()
    kit, _, report = panels()
    assert "Go &lt;fast&gt;" in kit.html and 'value="Blue one"' in kit.html and "02-bombs.ipynb" in report.ticked


def test_nothing_that_is_asked_for_cancels_a_running_report(home, monkeypatch):
    go_on, (kit, _, report) = Event(), panels()
    monkeypatch.setattr("designlab.share.report.page.make_report", lambda *_, **__: go_on.wait(60) and "report")
    report.act("tick", "all")
    report.act("share")
    kit.act("aid", "html")
    report.act("share")
    assert "still being made" in report.html
    go_on.set()
    settled(report), settled(kit)
    assert sorted(path.name.split("-")[0] for path in home.glob("handouts/*")) == ["player", "workbook"]


def test_nothing_is_made_while_a_value_is_refused(home):
    kit = panels()[0]
    session().working_rules(die_race.Rules).change({"ending_bomb": 9})
    kit.act("cards", "a4")
    assert "Mend or undo" in settled(kit).status["problem"]
    assert not list(home.glob("handouts/*"))


def test_results_come_by_the_server_by_paste_and_by_file():
    kit, inbox, _ = panels()
    kit.act("type", "version", "Short race")
    kit.act("serve")
    (link,) = settled(kit).links
    assert "<svg" in kit.html and link in kit.html
    build_opener(ProxyHandler({})).open(link, result(1, answers=[("Fun?", "<b>Yes")]).code.encode()).close()
    kit.act("stop")
    with VIEW_LOCK:
        inbox.tick()
    assert "Short race: 1 game" in settled(inbox).html
    inbox.act("paste", f"{result(2).code} and {result(3).code}")
    inbox.act("add")
    upload(inbox, "again.txt", result(3).code)
    html = settled(inbox).html
    assert all(text in html for text in ("Short race: 3 games", "1 result had come before", "&lt;b&gt;Yes"))
    assert link not in kit.html
    for action, games in ((("merge", "3", "1"), 2), (("drop", "1"), 1), (("restore", "1"), 2), (("split", "1"), 3)):
        inbox.act(*action)
        assert f"Short race: {games} game" in settled(inbox).html


def test_a_likely_twin_is_counted_until_one_press_merges_it():
    _, inbox, _ = panels()
    upload(inbox, "both.txt", "".join(result(n, phone=str(n), played=10**12).code for n in (1, 2)))
    assert "2 games" in settled(inbox).html and 'data-action="same" data-value="2 1"' in inbox.html
    inbox.act("same", "2 1")
    assert "1 game" in settled(inbox).html and 'data-action="same"' not in inbox.html
