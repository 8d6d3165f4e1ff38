"""The shipped pages as JupyterLab and the app run them, without a kernel."""

import ast
import re
from unittest.mock import Mock

import altair as alt
import nbformat
import pytest
from markupsafe import escape

from designlab.catalogue import QUESTIONS
from designlab.files.places import SHIPPED
from designlab.launch.app import before_running
from designlab.session.notebook import DO_IT_YOURSELF
from designlab.views.widgets.panel import Panel
from designlab.views.widgets.worker import Worker

PAGES = sorted(SHIPPED.glob("notebooks/*.ipynb"))


def run(cells):
    """Run these cells in turn, and give what each ends on."""
    shell, results = {}, []
    for cell in cells:
        if cell.cell_type == "code":
            *steps, last = ast.parse(cell.source).body
            exec(compile(ast.Module(steps, []), "cell", "exec"), shell)
            is_value = isinstance(last, ast.Expr)
            results.append(eval(ast.unparse(last), shell) if is_value else exec(ast.unparse(last), shell))
    return results


def in_the_app(path):
    before_running(Mock(), notebook := nbformat.read(path, 4), "")
    return notebook.cells


def test_every_question_is_reached_by_pressing_a_button_on_its_page(monkeypatch):
    """The app has no cell that Lab lacks, so this holds for both. No answer is worked out."""
    monkeypatch.setattr(Worker, "submit", lambda *_: None)
    reached = set()
    for path in PAGES:
        cells = [cell for cell in in_the_app(path) if re.search(r"panel\(|\bimport |^def ", cell.source, re.M)]
        for view in (shown for shown in run(cells) if isinstance(shown, Panel)):
            view.connect()
            for name in [view.question.name, *re.findall(r'data-action="question" data-value="(.+?)"', view.html)]:
                view.act("question", name)
                assert f'"dl-title">{escape(view.question.title)}<' in view.html and 'value="tab.Answer"' in view.html
                reached.add(view.question.name)
    assert QUESTIONS.keys() - reached == set()


@pytest.mark.parametrize(
    ("page", "printed"),
    [
        ("01-sprints", "chance 41/108"),
        ("02-bombs", "chance 5525/135751"),
        ("06-race-balance", r"The first to sprint wins \d\d\.\d% ± \d\.\d%"),
        ("07-production-market", "chance 9/13"),
    ],
)
def test_a_lesson_runs_ends_on_a_chart_and_is_not_in_the_app(page, printed, capsys):
    path = SHIPPED / f"notebooks/{page}.ipynb"
    _, _, imports, *cells = nbformat.read(path, 4).cells
    lesson = [cell for cell in cells if DO_IT_YOURSELF in cell.metadata.get("tags", ())]
    for cell in lesson:
        cell.source = cell.source.replace("games=1000", "games=250")
    with alt.renderers.enable("default"):  # which puts back the renderer that a lesson changes
        *_, chart = run([imports, *lesson])
    assert re.search(printed, capsys.readouterr().out)
    assert all(chart.to_dict()["datasets"].values())
    assert lesson[0].source.startswith("## Do it yourself")
    assert not any("Do it yourself" in cell.source for cell in in_the_app(path))
