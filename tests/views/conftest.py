import pytest

from designlab.launch.working_copy import set_up
from designlab.views.session import SCREEN, session


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new notebook, in a working copy of its own."""
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path / "home"))
    folder = set_up()
    session.begin("lab", folder / "notebooks/mine.ipynb")
    yield folder
    with SCREEN:
        session.begin("script")
