// Keeps the record of a race in a kit. Scores, risks, bombs and ties are looked up in the tables from kit.py.
function tracker({ tables, change, sketch, undoButton, nameOf }) {
  const HUES = ["#2f80c3", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8c8c8c"];
  const seatsOf = (race) => race.spaces.map((_, seat) => seat);
  const bombedOut = (race) => race.drawn >= tables.ending_bomb;
  const finishers = (race) => seatsOf(race).filter((seat) => race.spaces[seat] >= (tables.finish ?? Infinity));

  // `moments` are what has just happened, as [a house rule's `when`, whose turn it was].
  function start(players) {
    const piles = tables.starting_fuel.slice(0, players);
    const cards = tables.cards - piles.reduce((sum, size) => sum + size);
    const turn = { seat: 0, turns: 0, actions: tables.first_turn_actions[0], moments: [["turn_start", 0]] };
    return { players, piles, cards, spaces: tables.head_start.slice(0, players), bombs: tables.bombs, drawn: 0, ...turn };
  }

  function outcome(race) {
    if (finishers(race).length) return { scores: race.spaces, winners: finishers(race) };
    if (!bombedOut(race)) return null;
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
      race.moments = [[moment, race.seat]];
      edit(race, draft);
      if (outcome(race) || --race.actions > 0) return;
      race.turns++;
      race.moments.push(["turn_end", race.seat]);
      giveTurn(race, (race.seat + 1) % race.players);
      race.moments.push(["turn_start", race.seat]);
    });

  const scavenge = act("draw", (race) => {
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
    const from = race.spaces[race.seat];
    const lowest = tables.lowest === null ? -Infinity : Math.min(from, tables.lowest);
    race.spaces[race.seat] = Math.max(lowest, Math.min(from + distance(draft), tables.highest ?? Infinity));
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
      el("div.row", {}, el("button.main", { disabled: !isKnown || !mayDrive, onclick: sprint }, label)),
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
      el("span", {}, nameOf(seat), " ", el("small", {}, plural(race.piles[seat], "card"), turn && !over && ` · ${plural(race.actions, "action")} left`)),
      el("b", {}, race.spaces[seat]),
      el("i"),
    );
  }

  // The end of the race, the house rules that are due, or else whose turn it is.
  function news(race, over) {
    const mayRoll = race.piles[race.seat] > 0 && (!over || tables.last_sprint);
    const moments = [...race.moments, ...(mayRoll ? [["roll", race.seat]] : [])];
    const worded = (tag, { when, text }, seat) => el(tag, {}, el("b", {}, `${nameOf(seat)}${when === "bomb" ? ", before any pile is lost" : ""}: `), text);
    const due = moments.flatMap(([moment, seat]) => tables.reminders.filter(({ when }) => when === moment).map((rule) => worded("p.reminder", rule, seat)));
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
    const spares = tables.reminders.map((rule) => worded("p.spare", rule, 0));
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
    const over = outcome(race), { cards, bombs } = race;
    const known = bombs <= tables.bombs && cards <= tables.cards && !over;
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
        el("button.main", { disabled: Boolean(over) || cards <= bombs, onclick: scavenge }, "Draw"),
        el("button.hot", { disabled: Boolean(over) || !bombs, onclick: bomb }, "Bomb"),
        undoButton(),
      ),
      dicePad(draft, !over || tables.last_sprint),
      corrections(race),
    ];
  }

  return { start, outcome, draw, follow };
}
