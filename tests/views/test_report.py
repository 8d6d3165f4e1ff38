import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from designlab import InputError, die_race
from designlab.files.places import SHIPPED
from designlab.files.rules_file import header
from designlab.model import progress
from designlab.session.notebook import ReportOptions
from designlab.session.store import Documents
from designlab.share.report.page import make_report
from designlab.workbook import panel, use_rules
from tests.views.driving import begin, opened, session
from tests.views.notebooks import grids, write_notebook


def test_a_handout_has_what_is_on_screen_and_no_code_or_path(tmp_path):
    (tmp_path / "dot.svg").write_text("<svg xmlns='http://www.w3.org/2000/svg'/>")
    notebook = write_notebook(
        tmp_path / "mine.ipynb",
        "# My page\n**Try:** my note ![dot](dot.svg) "
        "![far](https://example.invalid/x.png) [on](gone.ipynb)<script>alert(1)</script>",
        'panel("game-draws")',
        "import os; print(os.getcwd())",
        "ask('sprint').table.head(1)",
    )
    begin("lab", notebook)
    shown = opened(panel("game-draws"))
    shown.working.pin(die_race.Rules())
    shown.live = ["bombs"]
    shown.act("change", {"fuel": 50, "draws": 25})
    html = make_report([notebook], Documents())

    assert "<strong>Try:</strong> my note" in html
    assert "Changing Fuel cards from 40 to 50" in html
    assert "Fuel cards: <b>50</b> (usually 40)" in html
    assert "<b>Fixed</b> Fuel cards: 50 · Ending bomb: 3 · Draws to check: 25" in html
    (grid,) = grids(html)
    assert "only 2 bombs" in grid["1"]["problem"]
    assert "33 draws on average" in grid["4"]["summary"]
    assert 'src="data:image/svg+xml' in html
    assert f"<td>{5 / 324:.6f}</td>" in html
    for absent in (str(tmp_path), "panel(", "alert(1)", "example.invalid", "gone.ipynb"):
        assert absent not in html.split('<script type="module">')[0]


def test_too_large_a_grid_is_refused_with_the_way_to_shrink_it(tmp_path):
    notebook = write_notebook(tmp_path / "a.ipynb", "# A", 'panel("sprint", live=["dice", "target"])')
    with pytest.raises(InputError, match=r"a.ipynb: .*2,412 positions.*--live sprint=dice"):
        make_report([notebook], Documents())


def test_rules_for_a_handout_come_before_a_notebooks_own():
    session().working_rules(die_race.Rules).change({"fuel": 10})
    begin("report", options=ReportOptions(chosen={"die_race": "Mine"}))
    use_rules(die_race.Rules(fuel=20))
    assert "15 draws" in panel("game-draws", live=()).section()


@pytest.mark.parametrize(("notebook", "dice"), [("a.ipynb", [2, 9]), ("other.ipynb", [4, 4])])
def test_each_panel_gets_back_its_own_choices_in_its_own_notebook(home, notebook, dice):
    begin("lab", home / "a.ipynb")
    for number in (2, 9):
        opened(panel("sprint")).act("change", {"dice": number})
    begin("report", home / notebook)
    assert [panel("sprint").request.values()["dice"] for _ in dice] == dice


def test_a_missing_file_is_named_without_its_folder(tmp_path):
    section = panel("playtest", file=str(tmp_path / "my games" / "none.csv")).section()
    assert "There is no file none.csv." in section


def test_a_notebook_that_was_never_saved_is_refused(tmp_path):
    nbformat.write(new_notebook(cells=[new_markdown_cell("")]), path := tmp_path / "Untitled.ipynb")
    with pytest.raises(InputError, match="Nothing is saved in Untitled"):
        make_report([path], Documents())


def test_an_export_can_be_cancelled(tmp_path):
    def cancel(done, doing):
        raise progress.Cancelled

    notebook = write_notebook(tmp_path / "a.ipynb", "# A", *["import time; time.sleep(1)"] * 50, "open('ran', 'w')")
    with progress.watching(cancel), pytest.raises(progress.Cancelled):
        make_report([notebook], Documents())
    assert not (tmp_path / "ran").exists()


def test_stock_nbconvert_shows_the_still_answer(tmp_path):
    notebook = write_notebook(tmp_path / "a.ipynb", "# A", 'panel("sprint")', 'panel("race-turns", games=20)')
    subprocess.run([sys.executable, "-m", "nbconvert", "--execute", "--to", "html", notebook], check=True)
    html = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "4 dice goes 30.1 spaces" in html
    assert "Simulated: 20 games" in html
    assert html.count('src="data:image/svg+xml') == 2
    assert "widget-view+json" not in html.split("<body")[1]


def test_findings_come_first_for_what_is_shared_and_no_link_is_dead(tmp_path):
    links = "[here](a.ipynb#Odds), [lost](a.ipynb#Gone) and [away](b.ipynb#Odds)"
    pages = [
        write_notebook(tmp_path / "a.ipynb", f"# A\n## Odds\n{links}", 'panel("sprint", live=())'),
        tmp_path / "9-findings.ipynb",
    ]
    cells = ["# Findings", "## Ours\n[See](a.ipynb)", "## Theirs\n[See](b.ipynb)"]
    nbformat.write(new_notebook(cells=list(map(new_markdown_cell, cells))), pages[1])
    session().working_rules(die_race.Rules).replace(die_race.Rules.basic(), "Basic")
    html = make_report(pages, Documents()).split('<script type="module')[0]
    assert html.index("Ours") < html.index(">Odds<")
    assert "Theirs" not in html
    assert '<a href="#part-2">lost</a> and away' in html
    assert set(re.findall(r'href="#(.+?)"', html)) <= set(re.findall(r'id="(.+?)"', html))
    assert f"Dan Isaac:</b> {header(SHIPPED / 'data/die_race/basic.toml')['name']}" in html
