import csv
import io
import json
import sys

import pytest

from designlab import cli, die_race
from designlab.catalogue import QUESTIONS
from designlab.files.places import SHIPPED
from tests.views.notebooks import grids, write_notebook


@pytest.fixture
def designlab(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["designlab", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            cli.main()
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def test_ask_lists_the_questions_and_their_settings(designlab):
    listed = designlab("ask")
    assert all(name in listed for name in QUESTIONS)
    assert "final_bomb, next_bomb, shared" in designlab("ask", "duel", "--settings")


def test_ask_answers_in_each_format(designlab, tmp_path):
    die_race.Rules.basic().save("basic.toml")
    arguments = ("ask", "game-draws", "--rules", "basic.toml", "--set", "ending_bomb=2")
    assert "18 draws on average" in designlab(*arguments)
    assert "Changed: Ending bomb: 2 (usually 3)" in designlab(*arguments)
    assert json.loads(designlab(*arguments, "--format", "json"))["metrics"]["Average"]["exact"] == "18"
    rows = list(csv.DictReader(io.StringIO(designlab(*arguments, "--format", "csv"))))
    assert sum(float(row["Chance"]) for row in rows) == pytest.approx(1)
    designlab(*arguments, "--output", "chart.svg")
    assert "18 draws on average" in (tmp_path / "chart.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ask sprnt", "Did you mean 'sprint'"),
        ("ask sprint --set dice=101", "from 1 to 100"),
        ("ask sprint --set dice", "NAME=VALUE"),
        ("ask sprint --set score=9**9**9", "too large"),
        ("ask sprint --rules nowhere.toml", "nowhere.toml"),
        ("ask sprint --output table.ipynb", "must end in"),
        ("check nowhere.csv", "nowhere.csv"),
        ("share out.html --notebook nowhere.ipynb", "cannot be read"),
        ("share no/where.html", "no folder"),
        ("share out.html --live sprint=dice,target", "Keep fewer live"),
        ("share out.html --live sprint=score", "no slider or menu"),
    ],
)
def test_bad_input_is_a_short_message(designlab, arguments, cause):
    assert cause in designlab(*arguments.split(), status=2)


@pytest.mark.parametrize("path", sorted(SHIPPED.glob("data/*/*.*")), ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_shipped_file_checks(designlab, path):
    assert f"{path.name} is fine for" in designlab("check", path)


def test_check_prints_users_text_as_text(designlab, tmp_path):
    (tmp_path / "deck.csv").write_text("name,count,fuel\nBomb,4,\n[bold]Can[/red],2,3\n")
    assert "2 × [bold]Can[/red]" in designlab("check", "deck.csv")


def test_share_uses_the_rules_and_live_controls_given(designlab, tmp_path):
    die_race.Rules.basic().save("basic.toml")
    notebook = write_notebook(tmp_path / "a.ipynb", "# A", 'panel("game-draws")')
    designlab("share", "out.html", "--notebook", notebook, "--rules", "basic.toml", "--live", "game-draws=")
    (grid,) = grids((tmp_path / "out.html").read_text(encoding="utf-8"))
    assert list(grid) == [""]
    assert "27 draws on average" in grid[""]["summary"]


def test_a_failing_cell_is_named_and_the_earlier_file_is_kept(designlab, tmp_path):
    (tmp_path / "out.html").write_text("earlier")
    notebook = write_notebook(tmp_path / "broken.ipynb", "# A", "1 / 0")
    message = designlab("share", "out.html", "--notebook", notebook, status=2)
    assert "broken.ipynb, cell 3 (1 / 0) failed. ZeroDivisionError" in message
    assert (tmp_path / "out.html").read_text() == "earlier"


def test_the_aid_follows_the_settings(designlab, tmp_path):
    designlab("aid", "aid.html", "--set", "fuel=8")
    assert "The deck has 22 cards" in (tmp_path / "aid.html").read_text(encoding="utf-8")
