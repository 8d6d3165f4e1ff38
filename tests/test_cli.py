import csv
import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from designlab import cli, die_race
from designlab.catalogue import QUESTIONS
from designlab.files.places import SHIPPED
from designlab.session.served import stop_serving
from designlab.session.store import Documents
from tests.share.sent import SHORT, result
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
    assert "final_bomb, next_bomb, shared" in designlab("ask", "race-seats", "--settings")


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


def test_ask_sets_any_number_of_rules_files_side_by_side(designlab, tmp_path):
    for name, fuel in (("a", 10), ("b", 20), ("c", 30)):
        die_race.Rules.basic(fuel=fuel).save(f"{name}.toml")
    (tmp_path / "deck.csv").write_text("name,count\nFuel,4\nBomb,4\nDynamite,")
    (tmp_path / "d.toml").write_text('deck = "deck.csv"')

    def ask(names):
        files = [part for name in names for part in ("--rules", f"{name}.toml")]
        return json.loads(designlab("ask", "game-draws", *files, "--set", "ending_bomb=2", "--format", "json"))

    assert re.search(r"\b6\b.*\b10\b", ask("ab")["headline"])
    assert ask("ab")["strategies"] == ["Baseline: a", "Variant: b"]
    four = ask("abcd")
    assert (
        four["settings"] == ["Ending bomb: 2", "Draws to check: 20"] and "Fuel cards: 20, in “b”" in four["assumptions"]
    )
    assert [four["table"][0][name]["value"] for name in "abcd"] == [6, 10, 14, 4]
    assert four["table"][0]["Leads"] == "c" and "A blank count is 1" in four["notice"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("ask sprnt", "Did you mean 'sprint'"),
        ("ask sprint --set dice=101", "from 1 to 100"),
        ("ask sprint --set dice=1 --set dice=2", "dice is given two values"),
        ("sweep sprint --over dice --rules a.toml --rules b.toml", "--rules is given 2 times"),
        ("kit kit.html --baseline a.toml --baseline b.toml", "--baseline is given 2 times"),
        ("ask sprint --set dice", "NAME=VALUE"),
        ("ask sprint --set score=9**9**9", "too large"),
        ("ask sprint --rules nowhere.toml", "nowhere.toml"),
        ("ask sprint --output table.ipynb", "must end in"),
        ("sweep sprint --over dice=a..b", "takes whole numbers"),
        ("sweep sprint --over dice=1..9..0", "takes whole numbers"),
        ("sweep sprint --over target=1..999999999", "limit of 2,500"),
        ("fix race-seats --goal gap", "METRIC<=2%"),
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


@pytest.mark.parametrize(
    "command",
    [
        "ask game-draws --set deck=deck.csv --output deck.csv",
        "ask game-draws --set deck=deck.csv#count=count --output ./deck.csv",
        "sweep game-draws --rules mine.toml --over ending_bomb=1,2 --output deck.csv",
        "ask playtest --set file=notes.csv --output notes.csv",
        "aid deck.html --set deck=deck.html",
    ],
)
def test_no_command_writes_over_its_input(designlab, tmp_path, command):
    deck = "name,count\nFuel,9\nBomb,4"
    files = {"deck.csv": deck, "deck.html": deck, "mine.toml": 'deck = "deck.csv"', "notes.csv": "dice,distance\n1,2"}
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert "will not write over it" in designlab(*command.split(), status=2)
    assert {name: (tmp_path / name).read_text() for name in files} == files


def test_what_was_assumed_in_a_deck_is_said_wherever_it_is_used(designlab, tmp_path):
    (tmp_path / "deck.csv").write_text("name,count\nFuel,9\nBomb,4\nDynamite,")
    (tmp_path / "mine.toml").write_text('deck = "deck.csv"')
    note = "In deck.csv: A blank count is 1: row 4."
    assert note in designlab("ask", "game-draws", "--set", "deck=deck.csv")
    designlab("ask", "game-draws", "--set", "deck=deck.csv", "--output", "out.csv")
    assert note in (tmp_path / "out.csv").read_text("utf-8")
    assert note in json.loads(designlab("ask", "game-draws", "--rules", "mine.toml", "--format", "json"))["notice"]
    designlab("aid", "aid.html", "--rules", "mine.toml")
    assert note in (tmp_path / "aid.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sheet", "status", "said"),
    [
        ("name,count\nGuard,5\nBomb,1\nSpy,1", 0, "your own game"),
        ("type,quantity\nWood,8", 0, "That gives 8 pieces"),
        ("name,points\nDuke,3\nKing,5", 0, "your own game"),
        ("name,count\nFuel,30\nBomb,4\nDynamit,1", 2, "row 4: There is no card called 'Dynamit'"),
        ("name,count,effect\nFuel,30,\nBomb,4,bom", 2, "row 3: There is no effect called 'bom'"),
        ("colour,brown,black,white,tan\nblue,1,two,0,0", 2, "row 2: Black must be a whole number"),
        ("Players,First player,Winner\nAnn & Bob,Bob,Ann", 0, "a playtest check"),
        ("dice,distance\n2,far", 2, "row 2: Distance must be"),
        ('{"cards": [{"name": "Fuel"}]}', 2, "It is JSON"),
    ],
)
def test_check_tells_what_kind_of_sheet_it_is_given(designlab, tmp_path, sheet, status, said):
    (tmp_path / "sheet.csv").write_text(sheet)
    assert said in designlab("check", "sheet.csv", status=status)


def test_sweep_takes_ranges_and_lists(designlab):
    def table(*arguments):
        return list(csv.reader(io.StringIO(designlab("sweep", *arguments, "--format", "csv"))))[1:]

    rows = table("game-draws", "--over", "fuel=10..20..5", "--over", "ending-bomb=1,2", "--metric", "Average")
    assert [row[:3] for row in rows] == [[f"{f}", f"{n}", f"{n * (f + 15) / 5}"] for f in (10, 15, 20) for n in (1, 2)]
    assert [row[:2] for row in table("sprint", "--set", "dice=1", "--over", "die_faces=1,3;2,6")] == [
        ["1, 3", "2.0"],
        ["2, 6", "4.0"],
    ]


def test_fix_lists_its_ideas_and_finds_a_fix(designlab):
    assert "Fuel cards" in designlab("fix", "game-draws")
    printed = designlab("fix", "game-draws", "--goal", "Average=35..40", "--try", "Fuel cards")
    assert "Try “Fuel cards: 44”. That gives “Average” 35.4 (from 33)." in printed


def test_redirected_output_is_utf_8_whatever_the_code_page():
    command = [sys.executable, "-m", "designlab", "ask", "sprint", "--set", "die_faces=-1,-2"]
    assert "−" in subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}).decode()


def test_a_kernel_that_cannot_start_is_a_short_message(designlab, tmp_path, monkeypatch):
    notebook = write_notebook(tmp_path / "a.ipynb", "# A")
    monkeypatch.setattr(sys, "executable", str(tmp_path / "no-python"))
    assert "could not start its kernel" in designlab("share", "out.html", "--notebook", notebook, status=2)


def test_a_kit_and_cards_are_made_and_results_come_back(designlab, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path / "home"))
    SHORT.save("short.toml", name="Short race")
    designlab(
        "kit", "kit.html", "--rules", "short.toml", "--baseline", "short.toml", "--note", "Hi", "--question", "Fun?"
    )
    assert all(text in (tmp_path / "kit.html").read_text("utf-8") for text in ("Short race", "<p>Hi</p>", "Fun?"))
    designlab("cards", "cards.pdf", "--rules", "short.toml", "--paper", "Letter")
    assert (tmp_path / "cards.pdf").read_bytes().startswith(b"%PDF")
    assert "not for Doomsday Race" in designlab("kit", "kit.html", "--game", "doomsday", status=2)
    (tmp_path / "chat.txt").write_text(result(1, answers=[("Fun?", "[red]Yes\x1b[2J")]).code)
    said = designlab("results", "chat.txt", "chat.txt")
    assert all(text in said for text in ("Added 1 result", "Short race: 1 game", "[red]Yes [2J"))
    assert "Short race: 0 games" in designlab("results", "--drop", 1)
    assert "Short race: 1 game" in designlab("results", "--restore", 1)


def test_the_terminals_qr_code_has_its_own_colours(designlab, tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.1")
    monkeypatch.setattr("designlab.cli.sharing.sleep", lambda _: stop_serving(Documents()))
    SHORT.save("short.toml")
    printed = designlab("kit", "kit.html", "--rules", "short.toml", "--baseline", "short.toml", "--serve")
    rows = [line for line in printed.splitlines() if "█" in line]
    assert len(rows) > 15 and all(row.startswith("\x1b[38;5;231m\x1b[48;5;16m██") for row in rows)


@pytest.mark.parametrize(
    ("flags", "numbers"),
    [([], "00 01 02 03 04 05 06 10 11 13"), (["--game", "production"], "07 08 13"), (["--game", "all"], None)],
)
def test_the_report_is_of_one_game_unless_more_are_asked_for(designlab, monkeypatch, flags, numbers):
    monkeypatch.setattr(
        "designlab.share.report.page.make_report", lambda paths, *_: " ".join(p.name[:2] for p in paths)
    )
    designlab("share", "out.html", *flags)
    assert Path("out.html").read_text() == (numbers or " ".join(f"{n:02}" for n in range(14)))


def test_ranges_and_single_values_mix_in_a_sweep(designlab):
    printed = designlab("sweep", "dice-pool", "--over", "dice=2..4,8", "--metric", "Average", "--format", "csv")
    assert [row["Dice"] for row in csv.DictReader(io.StringIO(printed))] == ["2", "3", "4", "8"]
