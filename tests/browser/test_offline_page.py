"""A handout, opened from a file with no network."""

import io
import re

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from designlab.catalogue import QUESTIONS
from designlab.session.store import Documents
from designlab.share.report.page import make_report
from tests.browser.harness import watched_page
from tests.views.notebooks import write_notebook

TAG = "</script><img src=x onerror=alert(1)>"
HOSTILE = f"""
from designlab import die_race
card = die_race.Card(name={TAG!r}, fuel=2)
use_rules(die_race.Rules(fuel=10, supplies=(card,)))
say(card.name)
panel("card-worth", games=10)
"""


@pytest.fixture(scope="module")
def handout(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    panels = ('panel("sprint")', 'panel("game-draws", live=["bombs"])', 'sweep_panel("game-draws", ["fuel", "bombs"])')
    notebooks = [
        write_notebook(folder / "a.ipynb", "# Odds", *panels),
        write_notebook(folder / "b.ipynb", "# B", HOSTILE),
    ]
    (folder / "out.html").write_text(make_report(notebooks, Documents(), title=TAG), encoding="utf-8")
    return (folder / "out.html").as_uri()


@pytest.fixture
def phone(browser, handout):
    with watched_page(browser, 390, 844) as page:
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto(handout)
        for panel in reversed(page.locator(".dl-panel").all()):
            panel.scroll_into_view_if_needed()
            expect(panel).to_have_class(re.compile("dl-awake"))
        yield page
        assert (requests, page.errors) == ([handout], [])


def test_a_control_moved_by_keyboard_gives_the_librarys_numbers(phone):
    panel = phone.locator(".dl-panel").first
    panel.get_by_role("slider", name="Dice").press("ArrowRight")
    panel.get_by_role("slider", name="Nitrous").press("ArrowRight")
    answer = QUESTIONS["sprint"](dice=5, nitrous=1)
    expect(panel.locator(".dl-headline")).to_have_text(answer.headline)
    expect(panel.locator(".mark-rect path")).to_have_count(len(answer.rows))
    expect(panel.get_by_role("img")).to_have_attribute(
        "aria-label", f"Bar chart of Chance by Distance. {answer.headline}"
    )
    panel.get_by_role("button", name="Exact fraction").press("Enter")
    expect(panel.locator("tbody td")).to_have_text([str(cell) for row in answer.rows for cell in row.values()])
    assert phone.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_impossible_position_says_why(phone):
    panel = phone.locator(".dl-panel").nth(1)
    panel.get_by_role("slider", name="Bombs").press("Home")
    expect(panel.get_by_role("alert")).to_contain_text("only 1 bomb")


def test_users_text_stays_text(phone):
    assert phone.locator("img").count() == 0
    expect(phone.locator("h1")).to_have_text(TAG)
    expect(phone.locator("article > p", has_text=TAG)).to_have_count(1)
    expect(phone.locator(".dl-panel").last.locator("tbody")).to_contain_text(TAG)
    phone.locator(".dl-panel").last.locator(".mark-rect path").first.hover()
    expect(phone.locator("#vg-tooltip-element")).to_contain_text(TAG)
    assert "default-src 'none'" in phone.locator("meta[http-equiv]").get_attribute("content")


def test_it_prints_the_position_in_place_of_the_controls(phone):
    phone.get_by_role("slider", name="Dice").press("ArrowLeft")
    text = "".join(page.extract_text() for page in PdfReader(io.BytesIO(phone.pdf())).pages)
    assert "Dice: 3" in text
    assert "Exact fraction" not in text


def test_it_reads_with_scripts_off(browser, handout):
    with watched_page(browser, 390, 844, java_script_enabled=False) as page:
        page.goto(handout)
        panel = page.locator(".dl-panel").first
        expect(panel.locator("svg")).to_be_visible()
        expect(panel.locator("tbody tr")).to_have_count(len(QUESTIONS["sprint"]().rows))
        expect(panel.locator(".dl-position")).to_contain_text("Dice: 4")
        expect(panel.locator("input").first).to_be_hidden()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
