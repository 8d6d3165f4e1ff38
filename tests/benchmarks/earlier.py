"""An earlier commit of this repository, for benchmarks that set it beside this checkout."""

import re
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]
LAST_RELEASE = "af1c0c6"


@contextmanager
def checkout(commit=LAST_RELEASE):
    """A temporary folder with that commit's files."""
    with TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        yield Path(folder)


@contextmanager
def imported(module, commit=LAST_RELEASE):
    """One of that commit's modules, loaded beside today's by renaming its package to `released`."""
    with checkout(commit) as folder:
        for file in (folder / "designlab").rename(folder / "released").rglob("*.py"):
            file.write_text(re.sub(r"\b(from|import) designlab\b", r"\1 released", file.read_text("utf-8")), "utf-8")
        sys.path.append(str(folder))
        yield import_module(f"released.{module}")
