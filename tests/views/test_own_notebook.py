"""A designer's own notebook in a report: what was on screen is there, and whatever is not is named."""

import re
from base64 import b64decode
from pathlib import Path
from urllib.parse import quote

import pytest
from bs4 import BeautifulSoup
from markupsafe import escape

from designlab.session.store import Documents
from designlab.share.report.page import make_report
from designlab.views.sections import without_paths
from tests.views.notebooks import grids, write_notebook

TAG = "<img src=x onerror=alert(1)>"
PROSE = r"""# Mine
The mean is $\frac{n+1}{2}$, and `$x$` is code. $\text{<img src=x onerror=alert(1)>}$

A share costs $5 or $6.

$$\sum_{k=1}^n k$$

![far](https://example.invalid/x.png)
"""
CELLS = {
    "imports": f"""
import sys, warnings, altair as alt, ipywidgets as w, pandas as pd
from IPython.display import HTML, Latex, display
from designlab.catalogue import QUESTIONS
TAG = {TAG!r}
chart = alt.Chart(pd.DataFrame({{"x": [1, 2]}}), title="My own").mark_tick().encode(x="x")
""",
    "interact": 'w.interact(QUESTIONS["sprint"], dice=(1, 8), score=["value", TAG]);',
    "progress": """
display(w.HBox([w.HTML("<i>Rolling</i>"), bar := w.IntProgress(max=8)]))
bar.value = 6
for done in range(3):
    print(f"\\rdone {done}", end="", file=sys.stderr, flush=True)
""",
    "styled": 'pd.DataFrame({"a": [1, 2]}).style.highlight_max(color="gold").bar(color="teal")',
    "charts": 'alt.renderers.enable("default"); display(chart, alt.JupyterChart(chart))',
    "latex": r'display(Latex(r"$\sqrt{2}$")); say("From $a to $b")',
    "boxed": 'w.Tab([panel("game-draws", live=["bombs"]), w.Text(TAG, description=TAG)], titles=["Length", TAG])',
    "missing": """
display(w.Password("hunter2"), w.Button(description="Roll"), HTML("<script>alert(1)</script>"), play_table("doomsday"))
display(alt.Chart("https://example.invalid/x.csv").mark_tick().encode(x="x:Q"))
warnings.warn("careful")
""",
    "big": """
many = alt.Chart(pd.DataFrame({"x": range(6000)}), title="Many").mark_tick().encode(x="x")
display(many)
alt.data_transformers.enable("json")
display(chart, alt.JupyterChart(chart))
""",
    "pictures": """
from IPython.display import Image
jpeg = bytes([255, 216, 255, 224])
display(Image(jpeg, format="jpeg", width=120), w.Image(value=jpeg, format="jpg", width=90))
""",
    "hidden": """
secret = lambda **layout: w.Text("spoiler", layout=layout)
display(secret(display="none"), w.VBox([secret(visibility="hidden"), w.Label("shown")]))
display(w.VBox([secret()], layout={"display": "none"}), w.Stack([secret(), w.Label("top")], selected_index=1))
""",
    "brackets": r"""
from IPython.display import Markdown
display(Latex(r"\(\sqrt{1}\) \[\sqrt{2}\]"), w.HTMLMath(r"\(\sqrt{3}\)"))
display(Markdown(r"\(\sqrt{4}\), \\(\sqrt{5}\\) and \[no link\]"))
""",
    "warned": """
for done in range(3):
    print(f"\\rdone {done}", end="", file=sys.stderr, flush=True)
    if done == 1:
        warnings.warn("mind"); secret_line = 1
""",
    "paths": "from pathlib import *; print(Path.cwd().as_uri()); PureWindowsPath('C:/Users/Ann/deck.csv')",
    "link": 'import ipykernel; print("curve_secretkey" in ipykernel.get_connection_info())',
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The HTML that each cell gave, by its name; under "", the prose."""
    cells = [part for name, code in CELLS.items() for part in (f'say("## {name}")', code)]
    notebook = write_notebook(tmp_path_factory.mktemp("own") / "mine.ipynb", PROSE, *cells)
    html = make_report([notebook], Documents.scratch()).split("<main>")[1].split('<p class="dl-back">')[0]
    return dict(zip(["", *CELLS], re.split(r"<h3 .*?</h3>", html), strict=True))


def text(html):
    return " ".join(BeautifulSoup(html, "html.parser").get_text(" ").split())


def test_formulas_are_typeset_and_prices_are_not(report):
    assert all(part in report[""] for part in ("<mfrac>", 'display="block"', "$5 or $6", "<code>$x$</code>"))
    assert TAG in text(report[""])
    assert "<msqrt>" in report["latex"]
    assert text(report["latex"]).endswith("From $ a to $ b")


def test_interact_shows_its_controls_and_their_answer(report):
    assert all(part in text(report["interact"]) for part in ("dice 4", "score value", "4 dice"))
    assert "data:image/svg+xml" in report["interact"]


def test_a_progress_bar_stands_where_it_ended(report):
    assert '<progress value="6" max="8">' in report["progress"]
    assert text(report["progress"]) == "Rolling done 2"


def test_a_styled_table_keeps_its_colours(report):
    *_, highest = BeautifulSoup(report["styled"], "html.parser")("td")
    assert "gold" in highest["style"] and "teal" in highest["style"]


def test_charts_become_pictures(report):
    pictures = [b64decode(data).decode() for data in re.findall(r'base64,(.*?)"', report["charts"])]
    assert ["My own" in svg for svg in pictures] == [True, True]


def test_charts_keep_their_rows_however_many_and_wherever_altair_would_put_them(report):
    pictures = [b64decode(data).decode() for data in re.findall(r'base64,(.*?)"', report["big"])]
    assert [svg.count('aria-roledescription="tick"') for svg in pictures] == [6000, 2, 2]


def test_pictures_keep_their_width_and_hidden_widgets_stay_hidden(report):
    assert [image["width"] for image in BeautifulSoup(report["pictures"], "html.parser")("img")] == ["120", "90"]
    assert text(report["hidden"]) == "shown top"


def test_formulas_in_brackets_are_typeset(report):
    assert report["brackets"].count("<msqrt>") == 5 and "[no link]" in report["brackets"]


def test_a_warning_beside_a_progress_bar_gives_away_neither_path_nor_code(report):
    assert text(report["warned"]) == "done 2 Left out of this report: a warning."
    assert text(report["paths"]) == "… PureWindowsPath('…/deck.csv')"


@pytest.mark.parametrize(
    "path",
    [
        "WindowsPath('C:/Users/Ann/deck.csv')",
        r"'C:\\Users\\Ann\\deck.csv'",
        r"d:\users\Ann Lee\deck.csv",
        r"C:\Users\O'Anne\deck.csv",
        r"\\?\C:\Users\Ann\deck.csv",
        "file:///Users/ann/deck.csv",
        "file:///C:/Users/Ann%20Lee/deck.csv",
        "file://localhost/Users/ann/deck.csv",
        "/mnt/c/Users/Ann/deck.csv",
        "PosixPath('/home/ann') and deck.csv",
        "deck.csv:/home/ann/bin",
        "<td>/Users/ann.lee/deck.csv</td>",
        "C:%5CUsers%5CAnn%5Cdeck.csv",
    ],
)
def test_a_home_folder_goes_however_it_is_written(path):
    for written in (path, str(escape(path))):
        assert not re.search("(?i)ann|lee", without_paths(written)) and "deck.csv" in without_paths(written)


def test_the_notebooks_own_folder_goes_wherever_it_is():
    folder = Path("/media/Ann & Bo's games")
    for written in (folder.as_posix(), quote(folder.as_posix()), str(escape(folder))):
        assert without_paths(f"in {written}/deck.csv", folder) == "in …/deck.csv"


def test_a_panel_in_a_box_keeps_its_live_controls(report):
    (grid,) = grids(report["boxed"])
    assert len(grid) > 1 and text(report["boxed"]).startswith("Length")
    assert text(report["boxed"]).endswith(f"{TAG} {TAG} {TAG}")


def test_what_is_left_out_is_named(report):
    assert re.findall(r"Left out of this report: (.*?)\.</p>", report[""] + report["missing"]) == [
        "the picture “far”",
        "the widget “Password”",
        "the widget “Roll”",
        "a script",
        "a table to play Doomsday Race at",
        "a chart that cannot be drawn without a network",
        "a warning",
    ]


def test_nothing_runs_is_fetched_or_leaks(report):
    soup = BeautifulSoup("".join(report.values()), "html.parser")
    assert not soup.select('script:not([type="application/gzip"]), [onerror], img:not([src^="data:"])')
    assert not re.search("hunter2|example.invalid", str(soup))


def test_the_kernel_is_reached_over_an_encrypted_link(report):
    assert text(report["link"]) == "True"
