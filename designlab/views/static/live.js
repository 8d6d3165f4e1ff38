// The browser's half of live.py. It follows answer.js in one module.

// The first view that needs the chart library asks its kernel, and the whole page shares it.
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
  if (message.beat) return;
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

// In JupyterLab a click on a chart selects its cell, where a bare letter would cut the cell or turn it into text.
// It would also take Enter and the arrows from a control.
function ignoreStrayKey(event) {
  const { key, target } = event;
  const typing = target.closest?.(".cm-editor");
  const around = key === "M" ? target.closest?.(".jp-Notebook") : target.closest?.(".jp-Cell"); // M merges with the next
  const harmful = /^[mrxydo1-6]$/i.test(key) && !typing && around?.querySelector(".dl-surface");
  const ours = target.matches?.(".dl-surface :is(input, select, textarea, button, summary)");
  const command = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && key === "Enter");
  if ((harmful || ours) && !command) event.stopPropagation();
}

function initialize({ model }) {
  model.on("msg:custom", receive);
  model.on("msg:custom change:status", () => ((window.designlabHeard ??= {})[model.get("kernel")] = Date.now()));
  addEventListener("keydown", (window.designlabKeys ??= ignoreStrayKey), true);
}

// Makes `old` like `fresh` in place, so that focus, an open menu and half-typed text all outlast an update.
// Entries are left as they are unless `settled`, which means that Python has heard of them all.
function morph(old, fresh, settled) {
  const [had, wanted] = [[...old.childNodes], [...fresh.childNodes]];
  had.slice(wanted.length).forEach((node) => node.remove());
  wanted.forEach((node, place) => {
    const kept = had[place];
    if (!kept) return old.append(node);
    if (kept.nodeName !== node.nodeName) return kept.replaceWith(node);
    if (!node.attributes) return (kept.nodeValue = node.nodeValue);
    if (kept.matches(".dl-answer") && node.matches(".dl-answer")) return; // an AnswerView looks after it
    const { value, checked } = node;
    const entry = { value: kept.value, checked: kept.checked };
    const halfTyped = kept === document.activeElement && "typing" in kept.dataset;
    for (const name of new Set([...kept.getAttributeNames(), ...node.getAttributeNames()])) {
      if (name === "open" || name === "data-typing") continue;
      if (!node.hasAttribute(name)) kept.removeAttribute(name);
      else if (kept.getAttribute(name) !== node.getAttribute(name)) kept.setAttribute(name, node.getAttribute(name));
    }
    morph(kept, node, settled);
    if (!kept.matches("input:not([type=file]), select, textarea")) return;
    const shown = settled && !halfTyped ? { value, checked } : entry;
    for (const part in shown) if (kept[part] !== shown[part]) kept[part] = shown[part];
  });
}

// A kernel beats every two seconds, even while it is busy. Silence is counted in ticks, as a laptop may sleep.
function watchPulse(model, el) {
  let [missed, last] = [0, null];
  return setInterval(() => {
    const heard = window.designlabHeard?.[model.get("kernel")];
    [missed, last] = [heard === last ? missed + 1 : 0, heard];
    el.classList.toggle("dl-dead", missed > 8);
    for (const part of el.children) part.inert = missed > 8;
  }, 1000);
}

// Every panel follows a change of rules. Those out of sight, down the page or in another of JupyterLab's tabs, wait
// while one in sight is working.
function isInTheWay(el) {
  const isWorking = (surface) => surface.matches(":not(.dl-dead):has(.dl-progress:not([hidden]))");
  const isInSight = (surface) => {
    const { top, bottom } = surface.getBoundingClientRect();
    return bottom > 0 && top < innerHeight && surface.checkVisibility?.() !== false;
  };
  const surfaces = [...document.querySelectorAll(".dl-surface")];
  return isWorking(el) && !isInSight(el) && surfaces.some((other) => isWorking(other) && isInSight(other));
}

// Once the rules bar has scrolled off the top, its first lines stay there, so that Undo is always in reach.
function dock(el) {
  const top = el.closest(".jp-WindowedPanel-outer")?.getBoundingClientRect().top ?? 0;
  const { left, width, bottom, height } = el.getBoundingClientRect();
  const docked = width > 0 && bottom < top;
  el.style.cssText = docked ? `min-height: ${height}px; --dock-width: ${Math.min(width, 1100)}px; --dock-top: 0; --dock-left: 0` : "";
  el.classList.toggle("dl-docked", docked);
  const origin = el.querySelector(".dl-dock").getBoundingClientRect(); // Lab's panels, not the window, are what it is fixed to
  if (docked) el.style.cssText += `--dock-top: ${top - origin.top}px; --dock-left: ${left - origin.left}px`;
}

const MOST_BYTES = 10_000_000; // Jupyter drops the connection for a larger message

function render({ model, el }) {
  let view, serial, dragged;
  el.classList.add("dl-root", "dl-surface");
  const settled = () => !serial;
  function send({ dataset }, entered = [], files = [], buffers = []) {
    const values = [...("value" in dataset ? [dataset.value] : []), ...entered];
    serial = String(Math.random());
    model.send({ action: dataset.action, values, files: files.map(({ name }) => name), serial }, undefined, buffers);
  }
  async function upload(input) {
    const files = [...input.files];
    if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) complain(el, "An upload can have 10 MB at most.");
    else if (files.length) send(input, [], files, await Promise.all(files.map((file) => file.arrayBuffer())));
    input.value = "";
  }
  el.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("button[data-action]");
    const repeatable = button?.matches("[data-action=undo], [data-action=redo], [data-action=back]");
    if (button && (detail < 2 || repeatable)) send(button); // a double click counts once
    if (target.matches("[data-upload]")) target.nextElementSibling.click();
  });
  el.addEventListener("keyup", ({ key, target }) => {
    if (key === "Enter" && target.matches("[data-submits]")) target.nextElementSibling.click();
  });
  // A slider sends one position at a time, and then only the latest.
  el.addEventListener("input", ({ target }) => {
    if (target.type !== "range") target.dataset.typing = "";
    else if (settled()) send(target, [target.value]);
    else dragged = target;
  });
  el.addEventListener("change", ({ target }) => {
    delete target.dataset.typing;
    if (target.type === "file") upload(target);
    else if (target.type !== "range") send(target, [target.type === "checkbox" ? target.checked : target.value]);
  });

  const showContent = () => (model.get("content").spec ? view?.show(model.get("content")) : view?.hide());
  const showStatus = () => {
    const { problem = "", doing = "", done = 0, retry = "", stale = false, picks = {} } = model.get("status");
    const bar = el.querySelector(".dl-progress");
    if (!bar) return;
    complain(el, problem);
    el.classList.toggle("dl-stale", stale);
    Object.assign(el.querySelector("[data-action=retry]"), { hidden: !retry, textContent: retry });
    el.querySelectorAll("[data-action=pick]").forEach((button) => button.remove());
    for (const [textContent, value] of Object.entries(picks)) {
      const button = el.querySelector(".dl-alert").appendChild(document.createElement("button"));
      Object.assign(Object.assign(button, { textContent }).dataset, { action: "pick", value });
    }
    bar.hidden = !doing;
    bar.querySelector("span").textContent = doing;
    if (done) bar.querySelector("progress").value = done;
    else bar.querySelector("progress").removeAttribute("value");
  };
  const showHtml = () => {
    if (serial === model.get("heard")) serial = null;
    if (dragged && settled()) send(dragged, [dragged.value]), (dragged = null);
    const hadFocus = el.querySelector(".dl-scene")?.contains(document.activeElement);
    morph(el, Object.assign(document.createElement("div"), { innerHTML: model.get("html") }), settled());
    if (hadFocus) el.querySelector(".dl-choices button")?.focus({ preventScroll: true });
    const frame = el.querySelector(".dl-answer");
    if (frame && !view) (view = new AnswerView(frame, () => chartLibrary(model))), showContent();
    showStatus();
  };

  model.on("change:html", showHtml);
  model.on("change:heard", showHtml);
  model.on("change:content", showContent);
  model.on("change:status", showStatus);
  showHtml();
  const pulse = watchPulse(model, el);
  const courtesy = setInterval(() => {
    try {
      if (isInTheWay(el)) send({ dataset: { action: "give_way" } });
    } catch {
      // The app ends a page's kernel as soon as a link is followed, some seconds before the page goes.
    }
  }, 1000);
  const closing = new AbortController();
  for (const event of el.querySelector(".dl-dock") ? ["scroll", "resize"] : []) {
    addEventListener(event, () => dock(el), { capture: true, passive: true, signal: closing.signal });
  }
  return () => {
    closing.abort();
    view?.close();
    [pulse, courtesy].forEach(clearInterval);
  };
}

export default { initialize, render };
