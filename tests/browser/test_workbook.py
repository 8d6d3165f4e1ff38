"""The real servers, in a real browser."""

import json
import re
import urllib.error
import urllib.request

import nbformat
import psutil
from playwright.sync_api import expect

from designlab import die_race
from tests.browser.harness import server, watched_page
from tests.share.sent import result
from tests.views.notebooks import grids, write_notebook

# Widgets are looked for every 100 ms. In a busy browser such a wait runs long, and the widgets arrive during it.
BUSY_BROWSER = (
    "const wait = setTimeout; window.setTimeout = (f, ms, ...more) => wait(f, ms === 100 ? 2500 : ms, ...more);"
)
OWN_WIDGETS = """
import altair as alt, ipywidgets as w, pandas as pd
from designlab import die_race
from designlab.catalogue import QUESTIONS
from designlab.model import question

@question("My ticks")
def ticks(rules: die_race.Rules):
    return alt.Chart(pd.DataFrame({"Bomb": range(rules.bombs)})).mark_tick().encode(x="Bomb")

length, echo = panel("game-draws"), w.Label()
length.observe(lambda change: setattr(echo, "value", f"Heard {change.new.metrics['Average']}"), "answer")
w.VBox([length, echo, panel(ticks), w.interactive(QUESTIONS["sprint"], {"auto_display": True}, dice=(1, 8))])
"""


def check_slider(page):
    panel = page.locator(".dl-frame").first
    for dice in (4, 5):
        distance = die_race.sprint_distance(die_race.Rules(), dice)
        expect(panel.locator(".dl-headline")).to_contain_text(f"{dice} dice goes {float(distance.mean()):.1f}")
        expect(panel.locator("tbody tr")).to_have_count(len(distance.outcomes))
        expect(panel.locator(".mark-rect path")).to_have_count(len(distance.outcomes))
        if dice == 4:
            panel.get_by_role("slider").first.press("ArrowRight")
    panel.get_by_role("button", name="Exact fraction").click()
    expect(panel.locator("tbody tr").last).to_contain_text("1/7776")
    panel.locator(".mark-rect path").nth(3).hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Distance: ")
    return panel


def check_private(running, path):
    listening = [c.laddr.ip for p in running.process.children(True) for c in connections(p) if c.status == "LISTEN"]
    assert set(listening) == {"127.0.0.1"}
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        assert "login" in direct.open(f"http://127.0.0.1:{running.port}/{path}").url
    except urllib.error.HTTPError as refusal:
        assert refusal.code == 403


def connections(process):
    try:
        return process.net_connections()
    except psutil.NoSuchProcess:
        return []


def test_lab_opens_on_live_sliders_and_shares_what_is_on_screen(browser, tmp_path):
    (notebooks := tmp_path / "home/notebooks").mkdir(parents=True)
    seek = 'seek_panel("game-draws", {"fuel": range(20, 60)}, Target("Average", 30, 30))'
    path = write_notebook(notebooks / "10-what-if.ipynb", "# What if?", "from designlab.whatif import Target", seek)
    notebook = nbformat.read(path, 4)
    notebook.cells.insert(1, nbformat.v4.new_code_cell("open('ran', 'w')", metadata={"tags": ["run-by-hand"]}))
    nbformat.write(notebook, path)
    with server(tmp_path) as lab, watched_page(browser) as page:
        page.goto(lab.url(""))
        panel = check_slider(page)
        expect(page.locator(".dl-saved").first).to_contain_text("5 dice goes")
        expect(page.locator(".dl-saved").first).to_be_hidden()

        with page.expect_download() as download:
            panel.get_by_role("button", name="CSV").click()
        assert "1 ÷ 7776" in download.value.path().read_text(encoding="utf-8")

        with page.expect_download() as download:
            page.get_by_role("button", name="Share", exact=True).click()
        html = download.value.path().read_text(encoding="utf-8")
        assert "5 dice goes" in html
        assert len(grids(html)) == 1

        page.keyboard.press("Control+s")
        expect(page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        saved = json.loads((lab.home / "notebooks/00-start.ipynb").read_bytes())
        assert "5 dice goes" in str([cell.get("outputs") for cell in saved["cells"]])

        page.get_by_role("link", name="What if?").first.click()
        seek = page.locator(".dl-frame:visible", has_text="How many draws")
        seek.get_by_role("button", name="Apply").first.click()
        expect(seek.locator(".dl-headline")).to_contain_text("lasts 30 draws")
        expect(seek.get_by_role("slider").first).to_have_value("35")  # between two steps
        assert not (notebooks / "ran").exists()

        check_private(lab, "api/contents")
        assert (page.outside, page.errors) == ([], [])


def test_the_app_shows_no_code_and_takes_uploads(browser, tmp_path):
    (tmp_path / "deck.csv").write_text("Card,Copies\nFuel,30\nBomb,5\n")
    (notebooks := tmp_path / "home/notebooks").mkdir(parents=True)
    write_notebook(notebooks / "old.ipynb", "# Old", 'panel("doomsday-tp")', 'panel("doomsday-clock")')
    with server(tmp_path, "app") as app, watched_page(browser) as page:
        page.add_init_script(BUSY_BROWSER)
        page.goto(app.url("voila/render/notebooks/00-start.ipynb"))
        check_slider(page)
        assert not re.search("import|Run All", page.locator("body").inner_text())

        page.get_by_role("link", name="Sprints").first.click()
        page.get_by_role("button", name="Which dice should I keep?").click()
        expect(page.get_by_label("My roll")).to_have_value("1, 3, 3, 5")
        assert "Do it yourself" not in page.locator("body").inner_text()

        page.goto(app.url("voila/render/notebooks/old.ipynb"))
        expect(page.locator(".dl-headline")).to_be_visible()
        assert re.search(r"\nInputError: .*doomsday-scorecard", page.locator("body").inner_text())

        page.get_by_role("link", name="Share", exact=True).click()
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Upload rules or a sheet").click()
        chooser.value.set_files(tmp_path / "deck.csv")
        expect(page.locator(".dl-frame", has_text="all the rules")).to_contain_text("That gives 35 cards")

        with page.expect_download() as download:
            page.get_by_role("button", name="Cards (A4)").click()
        assert download.value.path().read_bytes().startswith(b"%PDF")
        with page.expect_file_chooser() as chooser:
            page.get_by_role("button", name="Add files").click()
        chooser.value.set_files(
            [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": result(n).code.encode()} for n in range(2)]
        )
        expect(page.locator(".dl-review")).to_contain_text("Short race: 2 games")

        check_private(app, "voila/render/notebooks/00-start.ipynb")
        assert (page.outside, page.errors) == ([], [])


def test_plain_jupyter_lab_runs_panels_among_a_designers_own_widgets(browser, tmp_path):
    write_notebook(tmp_path / "mine.ipynb", "# Mine", OWN_WIDGETS)
    offline = ["--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with server(tmp_path, "--allow-root", *offline, module="jupyterlab") as lab, watched_page(browser) as page:
        page.goto(lab.url("lab/tree/mine.ipynb"))
        expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.locator(".dl-frame .mark-rect.role-mark").last.locator("path")).to_have_count(4)
        page.get_by_role("spinbutton", name="Bombs").first.fill("5")
        page.keyboard.press("Enter")
        expect(page.get_by_text("Heard 28")).to_be_visible()
        expect(page.locator(".dl-frame .mark-rect.role-mark").last.locator("path")).to_have_count(5)
        expect(page.locator(".widget-output .dl-headline")).to_be_visible()
        assert (lab.home / "data/die_race/default.toml").is_file()
        assert page.outside == []
