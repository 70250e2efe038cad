// The one state of the page. Each change goes to the address, to storage, and to whatever shows it.

import { decode, encode, fresh } from "./address.js";
import { notify } from "./dom.js";
import { allDrafts, draft, keep, migrate, newId, store, stored } from "./drafts.js";

/** @typedef {import("./address.js").State} State */

const LAST_OPEN = "winward.last";
const FIRST_RULES = `# Take any number of coins from one pile. The last coin wins.
game "Nim"
state piles = [3, 4, 5]

move take(i in indices(piles), t in 1..piles[i]): piles[i] -= t

show heaps(piles)
`;
/** A proof was asked for one game and one form, and is not begun unasked for another. */
const PROOF_FIELDS = ["rules", "settings", "misere", "turn", "claim", "free", "where", "anyLength", "proveGrundy"];

/** @type {State} */
export const state = { ...fresh(FIRST_RULES), computer: "2" };

/** The draft that is being edited. A bundled game has none until it is changed. */
let draftId = /** @type {string | null} */ (null);
/** The rules as this tab last stored them. */
let keptRules = "";
let hasRoom = true;
let render = () => {};

export const isKept = () => draftId !== null && hasRoom;

/** The game before any move, as a request holds it. */
export const start = () => ({ rules: state.rules, settings: state.settings, misere: state.misere, turn: state.turn });

/** The same at the position on the board. */
export const position = () => ({ ...start(), moves: state.line.slice(0, state.at) });

/** @param {boolean} isEdit Whether the rules have changed. */
function save(isEdit) {
  // If another tab has changed or deleted the draft, that stands, and an edit here starts a draft of its own.
  if (draftId !== null && hasRoom && draft(draftId)?.state.rules !== keptRules) draftId = null;
  // Rules that are wiped out make way for another game, and stay as they were.
  if (!state.rules.trim()) draftId = null;
  else if (isEdit) draftId ??= newId();
  if (draftId !== null) {
    const hadRoom = hasRoom;
    hasRoom = keep(draftId, state);
    keptRules = state.rules;
    if (hadRoom && !hasRoom) notify("This browser cannot keep your game: its storage is full or switched off. Download the rules to keep them.");
  }
  const address = encode(state);
  store(LAST_OPEN, `${address}&draft=${draftId ?? ""}`);
  try {
    history.replaceState({ draftId }, "", `#${address}`);
  } catch {
    // Browsers limit how often it may change. The next change tries again.
  }
}

/** @param {Partial<State>} changes */
export function update(changes) {
  const isEdit = changes.rules !== undefined && changes.rules !== state.rules;
  Object.assign(state, PROOF_FIELDS.some((name) => name in changes) && { proving: false }, changes);
  save(isEdit);
  render();
}

/** The draft that was open is left as it is, and the next edit starts another. */
export function leaveDraft() {
  draftId = null;
}

/**
 * Replaces the game. Rules from a link or a file are the user's own, and join the list unless it has them already.
 * @type {(next: State, source: {id?: string | null, isOwn?: boolean}) => void}
 */
export function open(next, { id = null, isOwn = false }) {
  const twin = isOwn ? allDrafts().find((other) => other.state.rules === next.rules) : undefined;
  Object.assign(state, next);
  [draftId, keptRules] = [id ?? twin?.id ?? null, next.rules];
  save(isOwn);
  render();
}

/** @type {(rules: string, source: {isOwn?: boolean}) => void} The opponent and the showing of values stay as they are. */
export function openRules(rules, source) {
  open({ ...fresh(rules), computer: state.computer, level: state.level, hidesValues: state.hidesValues }, source);
}

/** Opens what the address holds. An address that this tab wrote itself also has a state, which names its draft. */
function follow() {
  const linked = decode(location.hash.slice(1));
  if (linked) open(linked, history.state ? { id: history.state.draftId } : { isOwn: true });
  return linked !== null;
}

/** @param {() => void} listener Is called after each change. */
export function begin(listener) {
  render = listener;
  const migrated = migrate();
  addEventListener("hashchange", follow);
  if (follow()) return;
  const last = stored(LAST_OPEN) ?? "";
  if (migrated) open(migrated.state, { id: migrated.id });
  else open(decode(last) ?? state, { id: new URLSearchParams(last).get("draft") || null });
}
