"""The whole workbook as a handout, beside stock nbconvert on the same notebooks. It takes several minutes."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from designlab.files.places import SHIPPED


def timed(cache, *command):
    began = perf_counter()
    environment = os.environ | {"DESIGNLAB_CACHE": str(cache)}
    subprocess.run([sys.executable, "-m", *command], env=environment, check=True, capture_output=True)
    return perf_counter() - began


def main():
    notebooks = sorted(SHIPPED.glob("notebooks/*.ipynb"))
    with TemporaryDirectory() as scratch:
        handout, pages = Path(scratch, "handout.html"), Path(scratch, "pages")
        convert = ("nbconvert", "--execute", "--to", "html", "--no-input", "--output-dir", pages, *notebooks)
        for cache in ("Cold", "Warm"):
            ours = timed(Path(scratch, "ours"), "designlab", "share", handout)
            stock = timed(Path(scratch, "stock"), *convert)
            print(f"- {cache} cache: designlab share {ours:.0f} s, nbconvert {stock:.0f} s, {stock / ours:.2f}×")
        size = sum(page.stat().st_size for page in pages.iterdir())
        print(f"- One live file of {handout.stat().st_size / 1e6:.1f} MB; still ones of {size / 1e6:.1f} MB in all")


if __name__ == "__main__":
    main()
