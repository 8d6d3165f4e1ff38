"""Rules and settings follow the designer from page to page, and outlast reloads, restarts and stopped servers."""

import os
import re
import signal
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from designlab.catalogue import QUESTIONS
from designlab.session.notebook import Session
from designlab.session.store import Documents
from designlab.views.widgets.panel import Panel
from tests.browser.harness import server, watched_page
from tests.views.driving import workbook
from tests.views.notebooks import write_notebook

DRAWS = 'panel("game-draws")'


@contextmanager
def opened(browser, folder, *command, start, second=(DRAWS,)):
    """Two small notebooks under the names of shipped ones, so that they run as they open."""
    notebooks = folder / "home/notebooks"
    notebooks.mkdir(parents=True, exist_ok=True)
    write_notebook(notebooks / "00-start.ipynb", "# Start\n[Onward](01-sprints.ipynb)", *start)
    write_notebook(notebooks / "01-sprints.ipynb", "# Second", *second)
    with server(folder, *command) as running, watched_page(browser, height=1400) as page:
        if command:
            page.clock.install()
        page.goto(running.url("voila/render/notebooks/00-start.ipynb" if command else ""))
        yield running, page


def box(page, label):
    return page.locator(".dl-frame:visible").get_by_role("spinbutton", name=label).first


def enter(page, label, number):
    box(page, label).fill(str(number))
    box(page, label).press("Enter")


def headline(page):
    return page.locator(".dl-frame:visible .dl-headline").first


def upload(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).first.click()
    chooser.value.set_files(path)


def test_lab_keeps_everything_through_a_reload_a_restart_and_a_second_notebook(browser, tmp_path):
    with opened(browser, tmp_path, start=[DRAWS, 'play_table("die_race")']) as (lab, page):
        bar, log = page.locator(".dl-rules-bar:visible"), page.locator(".dl-frame .dl-log li")
        expect(headline(page)).to_contain_text("33 draws")
        place = box(page, "Bombs").bounding_box()
        enter(page, "Bombs", 2.5)
        expect(page.locator(".dl-frame").first.get_by_role("alert")).to_contain_text("not 2.5")
        assert (box(page, "Bombs").input_value(), box(page, "Bombs").bounding_box()) == ("2.5", place)
        bar.get_by_role("button", name="Undo").click()
        expect(box(page, "Bombs")).to_have_value("4")
        enter(page, "Fuel cards", 50)
        enter(page, "Draws to check", 25)
        expect(headline(page)).to_contain_text(re.compile("39 draws.*25 draws"))
        bar.get_by_role("button", name="Undo").click()
        expect(box(page, "Draws to check")).to_have_value("20")
        bar.get_by_role("button", name="Redo").click()
        expect(headline(page)).to_contain_text(re.compile("39 draws.*25 draws"))

        page.locator(".dl-chart").first.click()
        page.keyboard.type("mxdd1")
        expect(page.locator(".jp-CodeCell .dl-frame")).to_have_count(2)

        page.locator(".dl-choices button").first.dblclick(delay=150)
        expect(page.locator(".dl-choices button").first).to_have_attribute("data-value", "1:0")
        played = log.all_inner_texts()

        def expect_all_kept():
            expect(page.locator(".dl-root[data-old]")).to_have_count(0)
            expect(headline(page)).to_contain_text(re.compile("39 draws.*25 draws"))
            expect(log).to_have_text(played)
            expect(bar).to_have_count(1)

        page.on("dialog", lambda dialog: dialog.accept())
        page.reload()
        expect_all_kept()
        bar.evaluate("bar => bar.parentNode.dataset.old = ''")
        page.get_by_role("button", name="Restart the kernel", exact=True).click()
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect_all_kept()

        other = page.context.new_page()
        other.goto(lab.url("lab/workspaces/other/tree/notebooks/01-sprints.ipynb"))
        expect(headline(other)).to_contain_text(re.compile("39 draws.*20 draws"))
        enter(other, "Bombs", 5)
        expect(bar).to_contain_text("Fuel cards: 50 · Bombs: 5")
        expect(box(page, "Bombs")).to_have_value("5")
        bar.get_by_role("button", name="Save as a version").click()
        bar.get_by_label("A name for this version").fill("Long race")
        bar.get_by_role("button", name="Save", exact=True).dblclick()
        expect(other.get_by_label("Replace the rules in force")).to_contain_text("Long race")


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send Ctrl+C to one process")
def test_the_apps_pages_share_uploads_and_house_rules_and_no_ending_loses_them(browser, tmp_path, monkeypatch):
    decks = {name: [["Name", "Count"], ["Fuel", fuel], ["Bomb", 4]] for name, fuel in (("Old", 20), ("New", 30))}
    (tmp_path / "decks.xlsx").write_bytes(workbook(decks))
    with opened(browser, tmp_path, "app", start=['panel("playtest")']) as (app, page):
        for rows in (2, 3, 4):
            (tmp_path / "mine.csv").write_text("dice,distance\n" + "1,4\n" * rows)
            upload(page, "Upload", tmp_path / "mine.csv")
            expect(page.locator(".dl-metrics > div", has_text="Records checked").locator("dd")).to_have_text(str(rows))

        bar = page.locator(".dl-rules-bar")
        bar.get_by_role("button", name="House rules").click()
        bar.get_by_label("Add to house rules").select_option("The bomb's drawer goes back")
        bar.get_by_label("Amount").fill("-7")
        bar.get_by_label("Who").click()
        expect(bar.locator(".dl-says")).to_contain_text("its drawer goes back 7 spaces")
        page.keyboard.press("Escape")
        upload(page, "Upload rules or a sheet", tmp_path / "decks.xlsx")
        bar.get_by_role("button", name="Sheet: New").click()
        expect(bar).to_contain_text("34 cards")

        bar.get_by_role("button", name="Save as a version").click()
        bar.get_by_label("A name for this version").fill("Back seven")
        page.keyboard.press("Enter")
        expect(bar).to_contain_text("Saved as data/die_race/Back seven.toml")

        page.get_by_role("link", name="Onward").click()
        expect(box(page, "Fuel cards")).to_have_value("30")
        expect(bar).to_contain_text("goes back 7 spaces")
        assert (page.outside, page.errors) == ([], [])

        family = [app.process, *app.process.children(recursive=True)]
        app.process.send_signal(signal.SIGINT)  # a terminal sends it to the launcher, and not to the kernels
        alive = psutil.wait_procs(family, timeout=20)[1]
        assert [member for member in alive if member.status() != psutil.STATUS_ZOMBIE] == []
        assert "Traceback" not in (tmp_path / "server.log").read_text()
        page.clock.run_for(11_000)
        expect(page.locator(".dl-dead > .dl-frame")).to_have_count(1)

        with server(tmp_path, "app", port=app.port, token="a-new-token"):  # it ends with a kill
            page.reload()
            expect(box(page, "Fuel cards")).to_have_value("30")
            enter(page, "Bombs", 5)
            enter(page, "Draws to check", 25)
            expect(headline(page)).to_contain_text("25 draws")

    monkeypatch.setenv("DESIGNLAB_HOME", str(app.home))
    session = Session("script", Documents(), app.home / "notebooks/01-sprints.ipynb")
    values = Panel(session, [QUESTIONS["game-draws"]], {}).request.values()
    assert (values["fuel"], values["bombs"], values["draws"]) == (30, 5, 25)


COUNTING = """
import time
from designlab import die_race
from designlab.model import progress, question

@question("Counting")
def counting(rules: die_race.Rules):
    for step in range(10**6):
        progress.report(0.5, str(step))
        time.sleep(0.05)

panel(counting)
"""


def moves_with(page, waiting, working):
    """Whether the waiting panel's count changes while the working one's goes up by 30."""
    before, goal = waiting.text_content(), int(working.text_content()) + 30
    page.wait_for_function("([span, goal]) => +span.textContent > goal", arg=[working.element_handle(), goal])
    return waiting.text_content() != before


def test_a_tab_out_of_sight_waits_while_the_one_in_front_works(browser, tmp_path):
    with opened(browser, tmp_path, start=[COUNTING], second=[COUNTING]) as (_, page):
        behind, front = (page.locator(".dl-answer .dl-progress span").nth(n) for n in (0, 1))

        expect(behind).to_have_text(re.compile(r"\d"))
        page.get_by_role("link", name="Onward").click()
        expect(front).to_have_text(re.compile(r"\d"))
        assert not all(moves_with(page, behind, front) for _ in range(10))
        stopped_at = behind.text_content()
        page.get_by_role("button", name="Cancel").click()
        expect(behind).not_to_have_text(stopped_at)


SHARED_WORK = """
import time
from designlab import die_race
from designlab.model import cache, progress, question

claims = []

def shared_work():
    with cache.claiming(["shared"]):
        claims.append(1)
        for step in range(60 if len(claims) == 1 else 0):
            progress.report(0.5, "Sharing")
            time.sleep(0.05)

@question("Above")
def above(rules: die_race.Rules):
    while not claims:
        progress.report(0.5, "Idling")
        time.sleep(0.05)
    time.sleep(2)
    shared_work()
    for step in range(10**6):
        progress.report(0.5, str(step))
        time.sleep(0.05)

@question("Below")
def below(rules: die_race.Rules):
    shared_work()
    for step in range(10**6):
        progress.report(0.5, str(step))
        time.sleep(0.05)

display(panel(above), HTML('<div style="height: 3000px"></div>'), panel(below))
"""


def test_a_panel_down_the_page_waits_but_first_ends_work_that_the_one_in_sight_needs(browser, tmp_path):
    with opened(browser, tmp_path, "app", start=["from IPython.display import HTML" + SHARED_WORK]) as (_, page):
        above, below = (page.locator(".dl-answer .dl-progress span").nth(n) for n in (0, 1))

        expect(above).to_have_text(re.compile(r"\d"))
        assert not all(moves_with(page, below, above) for _ in range(10))
        stopped_at = below.text_content()
        below.scroll_into_view_if_needed()
        expect(below).not_to_have_text(stopped_at)
