"""A designer's own notebook in a report: what was on screen is there, and whatever is not is named."""

import re
from base64 import b64decode

import pytest
from bs4 import BeautifulSoup

from designlab.session.store import Documents
from designlab.share.report.page import make_handout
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
    "link": 'import ipykernel; print("curve_secretkey" in ipykernel.get_connection_info())',
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """The HTML that each cell gave, by its name; under "", the prose."""
    cells = [part for name, code in CELLS.items() for part in (f'say("## {name}")', code)]
    notebook = write_notebook(tmp_path_factory.mktemp("own") / "mine.ipynb", PROSE, *cells)
    html = make_handout([notebook], Documents.scratch()).split("<main>")[1].split('<p class="dl-back">')[0]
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
