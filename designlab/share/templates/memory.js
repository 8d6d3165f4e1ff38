// What a phone remembers of one kit: its games, sent or not. Every tab of the kit shares it.

const data = JSON.parse(find("#data").textContent);
const randomId = () => [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");

// Players are listed in order round the table. `states` are the tracker's, oldest first, and `draft` is the move
// that it is being told. `status` is empty until there is a `code`; then "waiting", "arrived", "refused",
// "stopped" or "copied".
function blankGame(names) {
  const form = { names: [...names], starter: null, scores: [], won: [], minutes: "", answers: {} };
  return { id: randomId(), ...form, states: [], draft: {}, code: "", status: "", finished: false };
}

let memory = (() => {
  const game = blankGame(Array(data.players).fill(""));
  return { phone: randomId(), games: [game], current: game.id, dials: {}, scales: {} };
})();
let hasStorage = true;

const currentGame = () => memory.games.find((game) => game.id === memory.current);

function recall() {
  try {
    if (hasStorage) memory = JSON.parse(localStorage.getItem(data.key)) ?? memory;
  } catch {
    hasStorage = false;
  }
}

let nextTry;

// Some viewers allow no storage, and the page's history still outlives a reload. Safari refuses more than 100 changes
// to it in 30 seconds.
function keepInHistory() {
  clearTimeout(nextTry);
  try {
    history.replaceState(memory, "");
  } catch {
    nextTry = setTimeout(keepInHistory, 1000);
  }
}

// Change the memory, keep it and redraw. It is read afresh first, since another tab may have changed it.
function update(edit) {
  recall();
  edit(currentGame());
  try {
    localStorage.setItem(data.key, JSON.stringify(memory));
  } catch {
    hasStorage = false;
    keepInHistory();
  }
  drawAll();
}
