// The Result screen: who played, who started and the scores; and the games that this phone has reported.

const RETRY_MS = 5000;
const PATIENCE_MS = 10000;
const STATUS = {
  waiting: "Not arrived yet. It is tried again while this page is open; or copy its code, and send that to the designer",
  arrived: "Arrived ✓",
  refused: "Not accepted. Copy its code, and send that to the designer",
  stopped: "The designer no longer serves this kit. Copy its code, and send that to them",
  copied: "Code made. It counts once you send that to the designer",
};
let said = { text: "" };

const nameAt = (game, place) => game.names[place].trim() || `Player ${place + 1}`;
const placesOf = (game) => game.names.map((_, place) => place);
const inTurnOrder = (game) => placesOf(game).map((seat) => (seat + (game.starter ?? 0)) % game.names.length);
const scoreAt = (game, place) => parseFloat(game.scores[place]);
const scored = (game) => placesOf(game).filter((place) => Number.isFinite(scoreAt(game, place)));
const hasOutcome = (game) => scored(game).length > 0 || winnersOf(game).length > 0;
const isBlank = (game) => !hasOutcome(game) && !answersOf(game).length;
const answersOf = (game) => data.questions.map((asked) => [asked, game.answers[asked]?.trim()]).filter(([, text]) => text);

// The places with the top score; none until every score is in.
function leadersOf(game) {
  const top = Math.max(...placesOf(game).map((place) => scoreAt(game, place)));
  return placesOf(game).filter((place) => scoreAt(game, place) === top);
}

const winnersOf = (game) => (leadersOf(game).length === 1 ? leadersOf(game) : placesOf(game).filter((place) => game.won[place]));

// Why the game cannot be reported as it stands, if it cannot.
function problemOf(game) {
  const blank = placesOf(game).find((place) => !scored(game).includes(place));
  if (!hasOutcome(game)) {
    if (answersOf(game).length) return "";
    return isUnderWay(game) ? "The game is still going, so nothing was sent." : "There is nothing to send yet. Fill in the scores.";
  }
  if (scored(game).length && blank !== undefined) return `Fill in the score of ${nameAt(game, blank)}, even if it is 0.`;
  if (scored(game).some((place) => Math.abs(scoreAt(game, place)) > 1e9)) return "A score cannot be that large.";
  if (game.starter === null) return "Tap who started.";
  if (!winnersOf(game).length) return "It is a tie for first. Tap who won, or everyone who shares the win.";
  return "";
}

function crc32(bytes) {
  let sum = ~0;
  for (const byte of bytes) {
    sum ^= byte;
    for (let bit = 0; bit < 8; bit++) sum = (sum >>> 1) ^ (sum & 1 ? 0xedb88320 : 0);
  }
  return [24, 16, 8, 0].map((shift) => (~sum >>> shift) & 255);
}

// What the form says of a game, with the players in turn order.
function formOf(game) {
  const order = inTurnOrder(game);
  const minutes = parseFloat(game.minutes);
  return {
    names: order.map((place) => game.names[place].trim()),
    scores: scored(game).length ? order.map((place) => scoreAt(game, place)) : [],
    winners: winnersOf(game).map((place) => order.indexOf(place) + 1).sort(),
    minutes: minutes > 0 && minutes <= 100000 ? minutes : null,
    answers: answersOf(game),
  };
}

const asJson = (thing) => JSON.stringify(thing, (_, value) => (typeof value === "string" ? new TextDecoder().decode(new TextEncoder().encode(value)) : value));

// The game as a result code: see playtests/codes.py.
function codeOf(game) {
  const result = { id: game.id, ...data.stamp, ...formOf(game), sent: Date.now(), played: game.played ?? Date.now(), phone: memory.phone };
  const bytes = new TextEncoder().encode(asJson(result));
  return `DLR${data.format}.${btoa([...bytes, ...crc32(bytes)].map((byte) => String.fromCharCode(byte)).join(""))}.END`;
}

// What the game's code says, which is the form as it stood when it was last sent.
function sentOf(game) {
  const bytes = Uint8Array.from(atob(game.code.split(".")[1]), (character) => character.charCodeAt(0));
  return JSON.parse(new TextDecoder().decode(bytes.slice(0, -4)));
}

const hasUnsentChanges = (game) => game.finished && asJson({ ...sentOf(game), ...formOf(game) }) !== asJson(sentOf(game));

// Give the game on screen its code and this status, and move on to the next. A game that is still being tracked
// stays on screen. Returns false if there is something to mend first.
function report(status) {
  recall();
  const problem = problemOf(currentGame());
  const endsEarly = !problem && isUnderWay(currentGame()) && hasOutcome(currentGame());
  if (problem || (endsEarly && !confirm("The tracked game is not over. Send this as its final result?"))) {
    say(problem || "Nothing was sent, and the game goes on.", { problem: true });
    return false;
  }
  const about = currentGame().id, goesOn = isUnderWay(currentGame()) && !hasOutcome(currentGame());
  const note = hasOutcome(currentGame()) ? "" : goesOn ? "Only your answers went; the game goes on." : "With no scores, only your answers count.";
  update((game) => {
    if (!goesOn) game.played ??= game.ended ?? Date.now();
    Object.assign(game, { code: codeOf(game), status, finished: !goesOn });
    if (!goesOn) openNextGame(game.names);
  });
  say(note, { about });
  return true;
}

function openNextGame(names) {
  if (memory.games.every((game) => game.finished)) memory.games.push(blankGame(names));
  memory.current = memory.games.filter((game) => !game.finished).pop().id;
  for (const old of memory.games.slice(0, -3)) old.states = old.states.slice(-2); // a browser's storage is small
}

function say(text, more = {}) {
  said = { text, ...more };
  drawAll();
  find(more.code ? "#code" : "#said").scrollIntoView({ block: "nearest" });
}

// The second tap of a double tap finds the next game's empty form, and leaves the reply to the first on show.
function send() {
  if (!(said.about && isBlank(currentGame())) && report("waiting")) post();
}

let isPosting = false;

// Send each result that is waiting, and note whether it arrived.
async function post() {
  const waiting = memory.games.find((game) => game.status === "waiting");
  if (!waiting || isPosting) return;
  isPosting = true;
  drawAll();
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const reply = await fetch(location.pathname, { method: "POST", body: waiting.code, signal: giveUp.signal }).catch(() => null);
  isPosting = false;
  const status = reply?.ok ? "arrived" : ({ 400: "refused", 404: "stopped" }[reply?.status] ?? "waiting");
  update(() => memory.games.filter((game) => game.code === waiting.code).forEach((game) => (game.status = status)));
  if (status !== "waiting") post();
}

// The codes of all this phone's games, so that one message is enough. The workbook counts each game once.
function allCodes() {
  const hasCodes = memory.games.some((game) => game.code);
  if (!(isBlank(currentGame()) && hasCodes) && !report(data.served ? "waiting" : "copied")) return "";
  return memory.games.map((game) => game.code).filter(Boolean).join("\n");
}

function copy(code) {
  if (!code) return;
  say("Select this code, and paste it into a message to the designer.", { code });
  find("#code").select();
  // The clipboard API is missing from pages that come over plain HTTP.
  if (document.execCommand("copy")) say("Copied. Paste it into a message to the designer.", { code });
}

function saveFile() {
  const code = allCodes();
  if (!code) return;
  const href = URL.createObjectURL(new Blob([`Playtest results for designlab.\n${code}\n`], { type: "text/plain" }));
  el("a", { href, download: `result-${memory.phone}.txt` }).click();
  say("Saved to your downloads, with every game so far. Send the file to the designer.");
}

// A handler that stores what is typed in a box.
const typed = (store) => ({ target }) => ((said = { text: "" }), update((game) => store(game, target.value)));
const tapped = (edit) => () => ((said = { text: "" }), update(edit));

function setPlayers(count) {
  if (currentGame().states.length > 1 && !confirm("That starts the tracked game again. Go on?")) return;
  update((game) => {
    restartTracker(game);
    game.names = [...game.names, ""].slice(0, count);
    for (const list of [game.scores, game.won]) list.splice(count);
    if (game.starter >= count) game.starter = null;
  });
}

// The tracker knows seats, not names. So the scores of a tracked game stay with their seats when the starter changes.
function setStarter(place) {
  const moves = currentGame().ended && currentGame().starter !== place;
  said = { text: moves ? "The tracked scores go by seat, so they have moved with the starter." : "" };
  update((game) => {
    const before = inTurnOrder(game), { scores, won } = game;
    game.starter = place;
    if (!moves) return;
    const reseated = (list) => placesOf(game).map((each) => list[before[inTurnOrder(game).indexOf(each)]]);
    Object.assign(game, { scores: reseated(scores), won: reseated(won) });
  });
}

// The players in order round the table, with a button for who started and, if `withScores`, a box for each score.
function playersTable(game, withScores) {
  const word = withScores ? "Started" : "Starts";
  const row = (place) => [
    el("input", { value: game.names[place], placeholder: `Player ${place + 1}`, maxLength: 30, "aria-label": `Name of player ${place + 1}`, oninput: typed((own, text) => (own.names[place] = text)) }),
    el("button.pick", { "aria-pressed": game.starter === place, "aria-label": `${nameAt(game, place)} ${word.toLowerCase()}`, onclick: () => setStarter(place) }, word),
    withScores && el("input", { type: "number", step: "any", value: game.scores[place] ?? "", "aria-label": `Score of player ${place + 1}`, oninput: typed((own, text) => (own.scores[place] = text)) }),
  ];
  const line = (tag, cells) => el("tr", {}, cells.filter(Boolean).map((cell) => el(tag, {}, cell)));
  const count = game.names.length;
  return [
    el("table.seats", {},
      el("thead", {}, line("th", [count > 2 ? "In order round the table" : "Who played", "Went first", withScores && data.score])),
      el("tbody", {}, placesOf(game).map((place) => line("td", row(place)))),
    ),
    el("div.row", {},
      el("button.quiet", { disabled: count >= data.most_players, onclick: () => setPlayers(count + 1) }, "Add a player"),
      el("button.quiet", { disabled: count <= 2, onclick: () => setPlayers(count - 1) }, "Remove the last"),
    ),
  ];
}

function winnerLine(game) {
  const leaders = leadersOf(game);
  if (leaders.length === 1) return el("div.winner", {}, el("small", {}, "Who won"), el("p", {}, nameAt(game, leaders[0])));
  if (!leaders.length && scored(game).length) return el("div.winner", {}, el("small", {}, "Who won"), el("p.small", {}, "Fill in every score to see."));
  const toggle = (place) => tapped((own) => (own.won[place] = !own.won[place]));
  return el("div.winner", {},
    el("small", {}, leaders.length ? `A tie for first: ${data.tables.tie_rule}. Who won?` : "Who won (tap only if you have no scores)"),
    placesOf(game).map((place) =>
      el("button.pick", { "aria-pressed": Boolean(game.won[place]), "aria-label": `${nameAt(game, place)} won`, onclick: toggle(place) }, nameAt(game, place)),
    ),
  );
}

const statusOf = (game) => (game.status === "waiting" && isPosting && said.about === game.id ? "Sending…" : STATUS[game.status]);
const titleOf = (game) => `Game ${memory.games.indexOf(game) + 1}`;

function logLine(game) {
  const { names, scores, winners } = sentOf(game), { id, code, status } = game;
  const outcome = names.map((name, seat) => `${name || `Seat ${seat + 1}`} ${scores[seat] ?? ""}`.trim()).join(", ");
  return el("div.log", {},
    el("span", {}, `${titleOf(game)}: ${winners.length ? outcome : "answers only"}`,
      el(`small.${status}`, {}, statusOf(game)),
      el("small.unsent", {}, hasUnsentChanges(game) && "You have changed it since, and not sent the change"),
    ),
    ["waiting", "refused", "stopped"].includes(status) && statusOf(game) !== "Sending…" &&
      el("button", { "aria-label": `Copy the code of ${titleOf(game).toLowerCase()}`, onclick: () => copy(code) }, "Copy"),
    id !== memory.current &&
      el("button", { "aria-label": `Correct ${titleOf(game).toLowerCase()}`, onclick: () => (tapped(() => (memory.current = id))(), scrollTo(0, 0)) }, "Correct"),
  );
}

function drawReport(game) {
  const reported = memory.games.filter((each) => each.code).reverse();
  const subject = reported.find((each) => each.id === said.about);
  const box = (asked) =>
    el("label.field", {}, el("span", {}, asked),
      el("textarea", { rows: 2, maxLength: data.most_text, value: game.answers[asked] ?? "", oninput: typed((own, text) => (own.answers[asked] = text)) }),
    );
  show(find("#report"),
    el("h2", {}, `${titleOf(game)}: ${game.finished ? "correct it, and send it again" : "how did it go?"}`),
    playersTable(game, true),
    winnerLine(game),
    el("label.field.inline", {}, "Minutes played", el("input", { type: "number", min: 0, inputMode: "decimal", placeholder: "Optional", value: game.minutes, oninput: typed((own, text) => (own.minutes = text)) })),
    data.questions.map(box),
    el("div.row", {},
      data.served && el("button.main", { onclick: send }, "Send"),
      el(data.served ? "button" : "button.main", { onclick: () => copy(allCodes()) }, "Copy a code"),
      el("button", { onclick: saveFile }, "Save a file"),
    ),
    el(said.problem ? "p.problem" : "p", { id: "said", role: "status" }, subject && `${titleOf(subject)}: ${statusOf(subject)} `, said.text),
    el("textarea", { id: "code", readOnly: true, rows: 3, hidden: !said.code, value: said.code ?? "", "aria-label": "The results as a code" }),
    game.finished && el("div.row", {}, el("button.quiet", { onclick: tapped((own) => openNextGame(own.names)) }, "Back to the next game")),
    reported.length > 0 && el("h3", {}, "Reported from this phone"),
    reported.map(logLine),
  );
}
