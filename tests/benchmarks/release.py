"""This checkout side by side with an earlier commit: simulation, the duel, and the verdict on the cards.

Give the commit, or else it is release 0.1.0. The two take turns, so that both meet the same machine.
Release 0.1.0 needs `pip install simpleeval`.
"""

import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
WORKER = """
import resource, sys, time, joblib
from statistics import median
from designlab.catalogue import QUESTIONS
from designlab.die_race import Rules, SprintAt, Strong, simulate, solve_duel
import scipy.sparse, scipy.special
for line in sys.stdin:
    began = time.process_time()
    with joblib.parallel_config(backend="sequential"):
        result = eval(line)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(time.process_time() - began, peak, result if isinstance(result, float) else 0, flush=True)
"""


@contextmanager
def worker(tree):
    """A function from an expression to (CPU seconds, peak memory, its value), in a new process with no cache."""
    with TemporaryDirectory() as cache:
        environment = os.environ | {"PYTHONPATH": str(tree), "DESIGNLAB_CACHE": cache}
        with subprocess.Popen(
            [sys.executable, "-c", WORKER], cwd=tree, env=environment, stdin=-1, stdout=-1, text=True
        ) as process:

            def run(expression):
                print(expression, file=process.stdin, flush=True)
                return [float(number) for number in process.stdout.readline().split()]

            yield run


def main(commit="46a5cc9"):
    with TemporaryDirectory() as earlier:
        subprocess.run(
            ["tar", "-x", "-C", earlier], input=subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        )
        duels = []
        for tree in (earlier, ROOT) * 5:
            with worker(tree) as run:
                (_, imported, _), (time, peak, _) = run("0"), run("solve_duel(Rules.basic()).first_player_wins")
                duels.append((time, peak - imported, peak))
        time, own, whole = (
            median(new[n] / old[n] for old, new in zip(duels[::2], duels[1::2], strict=True)) for n in range(3)
        )
        print(f"- The 44-card duel: {time:.2f} of the time, {own:.2f} of the memory; {whole:.2f} with the imports")
        with worker(earlier) as old, worker(ROOT) as new:
            for bot in ("SprintAt(3)", "Strong()"):
                games = [f"simulate(Rules(), [{bot}] * 2, {1000 if n else 5000}, {n}, 1)" for n in range(12)]
                speed = median([old(line)[0] / new(line)[0] for line in games][1:])
                print(f"- Full-deck simulation, {bot}: {speed:.2f} of the speed")
            verdict = 'median(row["In fuel cards"].margin for row in QUESTIONS["card-worth"](seed={}).rows)'
            pairs = [(old(verdict.format(seed)), new(verdict.format(seed))) for seed in (1, 2, 3)]
            time = median(after[0] / before[0] for before, after in pairs)
            before, after = (median(pair[n][2] for pair in pairs) for n in (0, 1))
            print(f"- The card verdict: {time:.2f} of the time, within {after:.2f} fuel cards against {before:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
