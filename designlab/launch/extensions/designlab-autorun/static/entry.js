// A JupyterLab extension with no build step. It runs one of the workbook's own notebooks when it opens, and
// again when its kernel restarts, so that the designer meets sliders rather than a Run All. Other notebooks are
// left alone.
(() => {
  const ours = JSON.parse(document.getElementById("jupyter-config-data").textContent).designlabAutorun ?? [];
  const seen = new WeakSet();
  const stopped = () => {}; // the tab was closed, or its kernel restarted
  let labPackages;

  // Run All would scroll the page, and would hold the first panel's messages back until every cell had run.
  async function run(tab) {
    const [cells] = Object.values(labPackages["@jupyterlab/cells"]);
    const { CodeCell } = (await cells.get())();
    for (const cell of [...tab.content.widgets]) {
      if (cell.model.getMetadata("tags")?.includes("run-by-hand")) continue; // it would hold up the controls
      // With this tag, a cell that fails under the designer's rules does not cancel the cells after it.
      const metadata = { tags: ["raises-exception"] };
      if (cell instanceof CodeCell) await CodeCell.execute(cell, tab.sessionContext, metadata);
    }
  }

  async function watch(tab) {
    if (!tab?.sessionContext || !ours.includes(tab.context?.path) || seen.has(tab)) return;
    seen.add(tab);
    await Promise.all([tab.context.ready, tab.sessionContext.ready]);
    let restarted = false;
    tab.sessionContext.statusChanged.connect((_, status) => {
      if (status.endsWith("restarting")) restarted = status === "restarting"; // not after a crash, which might repeat
      else if (status === "idle" && restarted) {
        restarted = false;
        setTimeout(() => run(tab).catch(stopped), 1000); // once Lab has cleared the old widgets away
      }
    });
    await run(tab).catch(stopped);
  }

  const plugin = {
    id: "designlab-autorun:plugin",
    autoStart: true,
    activate(app) {
      app.restored.then(() => {
        app.shell.currentChanged.connect(() => watch(app.shell.currentWidget));
        watch(app.shell.currentWidget);
      });
    },
  };

  (window._JUPYTERLAB ??= {})["designlab-autorun"] = {
    init: async (shared) => (labPackages = shared),
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
