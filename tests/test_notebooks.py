import re

import nbformat
import pytest

from designlab import production
from designlab.files.places import SHIPPED
from designlab.views.handout.page import make_handout
from designlab.views.session import Bench, Plan
from tests.views.notebooks import grids

NOTEBOOKS = sorted(SHIPPED.glob("notebooks/*.ipynb"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_can_be_shared(path):
    html = make_handout([path], Plan(games=10))
    code = "\n".join(cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == "code")
    assert len(grids(html)) == len(re.findall(r"^(?:sweep_|seek_|compare_)?panel\(", code, re.MULTILINE))
    assert '<p class="dl-problem">' not in html
    assert "<strong>Try:" not in html


def test_the_market_can_be_shared_under_rules_with_no_quarter_cube():
    plan = Plan(Plan.pack([Bench(production.Rules(quarter_ends="rounds"))]))
    html = make_handout([SHIPPED / "notebooks/07-production-market.ipynb"], plan)
    assert "draws the quarter cube 51.7% of the time" in html
    assert "so no shipment ends it" in html


def test_links_lead_somewhere_and_the_start_page_has_them_all():
    links = {path.name: set(re.findall(r"[\w-]+\.ipynb", path.read_text(encoding="utf-8"))) for path in NOTEBOOKS}
    assert all(targets <= links.keys() for targets in links.values())
    assert links["00-start.ipynb"] == links.keys() - {"00-start.ipynb"}
    findings = (SHIPPED / "notebooks/13-findings.ipynb").read_text(encoding="utf-8")
    for page, heading in re.findall(r"([\w-]+\.ipynb)#([\w'-]+)", findings):
        assert f"## {heading.replace('-', ' ')}" in (SHIPPED / "notebooks" / page).read_text(encoding="utf-8")
