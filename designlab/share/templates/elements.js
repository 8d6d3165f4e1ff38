// Building a kit's screens from data. Text only ever becomes a text node.

const find = (selector) => document.querySelector(selector);
const findAll = (selector, within = document) => [...within.querySelectorAll(selector)];

// The box that is being typed in, until the next tap. Redrawing leaves its text alone.
let typingIn = null;
document.addEventListener("input", ({ target }) => (typingIn = target), true);
document.addEventListener("click", () => (typingIn = null), true);

// An element, as in el("button.main", { onclick }, "Send"). Children that are false, null or "" are left out.
function el(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const node = document.createElement(name);
  assign(node, { className: classes.join(" "), ...properties });
  node.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return node;
}

function assign(node, properties) {
  for (const [name, value] of Object.entries(properties)) {
    if (!(name in node) || name === "style") node.setAttribute(name, value);
    else if (name !== "value" || (node !== typingIn && node.value !== String(value))) node[name] = value;
  }
  node.given = properties;
}

// Make `parent` hold what `wanted` does, keeping each element that it can. A button that was replaced between the
// press and the release would lose the tap.
function redraw(parent, wanted) {
  const shape = (node) => `${node.nodeName} ${Object.keys(node.given ?? {})}`;
  wanted.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old) parent.append(node);
    else if (shape(old) !== shape(node)) old.replaceWith(node);
    else if (node.given) {
      assign(old, node.given);
      redraw(old, [...node.childNodes]);
    } else if (old.data !== node.data) old.data = node.data;
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

const show = (parent, ...children) => redraw(parent, [...el("div", {}, children).childNodes]);

// A labelled whole number between − and +. `set` is called with each new value, typed or tapped.
function stepper(label, value, set, least = -1e9, most = 1e9) {
  const to = (wanted) => Number.isFinite(wanted) && set(Math.max(least, Math.min(most, Math.round(wanted))));
  const step = (sign, word, by, disabled) =>
    el("button", { "aria-label": `${label}: ${word}`, disabled, onclick: () => to(value + by) }, sign);
  const typed = el("input", {
    type: "number",
    value,
    "aria-label": label,
    onfocus: ({ target }) => target.select(),
    oninput: ({ target }) => to(target.valueAsNumber),
  });
  return el("div.stepper", {}, el("span", {}, label), step("−", "less", -1, value <= least), typed, step("+", "more", 1, value >= most));
}

const plural = (count, thing) => `${count} ${thing}${count === 1 ? "" : "s"}`;
