"""Choosing, reading and running the notebooks of a report."""

import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import altair as alt
import nbformat
from IPython.core.getipython import get_ipython
from IPython.display import display
from traitlets.config import Config

from designlab.errors import InputError
from designlab.files.places import workbook_folder
from designlab.session.notebook import DO_IT_YOURSELF, KERNEL_SETTINGS, ReportOptions, Session
from designlab.session.store import Documents
from designlab.share.report.cells import CHART
from designlab.versions import version_name
from designlab.views.rules_summary import rules_html

RULES = "application/vnd.designlab.rules+json"
REPORT_VARIABLE = "DESIGNLAB_HANDOUT"
"""The environment variable that tells a kernel which handout it is part of."""
# These go before and after the notebook's own cells.
_OPENING = f"import {__name__}; {__name__}.keep_charts_as_data()"
_CLOSING = f"import designlab.workbook, {__name__}; {__name__}.report_rules(designlab.workbook.session)"


def workbook_notebooks() -> list[Path]:
    """The notebooks of the working copy, in order."""
    return sorted(path.resolve() for path in workbook_folder("notebooks").glob("[!.]*.ipynb"))


def read_notebook(path: Path) -> Any:
    """The notebook in a file. One that is missing or damaged is refused."""
    try:
        return nbformat.read(path, as_version=4)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except Exception:  # nbformat raises many kinds
        raise InputError(f"{path.name} is not a Jupyter notebook, or is damaged.") from None


def is_findings(path: Path) -> bool:
    """Whether it is a page of findings, which a report puts first."""
    return path.stem.endswith("-findings")


def findings_about(path: Path, shared: Sequence[Path]) -> Any:
    """The findings notebook, less each section whose links all lead to notebooks that are not `shared`.

    It stays whole when it is shared alone.
    """
    notebook, names = read_notebook(path), {other.name for other in shared if other != path}
    sections: list[list[Any]] = [[]]
    for cell in notebook.cells:
        sections += [[]] if cell.cell_type == "markdown" and cell.source.startswith("## ") else []
        sections[-1].append(cell)
    for section in sections[1:]:
        links = set(re.findall(r"[\w-]+\.ipynb", " ".join(cell.source for cell in section)))
        if names and links and not links & names:
            section.clear()
    notebook.cells = [cell for section in sections for cell in section]
    return notebook


def notebook_title(path: Path) -> str:
    """Its first heading, or else its file's name."""
    try:
        prose = "\n".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "markdown")
    except InputError:
        return path.stem
    heading = re.search(r"^# +(.+)$", prose, re.MULTILINE)
    return heading[1].strip() if heading else path.stem


def session_for(order: str) -> Session:
    """In the kernel: the session that `REPORT_VARIABLE` describes, with a copy of the store that is all its own."""
    folder, notebook, options = json.loads(order)
    return Session("handout", Documents(Path(folder)).copy(), Path(notebook), ReportOptions(**options))


def keep_charts_as_data() -> None:
    """In the kernel, at the start: Altair charts are sent as data, whichever renderer the notebook turns on."""
    formatter = get_ipython().display_formatter.mimebundle_formatter  # type: ignore[union-attr]
    formatter.for_type(alt.TopLevelMixin, lambda chart, **_: {CHART: chart.to_dict()})


def report_rules(session: Session) -> None:
    """In the kernel, at the end: the rules that the notebook used."""
    games = [
        {
            "title": rules.title + (f", by {rules.designer}" if rules.designer else ""),
            "version": session.options.chosen.get(rules.game) or version_name(rules),
            "html": str(rules_html(rules, working.assumed)),
            "changed": len(rules.differences(type(rules)())),
        }
        for working in session.rules_in_use.values()
        if (rules := working.rules).fields()
    ]
    display({RULES: {"games": games}}, raw=True)


def run_notebook(
    path: Path, notebook: Any, store: Documents, options: ReportOptions, on_cell: Callable[[], None]
) -> None:
    """Run a notebook in a kernel of its own, and give its cells their outputs. Its file is not changed.

    It gains a first cell and a last one, whose output is the rules that it used. `on_cell` is called before each
    cell.
    """
    from jupyter_client.kernelspec import NoSuchKernel
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError, DeadKernelError

    notebook.cells = [nbformat.v4.new_code_cell(_OPENING), *notebook.cells, nbformat.v4.new_code_cell(_CLOSING)]
    reached = 0

    def starting(cell: Any, cell_index: int) -> None:
        nonlocal reached
        reached = cell_index
        on_cell()

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        resources={"metadata": {"path": str(path.parent)}},
        config=Config(KERNEL_SETTINGS),
        on_cell_start=starting,
        skip_cells_with_tag=DO_IT_YOURSELF,
        extra_arguments=["--log-level=ERROR"],
        raise_on_iopub_timeout=True,
    )
    client.create_kernel_manager().kernel_spec_manager.kernel_dirs = []  # this Python, not a user's own "python3"
    try:
        client.execute(env=os.environ | {REPORT_VARIABLE: json.dumps([str(store.folder), str(path), vars(options)])})
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else "its kernel died."
        first_line = notebook.cells[reached].source.strip().partition("\n")[0][:60]
        raise InputError(
            f"{path.name}, cell {reached} ({first_line}) failed. {cause.removeprefix('InputError: ')}"
        ) from None
    except (RuntimeError, OSError, NoSuchKernel) as error:
        stage = f"stopped at cell {reached}" if reached else "could not start its kernel"
        raise InputError(
            f"{path.name} {stage}: {str(error).rstrip('.')}. Try again, or install designlab anew."
        ) from None
