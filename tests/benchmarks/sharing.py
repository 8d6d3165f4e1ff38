"""A kit from cold and under a second name; results by the thousand; and the report beside nbconvert.

python -m tests.benchmarks.sharing [report]

The report takes several minutes.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

from designlab.files.places import SHIPPED
from designlab.playtests.codes import result_in
from designlab.playtests.inbox import keep_results
from tests.share.sent import kept_games, result


def timed(cache, *command):
    began = perf_counter()
    places = {"DESIGNLAB_CACHE": cache, "DESIGNLAB_HOME": cache.with_name("no working copy")}
    environment = os.environ | {name: str(place) for name, place in places.items()}
    subprocess.run([sys.executable, "-m", *command], env=environment, cwd=SHIPPED, check=True, capture_output=True)
    return perf_counter() - began


def kit_and_results(scratch):
    kit = scratch / "kit.html"
    cold, again = (timed(scratch / "cache", "designlab", "kit", kit, "--name", name) for name in ("Red", "Blue"))
    print(f"- A kit of {kit.stat().st_size / 1e6:.2f} MB: {cold:.1f} s from cold, {again:.1f} s under a second name")
    os.environ["DESIGNLAB_HOME"] = str(scratch / "home")
    for count in (1_000, 4_000, 10_000):
        parts = {"names": ["Ann", "Bo"], "scores": []}
        keep_results(result(n, phone=str(n % 2), played=10**12 + 1000 * n, **parts) for n in range(count))
        result_in.cache_clear()
        began = process_time()
        assert all(game.outcome and game.remarks is not None for game in kept_games())
        listed = process_time()
        keep_results([result(f"one more than {count}")])
        print(f"- {count:,} results: {listed - began:.2f} s to list, {process_time() - listed:.2f} s to add one")


def report_beside_nbconvert(scratch):
    notebooks = sorted(SHIPPED.glob("notebooks/*.ipynb"))
    handout, pages = scratch / "handout.html", scratch / "pages"
    convert = ("nbconvert", "--execute", "--to", "html", "--no-input", "--output-dir", pages, *notebooks)
    for cache in ("Cold", "Warm"):
        ours = timed(scratch / "ours", "designlab", "share", handout, "--game", "all")
        stock = timed(scratch / "stock", *convert)
        print(f"- {cache} cache: designlab share {ours:.0f} s, nbconvert {stock:.0f} s, {stock / ours:.2f}×")
    size = sum(page.stat().st_size for page in pages.iterdir())
    print(f"- One live file of {handout.stat().st_size / 1e6:.1f} MB; still ones of {size / 1e6:.1f} MB in all")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        if sys.argv[1:]:
            report_beside_nbconvert(Path(folder))
        else:
            kit_and_results(Path(folder))
