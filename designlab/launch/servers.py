"""JupyterLab and Voila, set to stay on this machine."""

import json
import os
import secrets
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from designlab.errors import InputError
from designlab.files.places import SHIPPED
from designlab.launch.working_copy import set_up

LOOPBACK = "127.0.0.1"
START = "notebooks/00-start.ipynb"
_HERE = Path(__file__).parent


def open_lab(port: int | None, browser: bool) -> int:
    folder, token = set_up(), _token()
    autorun = [f"notebooks/{path.name}" for path in SHIPPED.glob("notebooks/*.ipynb")]
    server = _listening(folder, port or 8888, exactly=bool(port)) | {
        "allow_root": True,
        "answer_yes": True,
        "tornado_settings": {"page_config_data": {"designlabAutorun": autorun}},
    }
    lab = {
        "default_url": f"/lab/tree/{START}",
        "open_browser": browser,
        "extra_labextensions_path": [str(_HERE / "extensions")],
        "app_settings_dir": str(_HERE / "lab_settings"),
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    config = {"ServerApp": server, "LabApp": lab, "IdentityProvider": {"token": token}}
    return _serve(["jupyterlab", "--config"], config, folder, f"{server['port']}/lab/tree/{START}?token={token}")


def open_app(port: int | None, browser: bool) -> int:
    folder, token = set_up(), _token()
    voila = _listening(folder, port or 8866, exactly=bool(port)) | {"token": token, "open_browser": browser}
    page = f"{voila['port']}/voila/render/{START}?token={token}"
    return _serve(["designlab.launch.app"], {"Voila": voila}, folder, page)


def _token() -> str:
    return os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)


def _listening(folder: Path, first: int, *, exactly: bool) -> dict[str, Any]:
    """The port is chosen here, so that the address can be printed. Jupyter's own log hides the token."""
    for port in range(first, first + (1 if exactly else 50)):
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return {"ip": LOOPBACK, "port": port, "port_retries": 0, "root_dir": str(folder), "log_level": "WARN"}
    raise InputError(f"Port {first} is in use. Choose another with --port.")


def _serve(command: list[str], config: dict[str, Any], folder: Path, page: str) -> int:
    """The settings go in a private file, because other users can read a command line, token and all."""
    with TemporaryDirectory() as private:
        path = Path(private) / "settings.json"
        path.write_text(json.dumps(config), encoding="utf-8")
        print(f"The workbook is in {folder}. Press Ctrl+C to stop.")
        print(f"If no browser opens, go to http://{LOOPBACK}:{page}", flush=True)
        environment = os.environ | {"DESIGNLAB_HOME": str(folder)}
        with subprocess.Popen([sys.executable, "-m", *command, str(path)], cwd=folder, env=environment) as server:
            while True:
                try:
                    return server.wait()
                except KeyboardInterrupt:  # the server has had it too, and decides when to stop
                    continue
