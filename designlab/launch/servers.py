"""JupyterLab and Voila, set to stay on this machine."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from designlab.launch.working_copy import set_up
from designlab.model.files import SHIPPED

START = "notebooks/00-start.ipynb"
_HERE = Path(__file__).parent


def open_lab(port: int | None, browser: bool) -> int:
    folder = set_up()
    server = {"ip": "127.0.0.1", "root_dir": str(folder), "allow_root": True, "open_browser": browser}
    lab = {
        "default_url": f"/lab/tree/{START}",
        "open_browser": browser,
        "extra_labextensions_path": [str(_HERE / "extensions")],
        "app_settings_dir": str(_HERE / "lab_settings"),
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    autorun = [f"notebooks/{path.name}" for path in SHIPPED.glob("notebooks/*.ipynb")]
    server["tornado_settings"] = {"page_config_data": {"designlabAutorun": autorun}}
    config = {"ServerApp": server | _port(port), "LabApp": lab, "IdentityProvider": {"token": _token()}}
    return _serve(["jupyterlab", "--config"], config, folder)


def open_app(port: int | None, browser: bool) -> int:
    folder = set_up()
    voila = {"ip": "127.0.0.1", "root_dir": str(folder), "token": _token(), "open_browser": browser}
    config = {"Voila": voila | _port(port)}
    return _serve(["designlab.launch.app"], config, folder)


def _token() -> str:
    return os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)


def _port(port: int | None) -> dict[str, int]:
    return {} if port is None else {"port": port}


def _serve(command: list[str], config: dict[str, Any], folder: Path) -> int:
    """The settings go in a private file, because other users can read a command line, token and all."""
    with TemporaryDirectory() as private:
        path = Path(private) / "settings.json"
        path.write_text(json.dumps(config), encoding="utf-8")
        print(f"The workbook is in {folder}. Press Ctrl+C to stop.", flush=True)
        environment = os.environ | {"DESIGNLAB_HOME": str(folder)}
        with subprocess.Popen([sys.executable, "-m", *command, str(path)], cwd=folder, env=environment) as server:
            while True:
                try:
                    return server.wait()
                except KeyboardInterrupt:  # the server has had it too, and decides when to stop
                    continue
