import pytest


@pytest.fixture
def sheet(tmp_path):
    def write(content, name="deck.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write
