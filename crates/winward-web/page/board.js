// Playing: the board, the moves and their values, the computer, and the chart.

import { ask } from "./api.js";
import { button, byId, field, html, picture, shape } from "./dom.js";
import { game, store } from "./session.js";

/** @type {Record<string, string>} */
const SIGNS = { win: "✓", draw: "=", lose: "✗" };
/** @type {Record<string, number>} */
const SCORES = { win: 1, draw: 0, lose: -1 };

/** The players' names, the moves that were undone, and for player 1 the value after each move so far. */
export const match = { players: ["", ""], undone: /** @type {string[]} */ ([]), scores: /** @type {number[]} */ ([]) };
let movers = /** @type {number[]} */ ([]);
let note = "";

/** @type {(move: string, remark?: string) => void} */
function play(move, remark = "") {
  if (match.undone.pop() !== move) match.undone = [];
  game.moves.push(move);
  note = remark;
  showPosition();
}

export function undo() {
  note = "";
  do {
    match.undone.push(...game.moves.splice(-1));
  } while (game.moves.length && movers[game.moves.length] === Number(field("computer").value));
  showPosition();
}

export function redo() {
  const move = match.undone.at(-1);
  if (move) play(move);
}

export async function showPosition() {
  store();
  byId("moves").replaceChildren();
  byId("verdict").textContent = "";
  byId("why").textContent = "";
  const hadFocus = byId("board").contains(document.activeElement);
  document.querySelectorAll(".target").forEach((target) => target.remove());
  const position = await ask("position", game, "play");
  if (!position) return;
  byId("errors").textContent = position.error ?? "";
  if (position.error) return;
  movers = [...movers.slice(0, game.moves.length), position.mover];
  const isComputers = !position.ending && position.mover === Number(field("computer").value);
  const [mover, other] = position.mover === 1 ? match.players : [...match.players].reverse();
  const result = position.ending === "draw" ? "It is a draw." : `The winner is ${position.ending === "win" ? mover : other}.`;
  const score = position.points ? ` The score is ${position.points.join(" to ")}.` : "";
  byId("status").textContent = `${note} ${position.ending ? result : `It is ${mover}'s turn.`}${score}`;
  const controls = draw(position, isComputers ? [] : position.moves);
  if (hadFocus) /** @type {SVGElement | null} */ (document.querySelector(".target"))?.focus();
  const answer = await ask("solve", isComputers ? { ...game, time: 1 } : game, "play");
  if (answer) showValues(answer, position.mover, controls);
  if (!answer || !isComputers) return;
  const level = field("level").value;
  const choice = await ask("choose", { ...game, level, seed: Math.floor(Math.random() * 1e9) }, "play");
  const doubt = level === "perfect" && !choice?.sure ? " The game is too large for it to be sure." : "";
  if (choice?.move) play(choice.move, `The computer played ${choice.move}.${doubt}`);
}

/**
 * Draws the board, with a target on it and a button below it for each move. Returns those of each move.
 * @param {{svg: string, more: boolean}} position
 * @param {{move: string, target: [number, number] | null}[]} moves
 */
function draw(position, moves) {
  const board = picture(position.svg);
  ["width", "height"].forEach((side) => board.setAttribute(side, String(2 * Number(board.getAttribute(side)))));
  board.setAttribute("role", "group");
  /** @type {Map<string, Element[]>} */
  const controls = new Map();
  for (const { move, target } of moves) {
    const listed = button(move, () => play(move));
    byId("moves").append(listed);
    controls.set(move, [listed]);
    if (!target) continue;
    const attributes = { class: "target", role: "button", tabindex: 0, "aria-label": move, transform: `translate(${target})` };
    const spot = shape("g", attributes, shape("title", {}, move), shape("circle", { r: 9 }));
    spot.onclick = () => play(move);
    spot.onkeydown = (event) => {
      if (![" ", "Enter"].includes(event.key)) return;
      event.preventDefault();
      play(move);
    };
    board.append(spot);
    controls.get(move)?.push(spot);
  }
  if (position.more) byId("moves").append("… and more, which are too many to list.");
  byId("board").replaceChildren(board);
  return controls;
}

/** @type {(answer: any, mover: number, controls: Map<string, Element[]>) => void} */
function showValues(answer, mover, controls) {
  const assumed = answer.assumes?.length ? ` This assumes ${answer.assumes.join(" and ")}.` : "";
  byId("verdict").textContent = answer.error ?? answer.verdict + assumed;
  byId("why").textContent = answer.why ?? "";
  for (const { move, outcome, remoteness, margin } of answer.moves ?? []) {
    const [listed, spot] = controls.get(move) ?? [];
    const sign = margin ? `${margin > 0 ? "+" : ""}${margin}` : `${SIGNS[outcome] ?? "?"}${remoteness ?? ""}`;
    [listed, spot].forEach((control) => control?.classList.add(outcome));
    listed?.append(html("span", { class: "value" }, ` ${sign}`));
    spot?.append(shape("text", { class: "value", y: 3.5 }, sign));
  }
  match.scores.length = game.moves.length;
  match.scores.push(SCORES[answer.outcome] * (mover === 1 ? 1 : -1));
  const step = 380 / Math.max(match.scores.length - 1, 8);
  const points = match.scores.flatMap((score, at) => (Number.isNaN(score) ? [] : [[130 + step * at, 40 - 28 * score]]));
  const labels = [`${match.players[0]} wins`, "draw", `${match.players[1]} wins`];
  byId("chart").setAttribute("viewBox", "0 0 520 80");
  byId("chart").replaceChildren(
    ...labels.map((label, row) => shape("text", { y: 16 + 28 * row }, label)),
    shape("polyline", { points: points.join(" ") }),
    ...points.map(([cx, cy]) => shape("circle", { cx, cy, r: 3.5 })),
  );
}
