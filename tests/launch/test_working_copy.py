import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output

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


def test_a_notebook_that_was_only_run_and_saved_is_renewed(folders):
    shipped, home = folders

    def release(code):
        for name in "ab":
            nbformat.write(new_notebook(cells=[new_code_cell(code)]), shipped / f"{name}.ipynb")
        working_copy.set_up()

    release("first")
    for name, typed in (("a", ""), ("b", "mine")):
        ran = new_code_cell("first", execution_count=1, outputs=[new_output("stream", text="1")])
        nbformat.write(new_notebook(cells=[ran, new_code_cell(typed)]), home / f"{name}.ipynb")
    release("second")
    assert [nbformat.read(home / f"{name}.ipynb", 4).cells[0].source for name in "ab"] == ["second", "first"]
