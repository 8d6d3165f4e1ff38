// A JupyterLab extension with no build step. It runs one of the workbook's own notebooks when its tab first
// comes to the front, so that the designer meets sliders rather than a Run All. Other notebooks are left alone.
(() => {
  const ours = JSON.parse(document.getElementById("jupyter-config-data").textContent).designlabAutorun ?? [];
  const started = new WeakSet();

  async function runOnce(app) {
    const tab = app.shell.currentWidget;
    if (!tab?.sessionContext || !ours.includes(tab.context?.path) || started.has(tab)) return;
    started.add(tab);
    await Promise.all([tab.context.ready, tab.sessionContext.ready]);
    if (app.shell.currentWidget !== tab) return started.delete(tab);
    // Run All would scroll to the end; running a selection does not.
    await app.commands.execute("notebook:select-all");
    const running = app.commands.execute("notebook:run-cell");
    tab.content.deselectAll();
    tab.content.activeCellIndex = 0;
    await running;
  }

  const plugin = {
    id: "designlab-autorun:plugin",
    autoStart: true,
    activate(app) {
      app.restored.then(() => {
        app.shell.currentChanged.connect(() => runOnce(app));
        runOnce(app);
      });
    },
  };

  (window._JUPYTERLAB ??= {})["designlab-autorun"] = {
    init: async () => {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
