import pytest

from designlab.launch import working_copy


@pytest.fixture
def folders(tmp_path, monkeypatch):
    shipped, home = tmp_path / "shipped" / "notebooks", tmp_path / "home" / "notebooks"
    shipped.mkdir(parents=True)
    for name in "abc":
        (shipped / f"{name}.ipynb").write_text("first release")
    monkeypatch.setattr(working_copy, "SHIPPED", shipped.parent)
    monkeypatch.setenv("DESIGNLAB_HOME", str(home.parent))
    working_copy.set_up()
    return shipped, home


def test_an_upgrade_renews_what_is_untouched_or_missing_and_keeps_edits(folders):
    shipped, home = folders
    (home / "a.ipynb").write_text("my edit")
    (home / "b.ipynb").unlink()
    for path in shipped.iterdir():
        path.write_text("second release")
    working_copy.set_up()
    assert [path.read_text() for path in sorted(home.iterdir())] == ["my edit", "second release", "second release"]


def test_with_a_damaged_record_every_file_counts_as_edited(folders):
    shipped, home = folders
    (home.parent / working_copy.RECORD).write_text("{")
    (shipped / "a.ipynb").write_text("second release")
    working_copy.set_up()
    assert (home / "a.ipynb").read_text() == "first release"
