// Wires the page together.

import { ask, cancelAll, showProgress } from "./api.js";
import { match, redo, showPosition, undo } from "./board.js";
import { button, byId, download, field, picture } from "./dom.js";
import { paint, showSettings } from "./editor.js";
import { fresh, game, restore, store } from "./session.js";
import { showExplanation, showProof, showTable, showTree, showValue } from "./tabs.js";

const TYPING_PAUSE = 150;
/** @type {Record<string, () => unknown>} */
const TABS = { play: showPosition, table: showTable, tree: showTree, worth: showValue, explain: showExplanation, proof: () => {} };
let [tab, timer] = ["play", 0];

/** @param {string} name */
function select(name) {
  tab = name;
  byId("tabs").querySelectorAll("button").forEach((each) => {
    each.setAttribute("aria-selected", String(each.value === name));
    byId(each.value).hidden = each.value !== name;
  });
}

/** Reads the rules again, and brings the open tab up to date. */
async function refresh() {
  cancelAll();
  store();
  byId("proof-out").replaceChildren();
  const rules = game.rules;
  const parsed = await ask("parse", { rules });
  if (!parsed || rules !== game.rules) return;
  paint(parsed.pieces ?? [["plain", rules]], parsed.diagnostics);
  byId("errors").textContent = parsed.error ?? "";
  if (parsed.error) return;
  [byId("title").textContent, byId("description").textContent, match.players] = [parsed.title, parsed.description, parsed.players];
  showSettings(parsed.settables, restart);
  TABS[tab]();
}

function restart() {
  [game.moves, match.undone, match.scores] = [[], [], []];
  store();
  clearTimeout(timer);
  timer = setTimeout(refresh, TYPING_PAUSE);
}

/** @param {Partial<import("./session.js").Game>} changes */
function load(changes) {
  Object.assign(game, changes);
  [field("rules").value, field("misere").checked, field("turn").value] = [game.rules, game.misere, String(game.turn)];
  [match.undone, match.scores] = [[], []];
  select("play");
  refresh();
}

/** @param {[string, string][]} values */
function loadCounterexample(values) {
  const turn = Number(values.find(([name]) => name === "mover")?.[1] ?? game.turn);
  load({ settings: [...new Map([...game.settings, ...values])].filter(([name]) => name !== "mover"), turn, moves: [] });
}

async function browse() {
  const gallery = /** @type {HTMLDialogElement} */ (byId("gallery"));
  const cards = ((await ask("games", {}))?.games ?? []).map((/** @type {any} */ { title, description, rules, svg }) => {
    const card = button(title, () => {
      gallery.close();
      load(fresh(rules));
    });
    card.title = description;
    card.prepend(picture(svg));
    return card;
  });
  byId("cards").replaceChildren(...cards);
  byId("close").onclick = () => gallery.close();
  gallery.showModal();
}

function changed() {
  Object.assign(game, { rules: field("rules").value, misere: field("misere").checked, turn: Number(field("turn").value) });
  paint([["plain", game.rules]], []);
  restart();
}

["rules", "misere", "turn"].forEach((id) => (byId(id).oninput = changed));
["computer", "level"].forEach((id) => (byId(id).onchange = showPosition));
Object.entries({ browse, undo, redo, restart, cancel: cancelAll }).forEach(([id, action]) => (byId(id).onclick = action));
byId("values").onchange = () => document.body.classList.toggle("blind", !field("values").checked);
byId("save").onclick = () => download("my.game", game.rules);
byId("open").onclick = () => byId("file").click();
byId("file").onchange = async () => {
  const text = await field("file").files?.[0]?.text();
  field("file").value = "";
  if (text !== undefined) load(fresh(text.replace(/\r\n?/g, "\n")));
};
byId("tabs").querySelectorAll("button").forEach((each) => {
  each.onclick = () => {
    select(each.value);
    TABS[tab]();
  };
});
for (const [id, show] of Object.entries({ "table-form": showTable, "proof-form": () => showProof(loadCounterexample) })) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    show();
  };
}
window.onhashchange = () => {
  restore();
  load({});
};
setInterval(showProgress, 300);
restore();
load({});
