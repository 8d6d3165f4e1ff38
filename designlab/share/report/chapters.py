"""Running a notebook for a handout."""

import json
import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import nbformat
from IPython.display import display

from designlab.errors import InputError
from designlab.files.places import workbook_folder
from designlab.session.notebook import ReportOptions, Session
from designlab.session.store import Documents
from designlab.versions import version_name
from designlab.views.rules_summary import rules_html

RULES = "application/vnd.designlab.rules+json"
REPORT_VARIABLE = "DESIGNLAB_HANDOUT"
"""The environment variable that tells a kernel which handout it is part of."""
# These go before and after the notebook's own cells. The designer's own charts must not need a network either.
_OPENING = "import altair; altair.renderers.enable('svg');"
_CLOSING = f"import designlab.workbook, {__name__}; {__name__}.report_rules(designlab.workbook.session)"


def workbook_notebooks() -> list[Path]:
    return sorted(path.resolve() for path in workbook_folder("notebooks").glob("[!.]*.ipynb"))


def read_notebook(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except Exception:  # nbformat raises many kinds
        raise InputError(f"{path.name} is not a Jupyter notebook, or is damaged.") from None


def is_findings(path: Path) -> bool:
    return path.stem.endswith("-findings")


def findings_about(path: Path, shared: Sequence[Path]) -> Any:
    """The findings, less each section whose links all lead to notebooks that are not shared. Alone, it stays whole."""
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
    """In the kernel. It works on a copy of the store, so that one notebook's changes reach no other."""
    folder, notebook, options = json.loads(order)
    return Session("handout", Documents(Path(folder)).copy(), Path(notebook), ReportOptions(**options))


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
) -> list[Any]:
    """The notebook's cells with fresh outputs, from a kernel of its own. The file is not changed."""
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
        store_widget_state=False,
        on_cell_start=starting,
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
    return list(notebook.cells[1:])
