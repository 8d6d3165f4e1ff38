// A Voila extension with no build step. The widget manager looks for a widget every 100 ms for two seconds, but not
// once more after its last wait. In a busy browser that wait runs long, the widgets arrive during it, and the page
// says "model not found" for good. This takes the last look.
(() => {
  const plugin = {
    id: "designlab-late-widgets:plugin",
    autoStart: true,
    activate(app) {
      app.widgetManagerPromise.promise.then((manager) => {
        const find = manager.get_model.bind(manager);
        manager.get_model = (id) => find(id).catch((error) => (manager.has_model(id) ? find(id) : Promise.reject(error)));
      });
    },
  };

  (window._JUPYTERLAB ??= {})["designlab-late-widgets"] = {
    init: async () => {},
    get: async () => () => ({ __esModule: true, default: plugin }),
  };
})();
