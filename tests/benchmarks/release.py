"""How soon a verdict comes, beside the last release. Name parts to run only those.

Each figure is the processor time of a new process with an empty cache, on one core.
"""

import json
import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from tests.benchmarks.earlier import ROOT, checkout

WORKER = """
import json, sys, time, joblib
import scipy.sparse, scipy.special
from designlab import workbook
from designlab.catalogue import find_question
from designlab.die_race import Rules, SelfTaught, simulate
from designlab.model import Estimate
from designlab.whatif import Target, find_fix

def findings():
    "The answer of each headline of the Findings page, which is run with stand-ins for its widgets."
    asked, names = [], {"__name__": "__main__"}
    workbook.headline = lambda question, **settings: asked.append((find_question(question), settings))
    workbook.say = workbook.rules_bar = workbook.share_button = lambda *_: None
    for cell in json.load(open("notebooks/13-findings.ipynb", encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
            names["display"] = lambda _: None
    for question, settings in asked:
        began = time.process_time()
        answer = question(**settings)
        yield question.name, time.process_time() - began, margins(answer.metrics)

def margins(figures):
    return {name: value.margin for name, value in figures.items() if isinstance(value, Estimate)}

began = time.process_time()
with joblib.parallel_config(backend="sequential"):
    result = eval(sys.argv[1])
print(json.dumps([time.process_time() - began, result]))
"""
UNSEEN_HOUSE_RULES = {
    "A long sprint sends the others back 4": {
        "when": "sprint",
        "who": "others",
        "do": "move",
        "amount": -4,
        "only_if": "dice > 3",
    },
    "A sprinter keeps two cards from the next bomb": {"when": "sprint", "do": "keep", "amount": 2},
    "Whoever is 15 behind rolls two more dice": {"when": "roll", "do": "dice", "amount": 2, "only_if": "lead < -14"},
}
"""None is in the mix that the shipped networks were taught under."""
GAP_MARGIN = 0.015


def cold(tree, expression):
    """The seconds that an expression takes in that tree, and its value."""
    with TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPATH": str(tree), "DESIGNLAB_CACHE": cache, "OPENBLAS_NUM_THREADS": "1"}
        output = subprocess.check_output([sys.executable, "-c", WORKER, expression], cwd=tree, env=environment)
    return json.loads(output.splitlines()[-1])


def games_saved(released):
    """An interval's width goes by the root of the games, so the saving is the square of the ratio of widths."""
    cases = {"Full deck": "Rules()", "Full deck for four": "Rules(players=4)", "Basic game": "Rules.basic()"}
    cases |= {name: f"Rules(house_rules=[{rule}])" for name, rule in UNSEEN_HOUSE_RULES.items()}
    for name, rules in cases.items():
        width = f"simulate({rules}, [SelfTaught(learn=False)] * {rules}.players, 3000).wins[0].margin"
        (old_time, old), (new_time, new) = cold(released, width), cold(ROOT, width)
        print(f"- {name}: {(old / new) ** 2:.1f} times fewer games, each {new_time / old_time:.2f} as long", flush=True)


def seat_gap(released):
    """Each side plays as many games as a trial run shows that it needs, with its default player."""
    name, rule = next(iter(UNSEEN_HOUSE_RULES.items()))

    def margin(tree, **settings):
        asked = f"find_question('race-seats')(house_rules=[{rule}], other_counts=False, **{settings})"
        return cold(tree, f"{asked}.metrics['Seat gap'].margin")

    times = []
    for tree in (released, ROOT):
        games = round(2_000 * (margin(tree, games=2_000, learn=False)[1] / GAP_MARGIN) ** 2 * 1.05)
        seconds, reached = margin(tree, games=games)
        print(f"  {games:,} games and {seconds:.1f} s for ±{reached * 100:.2f}")
        times.append(seconds)
    print(f"- The seat gap when “{name}”: {times[0] / times[1]:.1f} times as fast", flush=True)


def guided_fix(released):
    """The search of the released first steps, for two players; and today's, which is for two, three and four."""
    ideas = ["A head start for later seats", "Starting fuel for later seats", "A shorter first turn"]

    def search(tree, gap, goal, **settings):
        goals = f"[Target({gap!r}, at_most={goal}), Target('Tie for first', at_most=0.05)]"
        found = f"find_fix(find_question('race-seats'), Rules(), {goals}, {ideas}, {settings})"
        seconds, (headline, margins) = cold(tree, f"(lambda a: (a.headline, margins(a.rows[0])))({found})")
        print(f"  {seconds:.0f} s, ±{margins[gap] * 100:.1f}: {headline}")
        return seconds

    old = search(released, "Seat gap", 0.03, other_counts=False, games=10_000)
    duel, tables = search(ROOT, "Seat gap", 0.03, other_counts=False), search(ROOT, "Worst seat gap", 0.05)
    print(f"- Find a fix: {old / duel:.1f} times as fast; {old / tables:.1f} for all three tables", flush=True)


def findings(released):
    (old_time, old), (new_time, new) = (cold(tree, "list(findings())") for tree in (released, ROOT))
    for (name, old_seconds, before), (_, new_seconds, after) in zip(old, new, strict=True):
        widths = [after[figure] / before[figure] for figure in before if before[figure] and figure in after]
        width = f", intervals {min(widths):.2f} to {max(widths):.2f} as wide" if widths else ""
        print(f"  {name}: {old_seconds:.1f} s, now {new_seconds:.1f} s{width}")
    print(f"- Findings: {old_time:.0f} s, now {new_time:.0f} s, {old_time / new_time:.1f} times as fast", flush=True)


if __name__ == "__main__":
    with checkout() as folder:
        for part in (games_saved, seat_gap, guided_fix, findings):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(folder)
