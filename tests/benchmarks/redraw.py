"""Slider to redraw, in JupyterLab under Chromium: a panel beside a new JupyterChart for each update."""

import os
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from tests.browser.harness import chromium, server, watched_page
from tests.views.notebooks import write_notebook

STOCK = """
import altair as alt, ipywidgets as widgets, pandas as pd
from designlab import die_race
alt.JupyterChart.enable_offline()
slider, holder = widgets.IntSlider(4, min=1, max=12), widgets.VBox()

def draw(_=None):
    rows = [(x, float(p)) for x, p in die_race.sprint_distance(die_race.Rules(), slider.value).items()]
    chart = alt.Chart(pd.DataFrame(rows, columns=["x", "y"])).mark_bar().encode(x="x:Q", y="y:Q", tooltip=["x", "y"])
    holder.children = [alt.JupyterChart(chart)]

slider.observe(draw, "value")
draw()
widgets.VBox([slider, holder])
"""
COUNT = """
import ipywidgets, psutil
print("kernel", len(ipywidgets.widgets.widget._instances), psutil.Process().memory_info().rss)
"""

# Presses a key on the slider, and waits for the first frame with another chart. It counts the frames with none.
ONE_UPDATE = """async (key) => {
  const chart = () => document.querySelector(".jp-OutputArea :is(.dl-chart svg, canvas.marks, svg.marks)");
  const look = (element) => element.querySelectorAll("path").length;
  const [before, looked, began] = [chart(), look(chart()), performance.now()];
  const slider = document.querySelector(".noUi-handle, .dl-control [type=range]");
  slider.stepUp?.(key === "ArrowRight" ? 1 : -1);
  slider.dispatchEvent(new KeyboardEvent(slider.stepUp ? "input" : "keydown", { key, bubbles: true }));
  let blank = 0;
  while (true) {
    await new Promise(requestAnimationFrame);
    if (!chart()) blank += 1;
    else if (chart() !== before || look(chart()) !== looked) return [performance.now() - began, blank];
  }
}"""


def footprint(page):
    """(widgets, kernel MB, browser MB)"""
    cell = page.locator(".jp-CodeCell").last
    prompt = cell.locator(".jp-InputPrompt").inner_text()
    cell.locator(".jp-InputPrompt").click()
    page.keyboard.press("Control+Enter")
    cell.locator(".jp-InputPrompt", has_not_text=prompt).filter(has_not_text="*").wait_for()
    _, widgets, rss = cell.locator(".jp-OutputArea-output").inner_text().split()
    page.get_by_role("slider").first.scroll_into_view_if_needed()
    return int(widgets), int(rss) / 1e6, page.evaluate("gc(), performance.memory.usedJSHeapSize") / 1e6


def measure(browser, folder, name, code, updates):
    # Under the start page's name, the notebook runs as it opens.
    (folder / "home/notebooks").mkdir(parents=True)
    write_notebook(folder / "home/notebooks/00-start.ipynb", "# Redraw", code, COUNT)
    with server(folder) as lab, watched_page(browser, height=1400) as page:
        page.goto(lab.url(""))
        page.wait_for_selector(".jp-OutputArea :is(.dl-chart svg, canvas.marks, svg.marks)")

        def slide(count):
            keys = ["ArrowRight"] * 5 + ["ArrowLeft"] * 5
            return [(page.wait_for_timeout(30), page.evaluate(ONE_UPDATE, keys[n % 10]))[1] for n in range(count)]

        slide(10)
        page.wait_for_timeout(4000)
        before, results, after = footprint(page), slide(updates), footprint(page)
    times = [time for time, _ in results]
    widgets, kernel, heap = (new - old for old, new in zip(before, after, strict=True))
    print(
        f"- {name}: median {median(times):.0f} ms, 9 in 10 within {quantiles(times, n=10)[-1]:.0f} ms. Over {updates} "
        f"updates: {sum(blank for _, blank in results)} blank frames, {widgets:+} widgets, kernel {kernel:+.1f} MB, "
        f"browser {heap:+.1f} MB"
    )
    return median(times)


def main():
    with TemporaryDirectory() as scratch, chromium() as browser:
        os.environ["DESIGNLAB_CACHE"] = scratch
        ours = measure(browser, Path(scratch, "ours"), "Panel", 'panel("sprint")', 200)
        stock = measure(browser, Path(scratch, "stock"), "New JupyterChart", STOCK, 40)
    print(f"- The panel is {stock / ours:.1f}× as fast")


if __name__ == "__main__":
    main()
