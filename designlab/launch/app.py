"""Voila, changed to work offline and to open on the start page. Run it with a file of settings."""

import json
import re
import sys
import webbrowser
from pathlib import Path
from threading import Thread
from typing import Any

from traitlets.config import Config
from voila.app import Voila

from designlab.launch.servers import START

_REMOTE_STYLESHEET = re.compile(r'<link rel="stylesheet" href="https://[^>]*>')
_PAGE_TOP = re.compile(r'<div id="rendered_cells"[^>]*>')
_WAY_HOME = f'<nav class="jp-RenderedHTMLCommon"><a href="/voila/render/{START}">designlab: start page</a></nav>'
_READABLE_COLUMN = "<style>#rendered_cells { max-width: 1120px; margin: 0 auto; } .fa { display: none; }</style>"


def _set_xsrf_cookie(req: Any, notebook: Any, cwd: str) -> None:
    """Reading it sets it. With a token on, a page that lacks it cannot stop its kernel when it closes."""
    _ = req.xsrf_token


class WorkbookApp(Voila):
    scratch: Path
    template_paths: list[str]

    def setup_template_dirs(self) -> None:
        """Voila's own templates ask the internet for icons. Copies that do not are put in front of them."""
        super().setup_template_dirs()
        for name in ("index.html.j2", "page.html"):
            texts = (path.read_text("utf-8") for folder in self.template_paths for path in Path(folder).glob(name))
            if text := next(filter(_REMOTE_STYLESHEET.search, texts), None):
                text = _PAGE_TOP.sub(lambda top: top[0] + _WAY_HOME, _REMOTE_STYLESHEET.sub(_READABLE_COLUMN, text))
                (self.scratch / name).write_text(text, "utf-8")
        self.template_paths = [str(self.scratch), *self.template_paths]

    def init_settings(self) -> dict[str, Any]:
        self.voila_configuration.prelaunch_hook = _set_xsrf_cookie
        return {**super().init_settings(), "allow_remote_access": False}

    @property
    def display_url(self) -> str:
        return f"{self.connection_url}voila/render/{START}?token={self.token}"

    def launch_browser(self) -> None:
        """By way of a private file, because other users can read a browser's command line."""
        page = self.scratch / "open.html"
        page.write_text(f'<meta http-equiv="refresh" content="0;url={self.display_url}">', "utf-8")
        Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


if __name__ == "__main__":
    settings = Path(sys.argv[1])
    WorkbookApp.scratch = settings.parent
    WorkbookApp.launch_instance([], config=Config(json.loads(settings.read_bytes())))
