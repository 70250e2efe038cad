// Buttons for the moves that have no place of their own on the board.

import { bestOf } from "./board.js";
import { button, html } from "./dom.js";

/** @typedef {import("./board.js").Move} Move */
/** @typedef {import("./board.js").Worth} Worth */
/** @typedef {{worths: Map<string, Worth>, play: (move: string) => void, preview: (spots: number[]) => void}} Context */

/** More moves than this are chosen a number at a time. */
const MOST_AT_ONCE = 16;

/** @type {(label: string, moves: Move[], action: () => void, context: Context) => HTMLElement} */
function judged(label, moves, action, { worths }) {
  const worth = bestOf(moves, worths);
  const element = button(label, action, { class: worth?.outcome ?? "" });
  if (worth) element.append(html("span", { class: "worth" }, worth.sign));
  return element;
}

/** @type {(move: Move, context: Context) => HTMLElement} */
export function moveButton(move, context) {
  const element = judged(move.name, [move], () => context.play(move.move), context);
  element.title = move.move;
  element.onpointerenter = element.onfocus = () => context.preview(move.changes);
  element.onpointerleave = element.onblur = () => context.preview([]);
  return element;
}

/**
 * The moves in groups that agree up to the first choice in which they differ, each by its spelling so far.
 * @param {Move[]} moves
 */
function groups(moves) {
  const words = new Map(moves.map((move) => [move, move.move.split(/(?<=[(,])/)]));
  for (let length = 1; ; length++) {
    /** @type {Map<string, Move[]>} */
    const found = new Map();
    for (const [move, own] of words) {
      const start = own.slice(0, length).join("");
      found.set(start, [...(found.get(start) ?? []), move]);
    }
    if (found.size > 1 || [...words.values()].every((own) => own.length <= length)) return found;
  }
}

/** @type {(place: HTMLElement, moves: Move[], context: Context, back?: () => void) => void} */
export function showPad(place, moves, context, back) {
  /** @param {[string, Move[]]} group */
  const groupButton = ([start, members]) => {
    if (members.length === 1) return moveButton(members[0], context);
    const narrow = () => {
      showPad(place, members, context, () => showPad(place, moves, context, back));
      place.querySelector("button")?.focus();
    };
    return judged(`${start} …`, members, narrow, context);
  };
  const buttons = moves.length > MOST_AT_ONCE ? [...groups(moves)].map(groupButton) : moves.map((move) => moveButton(move, context));
  if (back) buttons.push(button("Back", back, { class: "link" }));
  place.replaceChildren(...(buttons.length ? [html("div", { class: "row", role: "group", "aria-label": "Choose a move" }, ...buttons)] : []));
}
