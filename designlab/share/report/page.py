"""The report itself: notebooks are run, and bound into one page."""

import hashlib
import re
from base64 import b64encode
from collections.abc import Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from datetime import date
from pathlib import Path
from threading import Event
from typing import Any

from joblib import cpu_count
from markupsafe import Markup

from designlab.errors import InputError
from designlab.model import progress
from designlab.session.notebook import ReportOptions
from designlab.session.store import Documents
from designlab.share.report.cells import cells_html
from designlab.share.report.chapters import (
    RULES,
    findings_about,
    is_findings,
    notebook_title,
    read_notebook,
    run_notebook,
)
from designlab.share.report.safe_html import with_live_links
from designlab.views.markup import chart_library, render, static

MOST_KERNELS = 4


def make_handout(paths: Sequence[Path], store: Documents, options: ReportOptions | None = None, title: str = "") -> str:
    """One HTML page of these notebooks, each run afresh with the rules and settings in the store."""
    paths = sorted(dict.fromkeys(path.resolve() for path in paths), key=lambda path: not is_findings(path))
    if not paths:
        raise InputError("There are no notebooks to share.")
    anchors = [f"part-{number}" for number in range(1, len(paths) + 1)]
    by_name = {path.name: anchor for path, anchor in zip(paths, anchors, strict=True)}
    chapters: list[dict[str, Any]] = []
    games = {}
    for path, anchor, notebook in zip(paths, anchors, _run_all(paths, store, options or ReportOptions()), strict=True):
        _opening, *cells, closing = notebook.cells
        html = cells_html(notebook, cells, path, by_name)
        chapters.append({"title": notebook_title(path), "anchor": anchor, "html": html})
        for output in closing.outputs:
            for game in output.get("data", {}).get(RULES, {}).get("games", ()):
                games[game["html"]] = {**game, "html": Markup(game["html"])}
    places = set(re.findall(r'id="([^"]+)"', "".join(chapter["html"] for chapter in chapters))) | {*anchors}
    chapters = [{**chapter, "html": with_live_links(chapter["html"], places)} for chapter in chapters]
    scripts = [Markup(chart_library()), Markup(static("answer.js", "handout.js"))]
    return str(
        render(
            "handout.html",
            title=title or (chapters[0]["title"] if len(chapters) == 1 else "Design report"),
            contents=_contents(chapters),
            date=f"{date.today().day} {date.today():%B %Y}",
            chapters=chapters,
            games=list(games.values()),
            changed=sum(game["changed"] for game in games.values()),
            style=Markup(static("answer.css", "handout.css")),
            scripts=scripts,
            script_hashes=Markup(" ".join(_allowed(script) for script in scripts)),
        )
    )


def _contents(chapters: Sequence[dict[str, Any]]) -> list[tuple[str, str]]:
    """(anchor, heading) for the notebooks, or for the sections of a single one."""
    if len(chapters) > 1:
        return [(chapter["anchor"], chapter["title"]) for chapter in chapters]
    headings = re.findall(r'<h3 id="(.+?)">(.+?)</h3>', chapters[0]["html"])
    return [(anchor, Markup(text).striptags()) for anchor, text in headings] or [("part-1", chapters[0]["title"])]


def _allowed(script: str) -> str:
    """A script's hash, for the content security policy, which lets only our own two scripts run."""
    return f"'sha256-{b64encode(hashlib.sha256(script.encode()).digest()).decode()}'"


def _run_all(paths: Sequence[Path], store: Documents, options: ReportOptions) -> list[Any]:
    """The notebooks with their outputs, run several at a time. A failure or a cancel stops each at its next cell."""
    notebooks = [findings_about(path, paths) if is_findings(path) else read_notebook(path) for path in paths]
    total = sum(len(notebook.cells) + 2 for notebook in notebooks)
    begun: list[Path] = []
    stop = Event()

    def run(path: Path, notebook: Any) -> None:
        def on_cell() -> None:
            if stop.is_set():
                raise progress.Cancelled
            begun.append(path)

        run_notebook(path, notebook, store, options, on_cell)

    with ThreadPoolExecutor(min(MOST_KERNELS, cpu_count())) as pool:
        runs = [pool.submit(run, path, notebook) for path, notebook in zip(paths, notebooks, strict=True)]
        try:
            while True:
                finished, running = wait(runs, timeout=0.25, return_when=FIRST_EXCEPTION)
                for done in finished:
                    done.result()
                if not running:
                    return notebooks
                progress.report(len(begun) / total, f"Running {(begun or paths)[-1].name}")
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
