from threading import Event
from urllib.request import ProxyHandler, build_opener

import pytest

from designlab import die_race
from designlab.views.session import SCREEN, session
from designlab.workbook import share_button
from tests.kit.sent import SHORT, result
from tests.views.driving import opened, settled, upload


@pytest.fixture
def share(monkeypatch):
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.1")
    bench = session.bench(die_race.Rules)
    bench.replace(SHORT, "Short")
    bench.pin(SHORT.with_changes(fuel=6))
    yield (panel := opened(share_button()))
    panel.close()


def test_the_kit_has_the_rules_and_words_on_screen_and_the_words_are_kept(share, home):
    desk = share.desks[0]
    desk.typed["note"].value, desk.typed["questions"].value = "Go <fast>", "Fun?\n\nToo long?"
    desk.buttons["Make the kit"].click()
    settled(desk)
    (page,) = (path.read_text("utf-8") for path in home.glob("handouts/die-race-kit-*.html"))
    assert all(text in page for text in ("Go &lt;fast&gt;", "<li>Too long?</li>", "8 (was 6)"))
    assert opened(share_button()).desks[0].typed["note"].value == "Go <fast>"


def test_nothing_that_is_asked_for_cancels_a_running_report(share, home, monkeypatch):
    go_on = Event()
    monkeypatch.setattr("designlab.views.widgets.share_button.make_handout", lambda *_: go_on.wait(60) and "report")
    share._tick(True)
    share.share.click()
    share.desks[0].buttons["Player aid (HTML)"].click()
    share.share.click()
    assert "still being made" in share.surface.html
    go_on.set()
    settled(share), settled(share.desks[0])
    assert sorted(path.name.split("-")[0] for path in home.glob("handouts/*")) == ["player", "workbook"]


def test_results_come_by_the_server_by_paste_and_by_file(share):
    desk, inbox = share.desks
    desk.typed["version"].value = "Short race"
    desk.buttons["Show a QR code"].click()
    (server,) = settled(desk).servers
    assert "<svg" in desk.surface.html and server.url in desk.surface.html
    build_opener(ProxyHandler({})).open(server.url, result(1, answers=[("Fun?", "<b>Yes")]).code.encode()).close()
    desk.surface.act("stop")
    with SCREEN:
        inbox.tick()
    assert "Short race: 1 result" in settled(inbox).surface.html
    inbox.pasted.value = f"{result(2).code} and {result(3).code}"
    inbox.add.click()
    upload(inbox.files, "again.txt", result(3).code)
    html = settled(inbox).surface.html
    assert all(text in html for text in ("Short race: 3 results", "1 result had come before", "&lt;b&gt;Yes"))
    assert server.url not in desk.surface.html
