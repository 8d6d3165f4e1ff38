// The page of a kit. Before it comes the game's `tracker(kit)`, which gives start(players), draw(state) and
// outcome(state). Everything that a tester enters is kept in the browser, under a key of this kit's own.
(() => {
  const MOST_UNDOS = 400;
  const $ = (selector) => document.querySelector(selector);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const field = (name) => $(`#result [name="${name}"]`);
  const data = JSON.parse($("#data").textContent);
  const key = `designlab-kit-${data.key}`;
  const leads = {};

  // Text only ever becomes a text node.
  function el(tag, attributes = {}, ...children) {
    const [name, ...classes] = tag.split(".");
    const node = document.createElement(name);
    node.classList.add(...classes);
    for (const [attribute, value] of Object.entries(attributes)) {
      if (attribute in node && attribute !== "style") node[attribute] = value;
      else node.setAttribute(attribute, value);
    }
    node.append(...children.flat().filter((child) => child || child === 0));
    return node;
  }

  function stepper(label, value, set, least = -1e9, most = 1e9) {
    const to = (wanted) => set(Math.max(least, Math.min(most, Math.round(wanted) || 0)));
    const step = (sign, word, by, disabled) =>
      el("button", { "aria-label": `${label}: ${word}`, disabled, onclick: () => to(value + by) }, sign);
    const typed = el("input", { type: "number", value, "aria-label": label, onchange: () => to(typed.valueAsNumber) });
    return el("div.stepper", {}, el("span", {}, label), step("−", "less", -1, value <= least), typed, step("+", "more", 1, value >= most));
  }

  // Lookups

  function setLookup(name, values) {
    for (const [dial, value] of Object.entries(values)) {
      const radios = all(`input[name="${name}.${dial}"]`).sort((a, b) => a.value - b.value);
      const radio = radios.filter((each) => each.value <= value).pop() ?? radios[0];
      if (radio) radio.checked = true;
    }
  }

  function readings(name) {
    const lookup = $(`[data-lookup="${name}"]`);
    const path = all("input:checked", lookup).map((radio) => `.${radio.className}`);
    return all(`.answers > ${path.join(" > ")} > p`, lookup);
  }

  function setScale(name, value) {
    const scale = $(`[data-lookup="${name}"] .scale`);
    if (!scale) return;
    leads[name] = value;
    scale.replaceChildren(stepper(scale.dataset.label, value, (wanted) => (setScale(name, wanted), save())));
    const lines = readings(name);
    const mine = lines.filter((line) => !(line.dataset.from > value)).pop();
    for (const line of lines) line.classList.toggle("off", line !== mine);
  }

  // The game, and its history

  const state = () => saved.states.at(-1);
  const nameOf = (seat) => field(`name${seat + 1}`).value.trim() || `Player ${seat + 1}`;

  function change(edit) {
    const next = JSON.parse(JSON.stringify(state()));
    edit(next, saved.draft);
    saved.began ??= Date.now();
    saved.states = [...saved.states, next].slice(-MOST_UNDOS);
    moved();
  }

  function undo() {
    saved.states.pop();
    saved.draft = {};
    moved();
  }

  function moved() {
    const outcome = game.outcome(state());
    if (outcome || saved.filled) {
      for (let seat = 0; seat < state().players; seat++) {
        if (outcome?.scores || !outcome) field(`score${seat + 1}`).value = outcome?.scores[seat] ?? "";
        field(`won${seat + 1}`).checked = Boolean(outcome?.winners?.includes(seat));
      }
      field("minutes").value = outcome ? Math.max(1, Math.round((Date.now() - saved.began) / 60000)) : "";
    }
    saved.filled = Boolean(outcome);
    draw();
    save();
  }

  function draw() {
    const open = $("#tracker details")?.open;
    $("#tracker").replaceChildren(...game.draw(state(), saved.draft).flat().filter(Boolean));
    if (open) $("#tracker details").open = true;
    all(".seats tbody tr").forEach((row, seat) => (row.hidden = seat >= state().players));
  }

  function drawSetup() {
    const names = Array.from({ length: state().players }, (_, seat) => {
      const twin = field(`name${seat + 1}`);
      const input = twin.cloneNode();
      input.removeAttribute("name");
      input.oninput = () => ((twin.value = input.value), draw());
      return el("p", {}, input);
    });
    $("#setup").replaceChildren(
      stepper("Players", state().players, newGame, 2, all(".seats tbody tr").length),
      ...names,
      el("div.row", {}, el("button", { onclick: () => newGame(state().players) }, "New game")),
    );
  }

  function blank(players) {
    const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
    return { id, states: [game.start(players)], draft: {}, fields: {}, leads: {} };
  }

  function newGame(players) {
    const entered = all("#result [name]:not([name^=name])");
    const unsent = !saved.sent && (saved.began || entered.some((input) => input.type !== "checkbox" && input.value));
    if (!unsent || confirm("This game's result has not been sent. Start a new game anyway?")) {
      for (const input of entered) input.type === "checkbox" ? (input.checked = false) : (input.value = "");
      saved = blank(players);
      tell("");
      draw();
      save();
    }
    drawSetup();
  }

  function save() {
    const inputs = all("[name]", $("main")).filter((input) => input.type !== "radio" || input.checked);
    saved.fields = Object.fromEntries(inputs.map((input) => [input.name, input.type === "checkbox" ? input.checked : input.value]));
    saved.leads = leads;
    try {
      localStorage.setItem(key, JSON.stringify(saved));
    } catch {
      history.replaceState(saved, ""); // some viewers allow no storage, and this still outlives a reload
    }
  }

  function stored() {
    try {
      return JSON.parse(localStorage.getItem(key)) ?? history.state;
    } catch {
      return history.state;
    }
  }

  function restore(fields) {
    for (const input of all("[name]", $("main")).filter((each) => each.name in fields)) {
      const value = fields[input.name];
      if (input.type === "radio") input.checked = input.value === value;
      else input[input.type === "checkbox" ? "checked" : "value"] = value;
    }
  }

  // The result

  function code() {
    const seats = Array.from({ length: state().players }, (_, seat) => seat + 1);
    const scores = seats.map((seat) => field(`score${seat}`).valueAsNumber);
    const answers = all("#result textarea[name]").map((box) => [box.previousSibling.textContent, box.value.trim()]);
    const result = {
      id: saved.id,
      ...data.stamp,
      names: seats.map((seat) => field(`name${seat}`).value.trim()),
      scores: scores.some(Number.isNaN) ? [] : scores,
      winners: seats.filter((seat) => field(`won${seat}`).checked),
      minutes: field("minutes").valueAsNumber,
      answers: answers.filter(([, answer]) => answer),
      sent: Date.now(),
    };
    const wellFormed = (_, value) => (typeof value === "string" ? new TextDecoder().decode(new TextEncoder().encode(value)) : value);
    const bytes = new TextEncoder().encode(JSON.stringify(result, wellFormed));
    return `DLR${data.format}.${btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""))}.END`;
  }

  function tell(message, text = "") {
    $("#sent").textContent = message;
    Object.assign($("#code"), { value: text, hidden: !text });
  }

  const ways = {
    async send(text) {
      tell("Sending…");
      const reply = await fetch(location.pathname, { method: "POST", body: text }).catch(() => null);
      if (reply?.ok) return tell("Sent. Thank you! If you change anything, send it again.");
      tell("That did not get through. Try again, or send the designer this code.", text);
      return false;
    },
    copy(text) {
      tell("Select this code, and paste it into a message to the designer.", text);
      $("#code").select();
      // The clipboard API is missing from pages that come over plain HTTP.
      if (document.execCommand("copy")) tell("Copied. Paste it into a message to the designer.", text);
    },
    save(text) {
      const href = URL.createObjectURL(new Blob([`A playtest result for designlab.\n${text}\n`], { type: "text/plain" }));
      el("a", { href, download: `result-${saved.id}.txt` }).click();
      tell("Saved to your downloads. Send the file to the designer.");
    },
  };

  for (const [name, way] of Object.entries(ways)) {
    $(`#${name}`)?.addEventListener("click", async () => {
      if (!all("#result input").every((input) => input.reportValidity())) return;
      saved.sent = (await way(code())) !== false;
      save();
    });
  }

  const game = tracker({
    tables: data.tables,
    el,
    stepper,
    change,
    nameOf,
    setLookup,
    setScale,
    readings,
    sketch: (edit) => (edit(saved.draft), draw(), save()),
    undoButton: () => el("button", { disabled: saved.states.length < 2, onclick: undo }, "Undo"),
  });
  let saved = stored() ?? blank(data.players);
  restore(saved.fields);
  draw();
  restore(saved.fields); // the dials as the tester left them, and not as the tracker sets them
  for (const [name, value] of Object.entries(saved.leads)) setScale(name, value);
  drawSetup();
  document.addEventListener("input", ({ target }) => {
    const lookup = target.type === "radio" && target.parentNode.dataset.lookup;
    if (lookup) setScale(lookup, leads[lookup] ?? 0);
    if (target.name?.startsWith("name")) draw(), drawSetup();
    save();
  });
  document.documentElement.classList.add("live");
})();
