// Brings a handout's panels to life. It follows answer.js. If it cannot run, the still answers stay.

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function awaken(panel) {
  const grid = await unpack(panel.querySelector("script").textContent);
  const view = new AnswerView(panel.querySelector(".dl-answer"), async () => window.vegaEmbed);
  const controls = [...panel.querySelectorAll(".dl-sliders input, .dl-sliders select")];

  function update() {
    const position = controls.map((control) => {
      const shown = control.dataset.shown?.split("|")[control.value] ?? control.selectedOptions[0].text;
      control.setAttribute("aria-valuetext", shown);
      control.parentNode.querySelector("b")?.replaceChildren(shown);
      return `${control.getAttribute("aria-label")}: ${shown}`;
    });
    panel.querySelector(".dl-position")?.replaceChildren(position.join(" · "));
    const content = grid[controls.map((control) => control.value).join()];
    complain(panel, content.problem ?? "");
    if (!content.problem) return view.show(content);
  }

  panel.addEventListener("input", update);
  panel.querySelector(".dl-sliders")?.removeAttribute("hidden");
  panel.classList.add("dl-awake");
  await update();
}

if (window.DecompressionStream) {
  // One at a time, so that a phone stays responsive while the later panels wake.
  (async () => {
    for (const panel of document.querySelectorAll(".dl-panel:has(> script)")) await awaken(panel);
    document.body.classList.add("dl-ready");
  })();
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
