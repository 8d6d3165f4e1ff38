"""A real Chromium and a real workbook server, for the browser tests and the benchmarks."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from urllib.parse import urlparse

import psutil
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)
TOKEN = "only-for-these-tests"
LOOPBACK = ("127.0.0.1", "127.0.0.2")
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        is_root = os.name == "posix" and os.geteuid() == 0
        flags = ["--disable-gpu", "--disable-quic", "--enable-precise-memory-info", "--js-flags=--expose-gc"]
        browser = playwright.chromium.launch(executable_path=CHROMIUM, chromium_sandbox=not is_root, args=flags)
        yield browser
        browser.close()


@contextmanager
def watched_page(browser, width=1280, height=900, **options):
    """A page that can reach nothing but this machine. It lists its `outside` requests and its `errors`."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(90_000)
    page = context.new_page()
    page.outside, page.errors = [], []

    def block(route):
        page.outside.append(route.request.url)
        route.abort()

    context.route(lambda url: url.startswith("http") and urlparse(url).hostname not in LOOPBACK, block)
    page.on("pageerror", lambda error: page.errors.append(str(error)))
    page.on("console", lambda message: page.errors.append(message.text) if message.type == "error" else None)
    try:
        yield page
    finally:
        context.close()


@dataclass
class Server:
    port: int
    home: Path
    process: psutil.Popen
    token: str

    def url(self, path):
        return f"http://127.0.0.1:{self.port}/{path}{'&' if '?' in path else '?'}token={self.token}"


@contextmanager
def server(folder, *command, python=sys.executable, module="designlab", port=None, token=TOKEN):
    """`designlab` or `designlab app`, with a working copy and Jupyter's settings inside `folder`."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = port or free.getsockname()[1]
    folder.mkdir(parents=True, exist_ok=True)
    private = {f"JUPYTER_{name}_DIR": str(folder / name.lower()) for name in ("CONFIG", "DATA", "RUNTIME")}
    environment = os.environ | private | {"DESIGNLAB_HOME": str(folder / "home"), "JUPYTER_TOKEN": token}
    log = folder / "server.log"
    with log.open("w") as output:
        arguments = [python, "-m", module, *command, "--no-browser", "--port", str(port)]
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        # A test run in the background ignores Ctrl+C, and its children would too.
        heed_ctrl_c = None if os.name == "nt" else partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        process = psutil.Popen(arguments, env=environment, cwd=folder, preexec_fn=heed_ctrl_c, **streams)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert process.poll() is None, log.read_text(errors="replace")
            time.sleep(0.1)
        if module == "designlab":
            assert re.search(rf"go to http://127.0.0.1:{port}/\S+token={token}", log.read_text(errors="replace"))
        yield Server(port, folder / "home", process, token)
    finally:
        for member in [*process.children(recursive=True), process] if process.poll() is None else []:
            with suppress(psutil.NoSuchProcess):
                member.kill()
        process.wait()
