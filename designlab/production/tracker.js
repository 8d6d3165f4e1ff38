// Keeps Production's prices in a kit. Demand is looked up in the tables from kit.py.
function tracker({ tables, el, stepper, change, sketch, undoButton }) {
  const start = (players) => ({ players, quarter: 1, shipments: 0, price: tables.opening_prices, potential: tables.opening_prices, moves: [] });
  const outcome = (market) => (market.quarter > tables.quarters ? {} : null);

  // The table's key is how the counts rank among themselves, with 0 for a colour that was not drawn.
  function demand(drawn) {
    const levels = [...new Set([0, ...drawn])].sort((a, b) => a - b);
    const ranks = drawn.map((count) => levels.indexOf(count));
    return ranks.map((rank) => tables.moves[[...ranks].sort().join("")][rank]);
  }

  const build = (colour) => () =>
    change((market) => (market.potential[colour] = Math.max(tables.lowest_price, market.potential[colour] - tables.build_drop)));

  const ship = () =>
    change((market, draft) => {
      market.moves = demand(tables.colours.map((_, colour) => draft[colour] ?? 0));
      market.price = market[tables.lifts] = market[tables.lifts].map((value, colour) => value + market.moves[colour]);
      market.shipments++;
      for (const colour in draft) delete draft[colour];
    });

  function draw(market, draft) {
    const over = outcome(market);
    const gauge = (value, label) => el("div", {}, el("b", {}, value), label);
    const rows = tables.colours.map(({ name, hue }, colour) =>
      el("tr", {},
        el("td", {}, el("span.swatch", { style: `--hue: ${hue}` }, name)),
        el("td", {}, el("b", {}, `$${market.price[colour]}`), market.moves[colour] > 0 && el("small", {}, ` +${market.moves[colour]}`)),
        el("td", {}, `$${market.potential[colour]}`),
        el("td", {}, el("button", { "aria-label": `Built ${name}`, disabled: over, onclick: build(colour) }, "Built")),
      ),
    );
    const drawn = tables.colours.map(({ name }, colour) =>
      stepper(`${name[0].toUpperCase()}${name.slice(1)} drawn`, draft[colour] ?? 0, (n) => sketch((own) => (own[colour] = n)), 0),
    );
    return [
      el("div.gauges", {}, gauge(`${Math.min(market.quarter, tables.quarters)} of ${tables.quarters}`, "quarter"), gauge(market.shipments, "shipments")),
      el("table.prices", {}, el("thead", {}, el("tr", {}, ["Company", "Price", "Potential", ""].map((text) => el("th", {}, text)))), el("tbody", {}, rows)),
      over && el("p.banner", { role: "status" }, "The game is over. Count your money, and ", el("a", { href: "#result" }, "send the result")),
      el("div.row", {}, el("button", { disabled: over, onclick: () => change((own) => own.quarter++) }, "End the quarter"), undoButton()),
      el("details.fold", {},
        el("summary", {}, "Enter a shipment's draw"),
        drawn,
        el("div.row", {}, el("button.main", { disabled: over || !Object.values(draft).some(Boolean), onclick: ship }, "Move the prices")),
      ),
    ];
  }

  return { start, outcome, draw };
}
