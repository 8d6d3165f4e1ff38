import pytest

from designlab import workbook
from designlab.launch.working_copy import set_up
from tests.views.driving import begin


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new notebook, in a working copy of its own."""
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setattr(workbook, "session", workbook.session)
    folder = set_up()
    begin("lab", folder / "notebooks/mine.ipynb")
    yield folder
    begin("script")
