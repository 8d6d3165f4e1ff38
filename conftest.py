import pytest
from hypothesis import settings

from tests.few_games import short_lessons

settings.register_profile("quick", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests neither read nor fill the user's cache, nor their working rules. Few need a well-taught player."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DESIGNLAB_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("DESIGNLAB_HOME", str(tmp_path_factory.mktemp("home")))
        short_lessons(patch)
        yield


@pytest.fixture(scope="session", autouse=True)
def no_searching_for_plans():
    """Under rules that have no shipped mix, Production's experts play the nearest one. The search has its own tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("designlab.production.bots.self_taught.ROUNDS", 0)
        yield


@pytest.fixture(autouse=True)
def examples_write_to_a_scratch_folder(request, monkeypatch):
    if isinstance(request.node, pytest.DoctestItem):
        monkeypatch.chdir(request.getfixturevalue("tmp_path"))
