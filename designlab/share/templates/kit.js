// Joins a kit's screens to its game's `tracker(kit)`, which gives:
//   start(players)       the first state
//   outcome(state)       null until the game is over; then any `scores` and `winners`, by seat in turn order
//   draw(state, draft)   the Track screen
//   follow(state)        optional: sets the tables of odds to the state

const MOST_UNDOS = 400;

const stateOf = (game) => game.states.at(-1) ?? tracking.start(game.names.length);
const isUnderWay = (game) => game.states.length > 1 && !tracking.outcome(stateOf(game));

// The box whose typing made the latest state. All that is typed in it before the next tap is one step for Undo.
let typedInto = null;
document.addEventListener("click", () => (typedInto = null), true);

function change(edit) {
  update((game) => {
    const next = JSON.parse(JSON.stringify(stateOf(game)));
    edit(next, game.draft);
    const before = game.states.length ? game.states : [stateOf(game)];
    game.states = [...(typingIn && typingIn === typedInto ? before.slice(0, -1) : before), next].slice(-MOST_UNDOS);
    game.began ??= Date.now();
    typedInto = typingIn;
    moved(game);
  });
}

function undo() {
  update((game) => {
    game.states.pop();
    game.draft = {};
    moved(game);
  });
}

function restartTracker(game) {
  Object.assign(game, { states: [], draft: {}, began: null });
  moved(game);
}

// After each change of state: fill in the result if the game is over, and take that back if it no longer is.
function moved(game) {
  const outcome = tracking.outcome(stateOf(game));
  if (outcome) {
    game.ended ??= Date.now();
    game.minutes = String(Math.max(1, Math.round((game.ended - game.began) / 60000)));
    inTurnOrder(game).forEach((place, seat) => {
      if (outcome.scores) game.scores[place] = String(outcome.scores[seat]);
      game.won[place] = Boolean(outcome.winners?.includes(seat));
    });
  } else if (game.ended) {
    Object.assign(game, { scores: [], won: [], minutes: "", ended: null, played: null });
  }
  tracking.follow?.(stateOf(game));
}

function drawTracker(game) {
  if (game.starter === null) return show(find("#track"), el("h2", {}, "Who starts?"), playersTable(game, false));
  const restart = () => confirm("Forget this game's moves, and start it again?") && update((own) => (restartTracker(own), (own.starter = null)));
  show(find("#track"),
    tracking.draw(stateOf(game), game.draft),
    el("div.row", {}, el("button.quiet", { onclick: restart }, "Start this game again")),
  );
}

let screen = "result";

function drawAll() {
  drawReport(currentGame());
  drawTracker(currentGame());
  drawLookups();
  document.documentElement.dataset.on = screen;
  for (const part of findAll("[data-screen]")) part.classList.toggle("away", part.dataset.screen !== screen);
  for (const link of findAll("nav a")) link.setAttribute("aria-current", link.hash === `#${screen}`);
}

const tracking = tracker({
  tables: data.tables,
  change,
  sketch: (edit) => update((game) => edit(game.draft)),
  nameOf: (seat) => nameAt(currentGame(), inTurnOrder(currentGame())[seat]),
  undoButton: () => el("button", { disabled: currentGame().states.length < 2, onclick: undo }, "Undo"),
});

// Links only switch screens. Following them would add to the history, which may hold the memory.
document.addEventListener("click", (event) => {
  const link = event.target.closest?.('a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  screen = link.hash.slice(1);
  drawAll();
  scrollTo(0, 0);
});
addEventListener("storage", () => (recall(), drawAll()));
addEventListener("online", post);
setInterval(post, RETRY_MS);

memory = history.state ?? memory;
hasStorage = !history.state;
recall();
update(() => memory.games.filter((game) => game.status === "stopped").forEach((game) => (game.status = "waiting"))); // it is served again
if (isUnderWay(currentGame())) screen = "track";
drawAll();
document.documentElement.classList.add("live");
post();
