import pytest

from designlab import die_race
from designlab.share.games import KITS
from designlab.share.kit.page import NoteToTesters, PlaytestKit


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DESIGNLAB_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DESIGNLAB_KIT_HOST", "127.0.0.1")


@pytest.fixture(scope="session")
def small_kit():
    """The duel is solved, so no player has to be trained."""
    rules = die_race.Rules.basic(fuel=8)
    return PlaytestKit(KITS["die_race"], rules, rules, NoteToTesters("Short race"))
