import importlib.util
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def run_py(tmp_path, monkeypatch):
    """run.py in a folder of its own, with stand-ins for venv and pip that note what they were asked."""
    for name in ("run.py", "pyproject.toml", "constraints.txt"):
        (tmp_path / name).write_bytes((ROOT / name).read_bytes())
    spec = importlib.util.spec_from_file_location("run", tmp_path / "run.py")
    script = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(script)
    script.asked, script.interrupt = [], False

    def create(*_, **__):
        script.asked.append("venv")
        script.PYTHON.parent.mkdir(parents=True, exist_ok=True)
        script.PYTHON.touch()

    def pip(command, **_):
        if "install" in command:
            script.asked.append(command[-1])
            if script.interrupt:
                raise KeyboardInterrupt
        return subprocess.CompletedProcess(command, 0 if script.PYTHON.exists() else 1)

    monkeypatch.setattr(script.venv, "create", create)
    monkeypatch.setattr(script.subprocess, "run", pip)
    return script


def test_run_py_installs_only_what_is_missing(run_py):
    for extras in ("", "", "[test]", "", "[test]"):
        run_py.install(extras)
    (run_py.ROOT / "constraints.txt").write_text("newer")
    run_py.install("")
    assert run_py.asked == ["venv", ".", ".[test]", "."]


def test_run_py_starts_again_after_an_interrupted_install(run_py):
    run_py.interrupt = True
    with pytest.raises(SystemExit, match="Run this command again"):
        run_py.main([])
    run_py.interrupt = False
    run_py.install("")
    assert run_py.asked == ["venv", ".", "venv", "."]


def test_run_py_keeps_a_working_install_when_the_test_tools_cannot_be_fetched(run_py):
    run_py.install("")
    run_py.interrupt = True
    with pytest.raises(SystemExit):
        run_py.main(["test"])
    run_py.install("")
    assert run_py.asked == ["venv", ".", ".[test]"]


def test_a_wheel_works_away_from_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert not [name for name in wheel.namelist() if "checkpoint" in name]
        wheel.extractall(tmp_path / "site")
    program = (
        "import designlab.workbook as w; from designlab.launch.working_copy import set_up;"
        "print(w.__file__, set_up(), w.panel('sprint').still())"
    )
    user = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path), "DESIGNLAB_HOME": "", "PYTHONUTF8": "1"}
    environment = os.environ | user | {"PYTHONPATH": str(tmp_path / "site")}
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, env=environment, encoding="utf-8")
    assert printed.startswith(str(tmp_path / "site"))
    assert "4 dice goes 30.1" in printed
    copy = tmp_path / "designlab-workbook"
    assert {p.name for p in copy.glob("notebooks/*")} == {p.name for p in ROOT.glob("notebooks/*.ipynb")}
    assert (copy / "data/die_race/deck.csv").is_file()


def test_the_maths_imports_no_charts_or_jupyter():
    program = "import sys, designlab.catalogue; print({'altair', 'ipywidgets', 'IPython'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_a_kernel_does_not_wait_for_the_checker_of_web_addresses():
    program = "import sys, designlab.share.report.page; print(sys.modules.get('rfc3987_syntax'))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "None"


def test_run_py_never_compiles_and_says_what_to_do_without_wheels(run_py, monkeypatch):
    installs = []

    def pip(command, check=False, **_):
        installs.extend([command] * ("install" in command))
        if check:
            raise subprocess.CalledProcessError(1, command)
        return subprocess.CompletedProcess(command, 1)

    monkeypatch.setattr(run_py.subprocess, "run", pip)
    with pytest.raises(SystemExit, match="no build for Python"):
        run_py.main([])
    assert [("--only-binary" in each, "-c" in each) for each in installs] == [(True, True), (True, False)]
    monkeypatch.setattr(run_py.sysconfig, "get_platform", lambda: "win-arm64")
    with pytest.raises(SystemExit, match="x64 Python"):
        run_py.main([])
