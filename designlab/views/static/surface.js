// The browser's half of surface.py. It follows answer.js in one module.

// The first surface that needs the chart library asks its kernel, and the whole page shares it.
function chartLibrary(model) {
  const page = (window.designlabCharts ??= {});
  page.ready ??= new Promise((resolve) => (page.arrived = resolve));
  if (!page.script && !(Date.now() - page.asked < 3000)) {
    page.asked = Date.now();
    model.send({ action: "library" });
    setTimeout(() => chartLibrary(model), 3100); // that kernel may be busy or gone
  }
  return page.ready;
}

async function receive(message, buffers) {
  const url = URL.createObjectURL(new Blob(buffers, { type: message.download ? "" : "text/javascript" }));
  if (message.download) {
    Object.assign(document.createElement("a"), { href: url, download: message.download }).click();
  } else if (!window.designlabCharts.script) {
    window.designlabCharts.script = url;
    await import(url);
    window.designlabCharts.arrived(window.vegaEmbed);
  }
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

function initialize({ model }) {
  model.on("msg:custom", receive);
}

function render({ model, el }) {
  let view;
  el.classList.add("dl-root", "dl-surface");
  el.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-action]");
    if (button) model.send({ action: button.dataset.action, value: button.dataset.value ?? "" });
  });

  const showContent = () => model.get("content").spec && view?.show(model.get("content"));
  const showStatus = () => {
    const { problem = "", doing = "", done = 0, retry = false } = model.get("status");
    const bar = el.querySelector(".dl-progress");
    if (!bar) return;
    complain(el, problem);
    el.querySelector("[data-action=retry]")?.toggleAttribute("hidden", !retry);
    bar.hidden = !doing;
    bar.querySelector("span").textContent = doing;
    if (done) bar.querySelector("progress").value = done;
    else bar.querySelector("progress").removeAttribute("value");
  };
  const showHtml = () => {
    const hadFocus = el.contains(document.activeElement);
    view?.close();
    el.innerHTML = model.get("html");
    if (hadFocus) el.querySelector(".dl-choices button")?.focus({ preventScroll: true });
    const frame = el.querySelector(".dl-answer");
    view = frame && new AnswerView(frame, () => chartLibrary(model));
    showContent();
    showStatus();
  };

  model.on("change:html", showHtml);
  model.on("change:content", showContent);
  model.on("change:status", showStatus);
  showHtml();
  return () => view?.close();
}

export default { initialize, render };
