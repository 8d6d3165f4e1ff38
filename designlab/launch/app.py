"""Voila, changed to work offline and to open on the start page."""

import re
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

import nbformat
from jupyter_server.auth import IdentityProvider
from jupyter_server.serverapp import ServerApp
from voila.app import Voila

from designlab.files.places import SHIPPED, START
from designlab.session.notebook import DO_IT_YOURSELF

_REMOTE_STYLESHEET = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')
_READABLE_COLUMN = "<style>#rendered_cells { max-width: 1120px; margin: 0 auto; } .fa { display: none; }</style>"


def before_running(req: Any, notebook: Any, cwd: str) -> None:
    """Give any page the start page's bar of links, and drop the cells that are only for JupyterLab."""
    links = nbformat.read(SHIPPED / START, 4).cells[0]
    links.source = links.source.replace("](", "](/voila/render/notebooks/")
    shown = [cell for cell in notebook.cells if DO_IT_YOURSELF not in cell.metadata.get("tags", ())]
    notebook.cells = [links, *(cell for cell in shown if cell.get("id") != links.id)]
    for cell in notebook.cells:  # so that one that fails does not end the page
        cell.metadata.tags = [*cell.metadata.get("tags", ()), "raises-exception"]
    _ = req.xsrf_token  # reading it sets the cookie that a page needs to stop its kernel when it closes


class WorkbookApp(Voila):
    """The workbook with no code on show. Set `scratch` to a private folder, for its templates, before launching."""

    scratch: Path
    template_paths: list[str]

    def setup_template_dirs(self) -> None:
        """Voila's own templates ask the internet for icons. Copies that do not are put in front of them."""
        super().setup_template_dirs()
        for name in ("index.html.j2", "page.html"):
            texts = (path.read_text("utf-8") for folder in self.template_paths for path in Path(folder).glob(name))
            if text := next(filter(_REMOTE_STYLESHEET.search, texts), None):
                (self.scratch / name).write_text(_REMOTE_STYLESHEET.sub(_READABLE_COLUMN, text), "utf-8")
        self.template_paths = [str(self.scratch), *self.template_paths]

    def init_settings(self) -> dict[str, Any]:
        # Voila would sign its cookie afresh each time, and a page that is reloaded after a restart would be locked out.
        jupyter = ServerApp(log_level="WARN")
        jupyter.identity_provider = IdentityProvider()
        self.cookie_secret = jupyter.cookie_secret
        self.voila_configuration.extra_labextensions_path = [str(Path(__file__).with_name("app_extensions"))]
        self.voila_configuration.show_tracebacks = True  # of which `workbook` leaves only the message
        self.voila_configuration.prelaunch_hook = before_running
        return {**super().init_settings(), "allow_remote_access": False}

    @property
    def display_url(self) -> str:
        return f"{self.connection_url}voila/render/{START}?token={self.token}"

    def launch_browser(self) -> None:
        """Open the start page by its address, since many browsers cannot open Jupyter's redirect file."""
        Thread(target=webbrowser.open, args=[self.display_url], daemon=True).start()
