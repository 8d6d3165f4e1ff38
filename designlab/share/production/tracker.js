// Keeps Production's prices in a kit. Demand is looked up in the tables from kit.py.
function tracker({ tables, change, sketch, undoButton }) {
  const start = (players) => ({ players, quarter: 1, shipments: 0, price: tables.opening_prices, potential: tables.opening_prices, rises: [] });
  const outcome = (market) => (market.quarter > tables.quarters ? {} : null);
  const floored = (value) => Math.max(tables.lowest_price, value);

  // The table's key is how the counts rank among themselves, with 0 for a colour that was not drawn.
  function demand(drawn) {
    const levels = [...new Set([0, ...drawn])].sort((a, b) => a - b);
    const ranks = drawn.map((count) => levels.indexOf(count));
    return ranks.map((rank) => tables.moves[[...ranks].sort().join("")][rank]);
  }

  const lower = (colour, sliders, drop) => () =>
    change((market) => {
      for (const slider of sliders) market[slider][colour] = floored(market[slider][colour] - drop);
      market.rises = [];
    });

  const ship = () =>
    change((market, draft) => {
      const moves = demand(tables.colours.map((_, colour) => draft[colour] ?? 0));
      const after = market[tables.lifts].map((value, colour) => floored(value + moves[colour]));
      market.rises = after.map((price, colour) => price - market.price[colour]);
      market.price = market[tables.lifts] = after;
      market.shipments++;
      for (const colour in draft) delete draft[colour];
    });

  // The end of the game, any dividend that is due, or else what to tap.
  function news(market, over) {
    const risen = tables.colours.filter((_, colour) => market.rises[colour] > 0).map(({ name }) => name);
    const pays = tables.dividend > 0 && risen.length > 0;
    return el("div.news", { role: "status" },
      over && el("p.banner", {}, "Game over. ", el("a", { href: "#result" }, "Send the result")),
      pays && el("p.reminder", {}, `Pay $${tables.dividend} on each share of ${risen.join(", ")}.`),
      !over && !pays && el("p.hint", {}, `Tap Built once for each build${tables.sell_drop ? ", and Sold once for each sale" : ""}.`),
    );
  }

  function draw(market, draft) {
    const over = Boolean(outcome(market));
    const gauge = (value, label) => el("div", {}, el("b", {}, value), label);
    const signed = (rise) => (rise ? `${rise > 0 ? "+" : "−"}${Math.abs(rise)}` : "");
    const rows = tables.colours.map(({ name, hue }, colour) => {
      const button = (word, ...effect) => el("button", { "aria-label": `${word} ${name}`, disabled: over, onclick: lower(colour, ...effect) }, word);
      return el("tr", {},
        el("td", {}, el("span.swatch", { style: `--hue: ${hue}` }, name)),
        el("td", {}, el("b", {}, `$${market.price[colour]}`), " ", el("small", {}, signed(market.rises[colour]))),
        el("td", {}, `$${market.potential[colour]}`),
        el("td", {}, button("Built", ["potential"], tables.build_drop)),
        tables.sell_drop > 0 && el("td", {}, button("Sold", ["price", "potential"], tables.sell_drop)),
      );
    });
    const drawn = tables.colours.map(({ name }, colour) =>
      stepper(`${name[0].toUpperCase()}${name.slice(1)} drawn`, draft[colour] ?? 0, (n) => sketch((own) => (own[colour] = n)), 0),
    );
    return [
      el("div.gauges", {}, gauge(`${Math.min(market.quarter, tables.quarters)} of ${tables.quarters}`, "quarter"), gauge(market.shipments, market.shipments === 1 ? "shipment" : "shipments")),
      el("table.prices", {}, el("thead", {}, el("tr", {}, ["Company", "Price", "Potential"].map((text) => el("th", {}, text)))), el("tbody", {}, rows)),
      news(market, over),
      el("div.row", {}, el("button", { disabled: over, onclick: () => change((own) => own.quarter++) }, "End the quarter"), undoButton()),
      el("details.fold", {},
        el("summary", {}, "Enter a shipment's draw"),
        drawn,
        el("div.row", {}, el("button.main", { disabled: over, onclick: ship }, "Move the prices")),
      ),
    ];
  }

  return { start, outcome, draw };
}
