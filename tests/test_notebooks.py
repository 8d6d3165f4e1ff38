import ast
import re

import nbformat
import pytest

from designlab import production
from designlab.catalogue import QUESTIONS
from designlab.files.places import SHIPPED
from designlab.session.notebook import ReportOptions
from designlab.session.store import Documents
from designlab.session.working_rules import WorkingRules
from designlab.share.report.page import make_report
from designlab.views.markup import chart_library
from tests import few_games
from tests.views.notebooks import grids

NOTEBOOKS = sorted(SHIPPED.glob("notebooks/*.ipynb"))
FEW_GAMES = f"""
import pytest, runpy
runpy.run_path({few_games.__file__!r})["cut_short"](pytest.MonkeyPatch())
"""
PANELS = ("panel", "sweep_panel", "seek_panel", "compare_panel", "scorecard_panel", "fix_panel")


def cells(path, kind):
    return [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def panels(path):
    nodes = (node for cell in cells(path, "code") for node in ast.walk(ast.parse(cell.source)))
    return [node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "id", "") in PANELS]


@pytest.fixture
def draft(tmp_path, tmp_path_factory, monkeypatch):
    """A function that gives the report of a shipped notebook, with few games."""
    chart_library()  # from the usual cache
    monkeypatch.setenv("DESIGNLAB_CACHE", str(tmp_path_factory.getbasetemp() / "cache of drafts"))

    def report(path, store):
        notebook = nbformat.read(path, 4)
        notebook.cells.insert(0, nbformat.v4.new_code_cell(FEW_GAMES))
        nbformat.write(notebook, tmp_path / path.name)
        return make_report([tmp_path / path.name], store, ReportOptions(games=10))

    return report


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_can_be_shared(path, draft):
    assert not any(cell.outputs for cell in cells(path, "code"))
    html = draft(path, Documents())
    assert len(grids(html)) == len(panels(path))
    assert '<p class="dl-problem">' not in html
    assert "<strong>Try:" not in html and "Do it yourself" not in html


def test_the_market_can_be_shared_under_rules_with_no_quarter_cube(draft):
    WorkingRules(production.Rules, store := Documents.scratch()).change({"quarter_ends": "rounds"})
    assert "so no shipment ends it" in draft(SHIPPED / "notebooks/07-production-market.ipynb", store)


def test_there_are_few_panels_and_none_has_a_player_count_of_its_own():
    calls = [call for path in NOTEBOOKS for call in panels(path)]
    assert len(calls) <= 48
    assert not any(keyword.arg == "players" for call in calls for keyword in call.keywords)


def test_instructions_are_tagged_and_name_real_questions():
    for cell in (cell for path in NOTEBOOKS for cell in cells(path, "markdown")):
        if re.search(r"\*\*Try:|\b([Pp]ress \*|[Uu]pload|slider\b|More settings|cell above)", cell.source):
            assert cell.metadata.get("tags") == ["workbook-only"], cell.source
        assert set(re.findall(r'`"([a-z-]+)"`', cell.source)) <= QUESTIONS.keys()


def test_every_page_opens_with_the_same_bar_and_every_link_leads_somewhere():
    texts = {path.name: path.read_text(encoding="utf-8") for path in NOTEBOOKS}
    (bar,) = {nbformat.read(path, 4).cells[0].source for path in NOTEBOOKS}
    assert set(re.findall(r"[\w-]+\.ipynb", bar)) == set(re.findall(r"[\w-]+\.ipynb", str(texts))) == texts.keys()
    for page, heading in re.findall(r"([\w-]+\.ipynb)#([\w'-]+)", "".join(texts.values())):
        assert f"## {heading.replace('-', ' ')}" in texts[page]
