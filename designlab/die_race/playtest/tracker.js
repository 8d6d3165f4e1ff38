// Keeps the record of a race in a kit. Scores, risks, bombs and ties are looked up in the tables from kit.py.
function tracker({ tables, el, stepper, change, sketch, undoButton, nameOf, setLookup, setScale, readings }) {
  const HUES = ["#2f80c3", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#8c8c8c"];
  const seatsOf = (race) => race.spaces.map((_, seat) => seat);
  const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;
  const bombedOut = (race) => race.drawn >= tables.ending_bomb;
  const finishers = (race) => seatsOf(race).filter((seat) => race.spaces[seat] >= (tables.finish ?? Infinity));

  function start(players) {
    const piles = tables.starting_fuel.slice(0, players);
    const cards = tables.cards - piles.reduce((sum, size) => sum + size);
    const turn = { seat: 0, turns: 0, actions: tables.first_turn_actions[0], events: ["turn_start"] };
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

  const act = (event, edit) => () =>
    change((race, draft) => {
      race.events = [event];
      edit(race, draft);
      if (outcome(race) || --race.actions > 0) return;
      race.turns++;
      race.events.push("turn_start");
      giveTurn(race, (race.seat + 1) % race.players);
    });

  const scavenge = act("draw", (race) => (race.cards--, race.piles[race.seat]++));

  const bomb = act("bomb", (race) => {
    race.cards--, race.bombs--, race.drawn++;
    race.drawer = race.seat;
    if (tables.bomb.ends_turn) race.actions = 0;
    if (bombedOut(race)) return;
    race.piles = race.piles.map((size, seat) => (tables.bomb[seat === race.seat ? "drawer" : "others"] ? 0 : size));
  });

  const sprint = act("sprint", (race, draft) => {
    const from = race.spaces[race.seat];
    const lowest = tables.lowest === null ? -Infinity : Math.min(from, tables.lowest);
    race.spaces[race.seat] = Math.max(lowest, Math.min(from + distance(draft), tables.highest ?? Infinity));
    race.piles[race.seat] = Math.max(0, race.piles[race.seat] - (draft.dice?.length || Infinity));
    for (const part in draft) delete draft[part];
  });

  // The best-scoring face of a roll, as its place among the faces.
  function best({ dice = [], nitrous = 0 }) {
    const score = (face) => tables.scores[nitrous][dice.length][face][dice.filter((die) => die === face).length - 1];
    const face = [...dice].sort((a, b) => score(b) - score(a))[0];
    return { face, spaces: dice.length ? score(face) : 0 };
  }

  const distance = (draft) => draft.typed ?? best(draft).spaces;

  function dicePad(race, draft, mayDrive) {
    const dice = draft.dice ?? [];
    const roll = (edit) => () => sketch((own) => ((own.dice = edit([...dice])), delete own.typed));
    const full = dice.length >= tables.scores[0].length - 1;
    const faces = tables.faces.map((value, face) =>
      el("button", { "aria-label": `Rolled a ${value}`, disabled: full, onclick: roll((own) => [...own, face]) }, value),
    );
    const rolled = dice.map((face, place) =>
      el(face === best(draft).face ? "button.die.best" : "button.die", {
        "aria-label": `Take back the ${tables.faces[face]}`,
        onclick: roll((own) => own.filter((_, other) => other !== place)),
      }, tables.faces[face]),
    );
    const ready = dice.length || "typed" in draft;
    const boost = (n) => sketch((own) => (own.nitrous = n));
    return [
      el("h3", {}, "Score a roll"),
      el("div.row", {}, faces),
      el("div.tray", {}, rolled.length ? rolled : "Tap each die that you rolled."),
      tables.scores.length > 1 && stepper("Nitrous added", draft.nitrous ?? 0, boost, 0, tables.scores.length - 1),
      el("div.row", {}, el("button.main", { disabled: !ready || !mayDrive, onclick: sprint }, ready ? `Sprint ${count(distance(draft), "space")}` : "Sprint")),
    ];
  }

  function lane(race, seat, over) {
    const turn = seat === race.seat;
    const done = Math.max(2, (100 * race.spaces[seat]) / Math.max(tables.track, ...race.spaces));
    const notes = [count(race.piles[seat], "card"), turn && !over && `${count(race.actions, "action")} left`];
    return el("button.lane", {
      style: `--hue: ${HUES[seat]}; --done: ${done}%`,
      "aria-pressed": turn,
      onclick: () => turn || change((own) => giveTurn(own, seat)),
    }, el("span", {}, nameOf(seat), " ", el("small", {}, notes.filter(Boolean).join(" · "))), el("b", {}, race.spaces[seat]), el("i"));
  }

  function verdict({ winners, tied }) {
    const won = winners ? `${winners.map(nameOf).join(" and ")} ${winners.length > 1 ? "share the win" : "wins"}!` : "";
    const last = tables.last_sprint && "For a last sprint, tap the player and score the roll.";
    const why = [tied && `A tie for first: ${tables.tie_rule}.`, !winners && "Tick the winner below.", last];
    return [
      el("p.banner", { role: "status" }, won || "The race is over.", " ", el("a", { href: "#result" }, "Send the result")),
      why.filter(Boolean).map((text) => el("p.reminder", {}, text)),
    ].flat();
  }

  function corrections(race, draft) {
    const number = (label, name, least) => stepper(label, race[name], (n) => change((own) => (own[name] = n)), least);
    const bySeat = (label, name, seat, least) =>
      stepper(`${nameOf(seat)}: ${label}`, race[name][seat], (n) => change((own) => (own[name][seat] = n)), least);
    return el("details.fold", {},
      el("summary", {}, "Adjust for a card or house rule"),
      el("p.small", {}, "The tracker cannot see your cards. Set what they change here, and tap a player to make it their turn."),
      seatsOf(race).flatMap((seat) => [bySeat("space", "spaces", seat), bySeat("cards", "piles", seat, 0)]),
      number("Actions left", "actions", 1),
      number("Cards in the deck", "cards", race.bombs),
      number("Bombs in the deck", "bombs", 0),
      stepper("This sprint's distance", distance(draft), (n) => sketch((own) => (own.typed = n))),
    );
  }

  function draw(race, draft) {
    const over = outcome(race), { seat, spaces, piles, cards, bombs } = race;
    const rival = seatsOf(race).filter((other) => other !== seat).sort((a, b) => spaces[b] - spaces[a] || piles[b] - piles[a])[0];
    setLookup("risk", { bombs, cards });
    setLookup("sprint", { fuel: piles[seat], rival: piles[rival], actions: race.actions, bombs: race.drawn, cards, held: 0 });
    setScale("sprint", spaces[seat] - spaces[rival]);
    const known = bombs <= tables.bombs && cards <= tables.cards && !over;
    const risk = (known && readings("risk")[0]?.firstChild.textContent) || "–";
    const gauge = (tag, value, label) => el(tag, {}, el("b", {}, value), label);
    const reminders = tables.reminders.filter(({ when }) => (when === "roll" ? draft.dice?.length : race.events.includes(when)));
    return [
      el("div.gauges", {},
        gauge("div.alarm", risk, "next is a bomb"),
        gauge(race.drawn === tables.ending_bomb - 1 ? "div.alarm" : "div", `${race.drawn} of ${tables.ending_bomb}`, "bombs drawn"),
        gauge("div", cards, "cards left"),
      ),
      seatsOf(race).map((each) => lane(race, each, over)),
      over && verdict(over),
      reminders.map(({ text }) => el("p.reminder", {}, text)),
      el("div.row", {},
        el("button.main", { disabled: over || cards <= bombs, onclick: scavenge }, "Draw"),
        el("button.hot", { disabled: over || !bombs, onclick: bomb }, "Bomb"),
        undoButton(),
      ),
      dicePad(race, draft, !over || tables.last_sprint),
      corrections(race, draft),
    ];
  }

  return { start, outcome, draw };
}
