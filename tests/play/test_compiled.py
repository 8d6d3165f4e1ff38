"""The machine code is made once, kept outside the install, and made again when anything in it changes."""

import os
import subprocess
import sys

CONSTANTS = "TIMES = {}\n"
GAME = """
from constants import TIMES
from designlab.play.compiled import ask_host, compiled, entry_point

@compiled
def scaled(number):
    return TIMES * number

@entry_point
def play(number):
    return scaled(ask_host(number, 0, 0, 0))

print(play(lambda number, *_: number + 1, 20))
"""


def test_two_programs_compile_once_between_them_and_a_changed_constant_is_noticed(tmp_path):
    def start():
        settings = {"DESIGNLAB_COMPILED": str(tmp_path / "kept"), "PYTHONDONTWRITEBYTECODE": "1"}
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen([sys.executable, "game.py"], cwd=install, env=os.environ | settings, **pipes)

    (install := tmp_path / "install").mkdir()
    (install / "game.py").write_text(GAME)
    (install / "constants.py").write_text(CONSTANTS.format(2))
    together = [program.communicate() for program in (start(), start())]
    assert [printed for printed, _ in together] == ["42\n"] * 2 and any("Compiling" in said for _, said in together)
    assert len(list(tmp_path.rglob("*.nbc"))) == 1 and len(list(install.iterdir())) == 2
    assert start().communicate() == ("42\n", "")
    (install / "constants.py").write_text(CONSTANTS.format(3))
    assert start().communicate()[0] == "63\n"


def test_exact_answers_never_import_numba():
    program = """
import sys
from designlab import die_race
from designlab.catalogue import QUESTIONS
rules = die_race.Rules.basic(fuel=12)
ruled = rules.with_changes(house_rules=[{"when": "bomb", "do": "move"}])
[QUESTIONS[name](ruled) for name in ("sprint", "bomb-timing", "game-draws", "bomb-gaps")]
[QUESTIONS[name](rules) for name in ("advise", "best-moves", "solo-chart", "rule-of-thumb", "tie-causes")]
QUESTIONS["race-seats"](rules, habits=(3,)), die_race.solve(rules)
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
