// Keeps the record of a race in a kit. Scores, risks, bombs and ties are looked up in the tables from kit.py.
function tracker({ tables, change, sketch, undoButton, nameOf }) {
  const HUES = ["#2f80c3", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8c8c8c"];
  const seatsOf = (race) => race.spaces.map((_, seat) => seat);
  const bombedOut = (race) => race.drawn >= tables.ending_bomb;
  const finishers = (race) => seatsOf(race).filter((seat) => race.spaces[seat] >= (tables.finish ?? Infinity));

  // `moments` are what has just happened, as [a house rule's `when`, whose turn it was]. `settled` counts the
  // house rules of those moments that have been carried out or skipped.
  function start(players) {
    const piles = tables.starting_fuel.slice(0, players);
    const cards = tables.cards - piles.reduce((sum, size) => sum + size);
    const turn = { seat: 0, turns: 0, actions: tables.first_turn_actions[0], moments: [["turn_start", 0]] };
    return { players, piles, cards, spaces: tables.head_start.slice(0, players), bombs: tables.bombs, drawn: 0, ...turn };
  }

  // The house rules of the latest moments, in the order in which they fire.
  const dueRules = (moments) => moments.flatMap(([moment, seat]) => tables.house_rules.filter(({ when }) => when === moment).map((rule) => ({ ...rule, seat })));
  // Those that must be settled first: the plain ones, and at the end of the race any that may move a vehicle.
  const isAwaited = (race, rule) => rule.plain || (rule.verb === "move" && rule.when !== "roll" && bombedOut(race));
  const nextRule = (race) => dueRules(race.moments).filter((rule) => isAwaited(race, rule))[race.settled ?? 0];

  // A move back stops at `lowest`, unless the vehicle is already behind it.
  function move(race, seat, spaces, lowest) {
    const from = race.spaces[seat];
    race.spaces[seat] = Math.max(Math.min(from, lowest ?? -Infinity), Math.min(from + spaces, tables.highest ?? Infinity));
  }

  // Carry out the next plain house rule.
  function apply(race) {
    const { who, verb, amount, seat: me } = nextRule(race), seats = seatsOf(race);
    const aloneAt = (end) => seats.filter((seat) => seats.every((other) => other === seat || end * (race.spaces[seat] - race.spaces[other]) > 0));
    const targets = { me: [me], others: seats.filter((seat) => seat !== me), everyone: seats, leader: aloneAt(1), last: aloneAt(-1) }[who];
    for (const seat of targets) {
      if (verb === "move") move(race, seat, amount, 0);
      else if (verb === "actions") race.actions += amount;
      else race.piles[seat] = Math.max(0, race.piles[seat] - amount);
    }
  }

  function outcome(race) {
    if (finishers(race).length) return { scores: race.spaces, winners: finishers(race) };
    if (!bombedOut(race) || nextRule(race)) return null;
    const first = seatsOf(race).filter((seat) => race.spaces[seat] === Math.max(...race.spaces));
    return { scores: race.spaces, tied: first.length > 1, winners: first.length > 1 ? tables.winners[first.join("")]?.[race.drawer] : first };
  }

  function giveTurn(race, seat) {
    race.seat = seat;
    race.actions = race.turns < race.players ? tables.first_turn_actions[seat] : tables.actions_per_turn;
  }

  // A handler for one action, which passes the turn on if it was the last.
  const act = (moment, edit) => () =>
    change((race, draft) => {
      Object.assign(race, { moments: [[moment, race.seat]], settled: 0 });
      edit(race, draft);
      if (outcome(race) || bombedOut(race) || --race.actions > 0) return;
      race.turns++;
      race.moments.push(["turn_end", race.seat]);
      giveTurn(race, (race.seat + 1) % race.players);
      race.moments.push(["turn_start", race.seat]);
    });

  const scavenge = act("scavenge", (race) => {
    race.cards--;
    race.piles[race.seat]++;
  });

  const bomb = act("bomb", (race) => {
    Object.assign(race, { cards: race.cards - 1, bombs: race.bombs - 1, drawn: race.drawn + 1, drawer: race.seat });
    if (tables.bomb.ends_turn) race.actions = 0;
    if (bombedOut(race)) return;
    race.piles = race.piles.map((size, seat) => (tables.bomb[seat === race.seat ? "drawer" : "others"] ? 0 : size));
  });

  const sprint = act("sprint", (race, draft) => {
    move(race, race.seat, distance(draft), tables.lowest);
    race.piles[race.seat] = Math.max(0, race.piles[race.seat] - (draft.dice?.length || tables.max_dice));
    for (const part in draft) delete draft[part];
  });

  // The `spaces` of a roll and any one `face` that scores them. Neither, with no dice or past the end of the table.
  function score({ dice = [], nitrous = 0 }) {
    const table = tables.scores[nitrous]?.[dice.length - 1];
    if (!table) return {};
    if (!Array.isArray(table)) return { spaces: table[[...dice].sort((a, b) => a - b)] };
    const worth = (face) => table[face][dice.filter((die) => die === face).length - 1];
    const face = [...dice].sort((a, b) => worth(b) - worth(a))[0];
    return { face, spaces: worth(face) };
  }

  const distance = (draft) => draft.typed ?? score(draft).spaces;

  function dicePad(draft, mayDrive) {
    const dice = draft.dice ?? [];
    const reroll = (edit) => sketch((own) => (delete own.typed, edit(own)));
    const faces = tables.faces.map((value, face) =>
      el("button", { "aria-label": `Rolled a ${value}`, onclick: () => reroll((own) => (own.dice = [...dice, face])) }, value),
    );
    const rolled = dice.map((face, place) =>
      el(face === score(draft).face ? "button.die.best" : "button.die", {
        "aria-label": `Take back the ${tables.faces[face]}`,
        onclick: () => reroll((own) => own.dice.splice(place, 1)),
      }, tables.faces[face]),
    );
    const isKnown = distance(draft) !== undefined;
    const label = isKnown ? `Sprint ${plural(distance(draft), "space")}` : dice.length ? "Too large to look up: type the distance" : "Sprint";
    return [
      el("div.row", {}, faces),
      el("div.tray", {}, rolled.length ? rolled : el("span", {}, "To sprint, tap each die rolled, or type the distance.")),
      tables.nitrous > 0 && stepper("Nitrous added", draft.nitrous ?? 0, (n) => reroll((own) => (own.nitrous = n)), 0, tables.nitrous),
      stepper("Distance", distance(draft) ?? 0, (n) => sketch((own) => (own.typed = n))),
      el("div.row.pinned", {}, el("button.main", { disabled: !isKnown || !mayDrive, onclick: sprint }, label)),
    ];
  }

  function lane(race, seat, over) {
    const turn = seat === race.seat;
    const done = Math.max(2, (100 * race.spaces[seat]) / Math.max(tables.track, ...race.spaces));
    return el("button.lane", {
      style: `--hue: ${HUES[seat]}; --done: ${done}%`,
      "aria-pressed": turn,
      onclick: () => turn || change((own) => giveTurn(own, seat)),
    },
      el("span", {}, nameOf(seat), " ", el("small", {}, plural(race.piles[seat], "card"), turn && !over && !bombedOut(race) && ` · ${plural(race.actions, "action")} left`)),
      el("b", {}, race.spaces[seat]),
      el("i"),
    );
  }

  // The buttons that settle a house rule. One that the tracker cannot work out is done by hand, under Adjust.
  function settlers({ plain, only_if }) {
    const button = (tag, label, edit) => el(tag, { onclick: () => change((race) => (edit?.(race), (race.settled = (race.settled ?? 0) + 1))) }, label);
    return plain ? [button("button.hot", "Apply", apply), only_if && button("button", "Skip")] : button("button.hot", "Done");
  }

  // The house rule to settle next; or else the end of the race, any other house rules, or whose turn it is.
  function news(race, over) {
    const mayRoll = race.piles[race.seat] > 0 && (!bombedOut(race) || tables.last_sprint);
    const worded = (tag, rule, buttons) =>
      el(tag, {}, el("span", {}, el("b", {}, `${nameOf(rule.seat ?? 0)}${rule.when === "bomb" ? ", before any pile is lost" : ""}: `), rule.text), buttons);
    const next = !over && nextRule(race);
    const reminders = dueRules([...race.moments, ...(mayRoll ? [["roll", race.seat]] : [])]).filter((rule) => !isAwaited(race, rule));
    const due = [next && worded("p.reminder", next, settlers(next)), ...reminders.map((rule) => worded("p.reminder", rule))].filter(Boolean);
    if (next && !next.plain) due.splice(1, 0, el("p.hint", {}, "Set the spaces under Adjust, below, and then tap Done to see who won."));
    const winners = over?.winners?.map(nameOf);
    const won = winners ? `${winners.join(" and ")} ${winners.length > 1 ? "share the win" : "wins"}!` : "The race is over.";
    const notes = over ? [tables.last_sprint && "For a last sprint, tap the player and score the roll.", over.tied && `A tie for first: ${tables.tie_rule}.`] : [];
    const box = el("div.news", { role: "status" },
      over && el("p.banner", {}, won, " ", el("a", { href: "#result" }, "Send the result")),
      due,
      notes.filter(Boolean).map((text) => el("p.reminder", {}, text)),
      !over && !due.length && el("p.hint", {}, `${nameOf(race.seat)} to play. After a scavenge, tap Draw or, if the card was a bomb, Bomb.`),
    );
    // Unseen copies of the reminders keep room for them all, so that the buttons below never move.
    const spares = tables.house_rules.map((rule) => worded("p.spare", rule, rule.plain && settlers(rule)));
    return spares.length || tables.last_sprint ? el("div.room", {}, box, spares) : box;
  }

  function corrections(race) {
    const number = (label, name, least) => stepper(label, race[name], (n) => change((own) => (own[name] = n)), least);
    const bySeat = (label, name, seat, least) =>
      stepper(`${nameOf(seat)}: ${label}`, race[name][seat], (n) => change((own) => (own[name][seat] = n)), least);
    return el("details.fold", {},
      el("summary", {}, "Adjust for a card or house rule"),
      el("p.small", {}, "The tracker cannot see your cards. Set what they change here, and tap a player to make it their turn."),
      seatsOf(race).map((seat) => [bySeat("space", "spaces", seat), bySeat("cards", "piles", seat, 0)]),
      number("Actions left", "actions", 1),
      number("Cards in the deck", "cards", race.bombs),
      number("Bombs in the deck", "bombs", 0),
    );
  }

  function follow(race) {
    const { seat, spaces, piles, cards, bombs } = race;
    const rival = seatsOf(race).filter((other) => other !== seat).sort((a, b) => spaces[b] - spaces[a] || piles[b] - piles[a])[0];
    setLookup("risk", { bombs, cards });
    setLookup("sprint", { fuel: piles[seat], rival: piles[rival], actions: race.actions, bombs: race.drawn, cards, held: 0 }, spaces[seat] - spaces[rival]);
  }

  function draw(race, draft) {
    const over = outcome(race), { cards, bombs } = race, waits = Boolean(nextRule(race)) && !over;
    const known = bombs <= tables.bombs && cards <= tables.cards && !over && !bombedOut(race);
    const risk = (known && readings("risk", { bombs, cards })[0]?.firstChild.textContent) || "–";
    const gauge = (tag, value, label) => el(tag, {}, el("b", {}, value), label);
    return [
      el("div.gauges", {},
        gauge("div.alarm", risk, "next is a bomb"),
        gauge(race.drawn === tables.ending_bomb - 1 ? "div.alarm" : "div", `${race.drawn} of ${tables.ending_bomb}`, "bombs drawn"),
        gauge("div", cards, "cards left"),
      ),
      seatsOf(race).map((each) => lane(race, each, over)),
      news(race, over),
      el("div.row", {},
        el("button.main", { disabled: Boolean(over) || waits || cards <= bombs, onclick: scavenge }, "Draw"),
        el("button.hot", { disabled: Boolean(over) || waits || !bombs, onclick: bomb }, "Bomb"),
        undoButton(),
      ),
      dicePad(draft, !waits && (!over || tables.last_sprint)),
      corrections(race),
    ];
  }

  return { start, outcome, draw, follow };
}
