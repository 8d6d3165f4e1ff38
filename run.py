#!/usr/bin/env python3
"""Install designlab into .venv if need be, then run it.

python3 run.py          open the workbook
python3 run.py test     run the tests (further arguments go to pytest)
python3 run.py ...      anything else goes to the designlab command
"""

import hashlib
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "designlab-installed"
UNFINISHED = "unfinished"


def works() -> bool:
    try:
        return subprocess.run([PYTHON, "-m", "pip", "--version"], capture_output=True).returncode == 0
    except OSError:
        return False


def install(extras: str) -> None:
    """From wheels only, since building a library takes long and mostly fails. Then the games are compiled.

    A first install that was cut short is begun again from nothing. A failed later one spoils nothing.
    """
    recipe = (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes() + bytes(ROOT)
    version = hashlib.sha256(recipe).hexdigest()
    state = STAMP.read_text() if STAMP.exists() else ""
    if state in (version + extras, version + "[test]") and PYTHON.exists():
        return
    print("Installing designlab into .venv. This takes a few minutes, once.", file=sys.stderr)
    if state == UNFINISHED or not works():
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
        STAMP.write_text(UNFINISHED)
    pip = [str(PYTHON), "-m", "pip", "install", "--disable-pip-version-check", "--quiet", "--only-binary", ":all:"]
    if subprocess.run([*pip, "-c", "constraints.txt", "-e", "." + extras], cwd=ROOT, stdout=sys.stderr).returncode:
        print("The tested versions are not all to be had for this machine. Trying others.", file=sys.stderr)
        subprocess.run([*pip, "-e", "." + extras], cwd=ROOT, stdout=sys.stderr, check=True)
    subprocess.run([str(PYTHON), "-m", "designlab.launch.compiling"], cwd=ROOT)  # if it fails, a question compiles
    STAMP.write_text(version + extras)


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script must say so on any Python
        sys.exit("designlab needs Python 3.11 or later.")
    if sysconfig.get_platform() == "win-arm64":
        sys.exit("On ARM Windows, designlab needs the x64 Python: install 'Windows installer (64-bit)' and run that.")
    testing = arguments[:1] == ["test"]
    try:
        install("[test]" if testing else "")
    except subprocess.CalledProcessError:
        sys.exit(
            "The install failed. If you are offline, connect and run this command again. Otherwise a library has no "
            f"build for Python {sys.version.split()[0]} on this machine: delete .venv and run this with Python 3.13."
        )
    except (OSError, KeyboardInterrupt) as error:
        sys.exit(f"The install did not finish ({str(error) or 'interrupted'}). Run this command again.")
    command = ["pytest", "-n", "auto", *arguments[1:]] if testing else ["designlab", *arguments]
    if os.name != "nt" and not testing:  # become the program, so that ending this process ends it
        os.execv(PYTHON, [str(PYTHON), "-m", *command])
    with subprocess.Popen([PYTHON, "-m", *command], cwd=ROOT if testing else None) as process:
        while True:
            try:
                return process.wait()
            except KeyboardInterrupt:  # the program has had it too, and decides when to stop
                continue


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
