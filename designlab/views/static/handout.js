// Brings a handout's panels to life. It follows answer.js. If it cannot run, the still answers stay.

async function unpack(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

async function awaken(panel) {
  const grid = await unpack(panel.querySelector("script").textContent);
  const view = new AnswerView(panel.querySelector(".dl-answer"), async () => window.vegaEmbed, { interpret: true });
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
  await update();
  panel.classList.add("dl-awake");
}

if (window.DecompressionStream) {
  // A panel wakes as it nears the screen, so that a long page opens quickly on a phone.
  const nearing = new IntersectionObserver(
    (entries) => {
      for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
        nearing.unobserve(target);
        awaken(target);
      }
    },
    { rootMargin: "200% 0px" },
  );
  for (const grid of document.querySelectorAll(".dl-panel > script")) {
    grid.parentNode.querySelector(".dl-sliders")?.removeAttribute("hidden");
    nearing.observe(grid.parentNode);
  }
  document.body.classList.add("dl-ready");
}

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
