"""A designer's own notebook in JupyterLab with no internet, from its first name to its report."""

from playwright.sync_api import expect

from tests.browser.harness import server, watched_page
from tests.views.notebooks import write_notebook


def test_a_notebook_is_shared_with_its_settings_after_rename_and_save(browser, tmp_path):
    (notebooks := tmp_path / "home/notebooks").mkdir(parents=True)
    cells = 'panel("sprint", live=())', 'ask("game-draws").to_altair()', "share_button()"
    write_notebook(notebooks / "Untitled.ipynb", "# Mine", *cells)
    with server(tmp_path) as lab, watched_page(browser, height=3000) as page:
        page.goto(lab.url("lab/tree/notebooks/Untitled.ipynb"))
        expect(page.get_by_text("Python 3 (ipykernel) | Idle")).to_be_visible()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_text("Run All Cells", exact=True).click()
        expect(page.locator(".jp-RenderedSVG img")).to_be_visible()
        expect(share := page.get_by_role("button", name="Share", exact=True)).to_be_visible()
        page.get_by_role("slider").first.press("ArrowRight")
        expect(page.locator(".dl-headline").first).to_contain_text("5 dice")

        page.get_by_role("menuitem", name="File", exact=True).click()
        page.get_by_text("Rename Notebook…").click()
        page.locator(".jp-Dialog input").fill("My ideas.ipynb")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(page.locator(".lm-TabBar-tab", has_text="My ideas")).to_be_visible()
        page.keyboard.press("Control+s")
        with page.expect_download() as download:
            share.click()
        assert download.value.suggested_filename.startswith("My ideas")
        assert "5 dice" in download.value.path().read_text(encoding="utf-8")
        assert page.outside == []
