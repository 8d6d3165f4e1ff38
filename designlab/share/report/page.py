"""The report itself: notebooks are run, and bound into one page."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from datetime import date
from pathlib import Path
from threading import Event
from typing import Any

import nbformat
from markupsafe import Markup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from traitlets.config import Config

from designlab.errors import InputError
from designlab.model import progress
from designlab.session.notebook import DO_IT_YOURSELF, KERNEL_SETTINGS, REPORT_VARIABLE, ReportOptions
from designlab.session.store import Documents
from designlab.share.pages import web_page
from designlab.share.report.cells import cells_html
from designlab.share.report.kernel import FIRST_CELL, LAST_CELL, RULES, describe_session
from designlab.share.report.notebooks import is_findings, notebook_title
from designlab.share.report.safe_html import with_live_links
from designlab.views.markup import chart_library, static
from designlab.views.sections import without_paths

MOST_KERNELS = 4


def make_report(
    paths: Sequence[Path],
    store: Documents,
    options: ReportOptions | None = None,
    title: str = "",
    opened_as: Mapping[Path, Path] | None = None,
) -> str:
    """One HTML page of these notebooks, each run afresh with the rules and settings in the store.

    `opened_as` gives the earlier path of a notebook that was renamed while open, under which its settings are kept.
    """
    paths = sorted(dict.fromkeys(path.resolve() for path in paths), key=lambda path: not is_findings(path))
    if not paths:
        raise InputError("There are no notebooks to share.")
    anchors = {path: f"part-{number}" for number, path in enumerate(paths, 1)}
    notebooks = {path: _read(path, paths) for path in paths}
    _run_all(notebooks, lambda path: describe_session(store, (opened_as or {}).get(path, path), options))
    bodies = {path: cells_html(notebook, path, anchors) for path, notebook in notebooks.items()}
    places = {*re.findall(r'id="([^"]+)"', "".join(bodies.values())), *anchors.values()}
    chapters = [(anchors[path], notebook_title(path), with_live_links(bodies[path], places)) for path in paths]
    closing = (output.get("data", {}) for notebook in notebooks.values() for output in notebook.cells[-1].outputs)
    games = {without_paths(game["html"]): game for data in closing for game in data.get(RULES, {}).get("games", ())}
    sections = re.findall(r'<h3 id="(.+?)">(.+?)</h3>', bodies[paths[0]]) if len(paths) == 1 else []
    return web_page(
        "report.html",
        title or (chapters[0][1] if len(paths) == 1 else "Design report"),
        static("answer.css", "handout.css"),
        [chart_library(), static("answer.js", "handout.js")],
        contents=[(anchor, Markup(text).striptags()) for anchor, text in sections] or [each[:2] for each in chapters],
        date=f"{date.today().day} {date.today():%B %Y}",
        chapters=chapters,
        games=[game | {"html": Markup(html)} for html, game in games.items()],
    )


def _read(path: Path, shared: Sequence[Path]) -> Any:
    """The notebook in a file, between a first and a last cell of ours. One that is damaged or empty is refused.

    A page of findings loses each section whose links all lead to notebooks that are not `shared`, unless it is alone.
    """
    try:
        notebook = nbformat.read(path, as_version=4)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except Exception:  # nbformat raises many kinds
        raise InputError(f"{path.name} is not a Jupyter notebook, or is damaged.") from None
    if not any(cell.source.strip() for cell in notebook.cells):
        raise InputError(f"Nothing is saved in {path.name} yet. Save it (Ctrl+S), and try again.")
    sections: list[list[Any]] = [[]]
    for cell in notebook.cells:
        sections += [[]] if cell.cell_type == "markdown" and cell.source.startswith("## ") else []
        sections[-1].append(cell)
    for section in sections[1:] if is_findings(path) and shared[1:] else ():
        links = set(re.findall(r"[\w-]+\.ipynb", " ".join(cell.source for cell in section)))
        if links and links.isdisjoint(other.name for other in shared):
            section.clear()
    first, last = map(nbformat.v4.new_code_cell, (FIRST_CELL, LAST_CELL))
    notebook.cells = [first, *(cell for section in sections for cell in section), last]
    return notebook


def _run_all(notebooks: Mapping[Path, Any], describe: Callable[[Path], str]) -> None:
    """Run the notebooks, several at a time. A failure or a cancel stops each at its next cell.

    `describe` gives the value of `REPORT_VARIABLE` for each.
    """
    total, begun, stop = sum(len(notebook.cells) for notebook in notebooks.values()), list[Path](), Event()

    def run(path: Path) -> None:
        def on_cell_start(**_: Any) -> None:
            if stop.is_set():
                raise progress.Cancelled
            begun.append(path)

        client = NotebookClient(
            notebooks[path],
            kernel_name="python3",
            resources={"metadata": {"path": str(path.parent)}},
            config=Config(KERNEL_SETTINGS),
            on_cell_start=on_cell_start,
            skip_cells_with_tag=DO_IT_YOURSELF,
            extra_arguments=["--log-level=ERROR"],
            raise_on_iopub_timeout=True,
        )
        client.create_kernel_manager().kernel_spec_manager.kernel_dirs = []  # this Python, not a user's own "python3"
        try:
            client.execute(env=os.environ | {REPORT_VARIABLE: describe(path)})
        except (CellExecutionError, DeadKernelError, RuntimeError, OSError, KeyError) as error:
            raise InputError(_failure(path, notebooks[path], begun.count(path) - 1, error)) from None

    with ThreadPoolExecutor(min(MOST_KERNELS, os.cpu_count() or 1)) as pool:
        running = {pool.submit(run, path) for path in notebooks}
        try:
            while running:
                progress.report(len(begun) / total, f"Running {(begun or [*notebooks])[-1].name}")
                finished, running = wait(running, timeout=0.25, return_when=FIRST_EXCEPTION)
                for done in finished:
                    done.result()
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)


def _failure(path: Path, notebook: Any, cell: int, error: Exception) -> str:
    """Says where a notebook stopped, and why. Cell 0 is ours, so the designer's count from 1."""
    cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else str(error).rstrip(".") + "."
    if cell < 1:
        return f"{path.name} could not start its kernel: {cause} Try again, or install designlab anew."
    first_line = notebook.cells[cell].source.strip().partition("\n")[0][:60]
    return f"{path.name}, cell {cell} ({first_line}) failed. {cause.removeprefix('InputError: ')}"
