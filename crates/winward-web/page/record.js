// The record of a game: the players, the list of moves, and the chart of who wins after each.

import { button, byId, html, shape } from "./dom.js";
import { start, state, update } from "./session.js";

/** @typedef {{name: string, mover: number}} Step */

/** @type {Record<string, number>} */
const SCORES = { win: 1, draw: 0, lose: -1 };

/** What positions of `game` are worth to player 1, by the moves that lead to them. */
const known = { game: "", scores: /** @type {Map<string, number>} */ (new Map()) };

/** @param {number} player */
export const chip = (player) => html("span", { class: player === 1 ? "chip" : "chip second" });

/** @param {string} name */
export const capitalised = (name) => name.replace(/^player/, "Player");

function scores() {
  const game = JSON.stringify(start());
  if (game !== known.game) Object.assign(known, { game, scores: new Map() });
  return known.scores;
}

/** @type {(outcome: string | null, mover: number) => void} Notes the outcome of the position on the board. */
export function noteOutcome(outcome, mover) {
  if (outcome && outcome in SCORES) scores().set(state.line.slice(0, state.at).join(" "), SCORES[outcome] * (mover === 1 ? 1 : -1));
}

/** @type {(players: string[], mover: number | null, points: string[] | null) => void} */
export function showPlayers(players, mover, points) {
  const row = (/** @type {string} */ name, /** @type {number} */ index) => {
    const who = state.computer === "0" ? "" : Number(state.computer) === index + 1 ? "computer" : "you";
    const score = points ? [html("span", { class: "points" }, points[index])] : [];
    return html("div", { class: mover === index + 1 ? "moving" : "" }, chip(index + 1), capitalised(name), html("span", { class: "hint" }, who), ...score);
  };
  byId("players").replaceChildren(...players.map(row));
}

/** @type {(steps: Step[], at: number) => void} Moves beyond `steps` do not fit the rules as they are now. */
export function showLine(steps, at) {
  const hadFocus = byId("line").contains(document.activeElement);
  const entries = ["Start", ...state.line].map((spelling, count) => {
    const step = steps[count - 1];
    const entry = button(step?.name ?? spelling, () => update({ at: count }), { "aria-current": String(count === at), tabindex: count === at ? 0 : -1 });
    entry.prepend(html("span", { class: "hint" }, count ? `${count}.` : ""), step ? chip(step.mover) : "");
    entry.title = count ? spelling : "";
    entry.toggleAttribute("disabled", count > steps.length);
    return entry;
  });
  byId("line").replaceChildren(...entries.map((entry) => html("li", {}, entry)));
  byId("line").scrollTop = entries[at].offsetTop - byId("line").clientHeight / 2;
  if (hadFocus) entries[at].focus({ preventScroll: true });
}

/** @param {string[]} players */
export function showChart(players) {
  const [LEFT, WIDTH, MIDDLE, REACH] = [92, 150, 28, 19];
  const step = WIDTH / Math.max(state.line.length, 6);
  const points = [...Array(state.line.length + 1).keys()].flatMap((count) => {
    const score = scores().get(state.line.slice(0, count).join(" "));
    return score === undefined ? [] : [{ cx: LEFT + step * count, cy: MIDDLE - REACH * score, r: count === state.at ? 4.5 : 2.5 }];
  });
  const labels = [`${capitalised(players[0]).slice(0, 9)} wins`, "Draw", `${capitalised(players[1]).slice(0, 9)} wins`];
  const levels = labels.flatMap((label, row) => {
    const y = MIDDLE + REACH * (row - 1);
    return [shape("text", { y: y + 4 }, label), shape("line", { x1: LEFT, x2: LEFT + WIDTH, y1: y, y2: y })];
  });
  const line = shape("polyline", { points: points.map(({ cx, cy }) => `${cx},${cy}`).join(" ") });
  byId("chart").setAttribute("viewBox", "0 0 250 56");
  byId("chart").toggleAttribute("hidden", !points.length);
  byId("chart").replaceChildren(...levels, line, ...points.map((point) => shape("circle", point)));
}
