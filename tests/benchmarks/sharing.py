"""A kit beside the whole report of another copy of designlab, such as a release; or this report beside nbconvert.

python -m tests.benchmarks.sharing [FOLDER OF THE OTHER COPY]

Either takes several minutes.
"""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from designlab.files.places import SHIPPED


def timed(cache, *command, copy=SHIPPED):
    began = perf_counter()
    places = {"DESIGNLAB_CACHE": cache, "DESIGNLAB_HOME": cache.with_name("no working copy"), "PYTHONPATH": copy}
    environment = os.environ | {name: str(place) for name, place in places.items()}
    subprocess.run([sys.executable, "-m", *command], env=environment, cwd=copy, check=True, capture_output=True)
    return perf_counter() - began


def kit_beside(scratch, other):
    """The kit is timed before and after, in case the machine's load changes, and the slower counts."""
    kit, handout = scratch / "kit.html", scratch / "other.html"
    before = timed(scratch / "before", "designlab", "kit", kit)
    whole = timed(scratch / "other", "designlab", "share", handout, copy=other)
    ours = max(before, timed(scratch / "after", "designlab", "kit", kit))
    print(f"- Cold cache: the kit {ours:.1f} s, the other copy's handout {whole:.0f} s, {whole / ours:.1f}×")
    print(f"- The kit is {kit.stat().st_size / 1e6:.2f} MB, and the handout {handout.stat().st_size / 1e6:.1f} MB")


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
            kit_beside(Path(folder), Path(sys.argv[1]).resolve())
        else:
            report_beside_nbconvert(Path(folder))
