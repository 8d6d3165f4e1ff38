"""JupyterLab and Voila, set to stay on this machine."""

import hashlib
import json
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from platformdirs import user_data_path

from designlab.errors import InputError
from designlab.files.places import SHIPPED, START
from designlab.launch.spare_kernel import SpareKernels
from designlab.launch.working_copy import set_up
from designlab.session.notebook import KERNEL_SETTINGS
from designlab.session.store import Documents
from designlab.share.kit.serving import UNDER_LAUNCHER, KitServer

LOOPBACK = "127.0.0.1"
_HERE = Path(__file__).parent


def open_lab(port: int | None, browser: bool) -> None:
    """Serve the working copy in JupyterLab until Ctrl+C. With no `port`, the first free one from 8888 is taken."""
    from jupyterlab.labapp import LabApp

    folder, token = set_up(), _token()
    autorun = [f"notebooks/{path.name}" for path in SHIPPED.glob("notebooks/*.ipynb")]
    server = _listening(folder, port or 8888, exactly=bool(port)) | {
        "allow_root": True,
        "answer_yes": True,
        "jpserver_extensions": {"notebook_shim": False},  # it serves the old Notebook, and starts with a warning
        "tornado_settings": {"page_config_data": {"designlabAutorun": autorun}},
        "use_redirect_file": False,  # browsers in a snap, beside WSL or on a Chromebook cannot open it
    }
    layouts = user_data_path("designlab") / "layouts" / hashlib.sha256(bytes(folder)).hexdigest()[:16]
    lab = {
        "default_url": f"/lab/tree/{START}",
        "open_browser": browser,
        "log_level": "WARN",
        "extra_labextensions_path": [str(_HERE / "extensions")],
        "app_settings_dir": str(_HERE / "lab_settings"),
        "workspaces_dir": str(layouts),
        "extension_manager": "readonly",
        "news_url": None,
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    }
    config = {"ServerApp": server, "LabApp": lab, "IdentityProvider": {"token": token}, **KERNEL_SETTINGS}
    with _serving(folder, f"{server['port']}/lab/tree/{START}?token={token}") as private:
        (private / "settings.json").write_text(json.dumps(config), encoding="utf-8")
        LabApp.launch_instance(["--config", str(private / "settings.json")])


def open_app(port: int | None, browser: bool) -> None:
    """Serve the working copy with no code on show until Ctrl+C. With no `port`, the first free one from 8866."""
    from traitlets.config import Config

    from designlab.launch.app import WorkbookApp

    folder, token = set_up(), _token()
    voila = _listening(folder, port or 8866, exactly=bool(port)) | {"token": token, "open_browser": browser}
    with _serving(folder, f"{voila['port']}/voila/render/{START}?token={token}") as WorkbookApp.scratch:
        WorkbookApp.launch_instance([], config=Config({"Voila": voila, **KERNEL_SETTINGS}))


def _token() -> str:
    return os.environ.get("JUPYTER_TOKEN") or secrets.token_hex(24)


def _listening(folder: Path, first: int, *, exactly: bool) -> dict[str, Any]:
    """A server's settings, with the first free port. It is chosen here, so that the address can be printed."""
    for port in range(first, first + (1 if exactly else 50)):
        with suppress(OSError), socket.create_server((LOOPBACK, port)):
            return {"ip": LOOPBACK, "port": port, "port_retries": 0, "root_dir": str(folder), "log_level": "WARN"}
    raise InputError(f"Port {first} is in use. Choose another with --port.")


@contextmanager
def _serving(folder: Path, page: str) -> Iterator[Path]:
    """Print the address, and run the kit server in this process for as long as Jupyter. Gives a private folder."""
    print(f"The workbook is in {folder}. Press Ctrl+C to stop.")
    print(f"If no browser opens, go to http://{LOOPBACK}:{page}", flush=True)
    os.environ.update(DESIGNLAB_HOME=str(folder), JUPYTER_PREFER_ENV_PATH="1")  # or a user's own kernel would win
    os.environ[UNDER_LAUNCHER] = "1"
    SpareKernels.install()
    with chdir(folder), TemporaryDirectory() as private, closing(KitServer(Documents(), waits_for_kits=True)):
        yield Path(private)
