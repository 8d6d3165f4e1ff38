// Shows answers inside the frame of answer.html. Panels and handouts both use it.

// The last good answer stays in view, dimmed, under the message.
function complain(root, message) {
  root.querySelector(".dl-problem").textContent = message;
  root.querySelector(".dl-alert").hidden = !message;
  root.classList.toggle("dl-outdated", Boolean(message));
}

class AnswerView {
  // `library` is a function that gives a promise of vegaEmbed. A page that forbids eval must `interpret`.
  constructor(root, library, { interpret = false } = {}) {
    this.interpret = interpret;
    this.root = root;
    this.library = library;
    this.box = root.querySelector(".dl-chart");
    this.format = "plain";
    this.parts = {};
    root.querySelector(".dl-formats").addEventListener("click", ({ target }) => {
      this.format = target.dataset.format ?? this.format;
      this.applyFormat();
    });
    this.resizes = new ResizeObserver(() => this.box.clientWidth !== this.width && this.draw());
    this.resizes.observe(this.box);
  }

  show(content) {
    this.content = content;
    this.root.querySelector(".dl-body").hidden = false;
    for (const part of this.root.querySelectorAll("[data-part]")) {
      const html = content[part.dataset.part];
      if (html === this.parts[part.dataset.part]) continue;
      const wasOpen = part.querySelector("details")?.open;
      part.innerHTML = this.parts[part.dataset.part] = html;
      if (wasOpen) part.querySelector("details")?.setAttribute("open", "");
    }
    this.box.setAttribute("aria-label", content.alt);
    this.applyFormat();
    return this.draw();
  }

  hide() {
    this.root.querySelector(".dl-body").hidden = true;
  }

  applyFormat() {
    const formats = this.root.querySelector(".dl-formats");
    const table = this.root.querySelector(".dl-table");
    for (const button of formats.children) {
      const format = button.dataset.format;
      button.hidden = format !== "plain" && !table.querySelector(`[data-${format}]`);
      button.setAttribute("aria-pressed", format === this.format);
    }
    formats.hidden = !table.querySelector("[data-odds], [data-exact]");
    for (const cell of table.querySelectorAll(this.format === "plain" ? "[data-plain]" : "[data-odds], [data-exact]")) {
      cell.dataset.plain ??= cell.textContent;
      cell.textContent = cell.dataset[this.format] ?? cell.dataset.plain;
    }
  }

  // One drawing at a time. Whatever arrives meanwhile is drawn next, and only the latest.
  async draw() {
    this.wanted = true;
    if (this.drawing) return;
    this.drawing = true;
    try {
      while (this.wanted) {
        this.wanted = false;
        this.width = this.box.clientWidth;
        if (this.content && this.width) await this.drawNow(await this.library(), this.content, this.width);
      }
    } finally {
      this.drawing = false;
    }
  }

  async drawNow(embed, { spec, marks }, width) {
    const isOurs = spec.data?.name === "marks"; // or else it is a designer's own chart, which holds its data
    const key = (isOurs ? width : "") + JSON.stringify(spec);
    const values = marks.map((mark) => ({ ...mark })); // Vega writes on what it is given
    if (key === this.key) {
      if (isOurs) await this.chart.view.data("marks", values).runAsync();
    } else {
      // Drawn aside and then swapped in, so that the box is never empty.
      const holder = document.createElement("div");
      holder.setAttribute("aria-hidden", true); // the box has the text alternative
      const sized = { ...spec, width, params: [{ name: "room", value: width }], datasets: { marks: values } };
      const chart = await embed(holder, isOurs ? sized : structuredClone(spec), { actions: false, renderer: "svg", ast: this.interpret });
      this.box.replaceChildren(holder);
      this.chart?.finalize();
      Object.assign(this, { chart, key });
    }
    this.root.dispatchEvent(new CustomEvent("dl-drawn", { bubbles: true }));
  }

  close() {
    this.resizes.disconnect();
    this.chart?.finalize();
  }
}
