// Who wins the position on the board, and what each move is worth.

import { SIGNS } from "./board.js";
import { html, sentences } from "./dom.js";
import { limitNote } from "./question.js";

/** @typedef {import("./board.js").Worth} Worth */

/** @type {(answer: any) => Map<string, Worth>} */
export function worthsOf(answer) {
  /** @type {(judged: any) => [string, Worth]} */
  const entry = ({ move, outcome, remoteness, margin }) => {
    const sign = margin === null ? `${SIGNS[outcome]}${remoteness ?? ""}` : `${margin > 0 ? "+" : ""}${margin}`;
    return [move, { outcome, margin, sign: Number.isSafeInteger(margin ?? 0) ? sign : SIGNS[outcome] }];
  };
  return new Map(answer.moves.map(entry));
}

/** @type {(text: string, moves: {move: string, name: string}[]) => string} Names the move that a verdict advises as the board is labelled. */
export function withNamedMove(text, moves) {
  const names = new Map(moves.map(({ move, name }) => [move, name]));
  const advice = /(?<=, by |A best move is )(?:\d+: )?[\p{L}\p{N}_]+(?:\([^()]*\))?/u;
  return text.replace(advice, (move) => names.get(move) ?? move);
}

/** @type {(answer: any, moves: import("./board.js").Move[]) => HTMLElement[]} */
export function verdictOf(answer, moves) {
  const assumed = answer.assumes?.length ? ` This assumes ${answer.assumes.join(" and ")}.` : "";
  // The remedies that name a flag are for a terminal. The page has its own.
  const lines = /** @type {string[]} */ (answer.why?.split("\n") ?? []).filter((line) => !line.includes(" --"));
  const isGuess = (/** @type {string} */ line) => line.startsWith("Conjecture");
  const tried = html("p", { class: "why" }, ...sentences(lines.filter((line) => !isGuess(line)).join("\n")));
  return [
    html("p", {}, withNamedMove(answer.verdict, moves), ...sentences(assumed)),
    ...lines.filter(isGuess).map((line) => html("p", { class: "hint" }, ...sentences(line))),
    ...limitNote(answer.limit),
    ...(lines.length ? [html("details", {}, html("summary", {}, "What was tried"), tried)] : []),
  ];
}
