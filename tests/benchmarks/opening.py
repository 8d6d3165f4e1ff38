"""Opening a page to its first answer, cold, in JupyterLab under Chromium, beside a notebook that only imports.

Each page gets a new server, browser context, working copy and cache. Name notebooks ("02", "13") to open only those,
or "kernel" for just the kernel's share, with no browser.
"""

import os
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import monotonic

from designlab.files.places import SHIPPED
from tests.browser.harness import chromium, server, watched_page
from tests.views.notebooks import write_notebook

ANSWER = ".dl-surface :is(.dl-headline, .dl-finding), .dl-surface .dl-says"
PAGES_BETWEEN = 4
IN_A_KERNEL = """
from time import process_time
import ipykernel.kernelapp
bare = process_time()
from designlab.workbook import panel
panel("sprint").answer
print(f"- Processor time: {bare:.2f} s to load a bare kernel, and {process_time() - bare:.2f} s more to a first answer")
"""


def seconds(browser, name=None):
    with TemporaryDirectory() as scratch:
        folder, os.environ["DESIGNLAB_CACHE"] = Path(scratch), str(Path(scratch, "cache"))
        if not name:  # under the start page's name, it runs as it opens
            (folder / "home/notebooks").mkdir(parents=True)
            write_notebook(folder / "home/notebooks/00-start.ipynb", "# Imports", "print('imported')")
        with server(folder) as lab, watched_page(browser) as page:
            began = monotonic()
            page.goto(lab.url(f"lab/tree/notebooks/{name or '00-start.ipynb'}"))
            page.wait_for_selector(ANSWER if name else ".jp-OutputArea-output pre", state="attached")
            return monotonic() - began


def main():
    subprocess.run([sys.executable, "-c", IN_A_KERNEL], check=True)
    if sys.argv[1:] == ["kernel"]:
        return
    names = [path.name for path in sorted(SHIPPED.glob("notebooks/*.ipynb"))]
    names = [name for name in names if name.startswith(tuple(sys.argv[1:]) or "")]
    imports, pages = [], {}
    with chromium() as browser:
        for number, name in enumerate(names):
            if number % PAGES_BETWEEN == 0:
                imports.append(seconds(browser))
            pages[name] = seconds(browser, name)
    print(f"- Only importing: median {median(imports):.1f} s ({min(imports):.1f} to {max(imports):.1f})")
    for name, taken in pages.items():
        print(f"- {name}: {taken:.1f} s, {taken / median(imports):.1f}×")


if __name__ == "__main__":
    main()
