import os
import socket
import subprocess
import sys
import time

import pytest


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("command", [[], ["app"]], ids=["lab", "app"])
def test_the_server_ends_with_its_launcher(tmp_path, command):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [sys.executable, "-m", "designlab", *command, "--no-browser", "--port", str(port)]
    places = {name: str(tmp_path / name) for name in ("DESIGNLAB_HOME", "JUPYTER_RUNTIME_DIR", "XDG_DATA_HOME")}
    with subprocess.Popen(arguments, env=os.environ | places | {"TMPDIR": str(tmp_path)}) as launcher:
        try:
            while not is_listening(port):
                assert launcher.poll() is None
                time.sleep(0.1)
        finally:
            launcher.kill()
    assert not is_listening(port)
