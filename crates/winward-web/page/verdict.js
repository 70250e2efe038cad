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

/** @type {(answer: any, moves: import("./board.js").Move[]) => HTMLElement[]} The move is named as the board is labelled. */
export function verdictOf(answer, moves) {
  const named = moves.find(({ move }) => move === answer.move);
  const at = named ? answer.verdict.lastIndexOf(` ${named.move}`) + 1 : 0;
  const verdict = named && at ? answer.verdict.slice(0, at) + named.name + answer.verdict.slice(at + named.move.length) : answer.verdict;
  const assumed = answer.assumes?.length ? ` This assumes ${answer.assumes.join(" and ")}.` : "";
  // The remedies that name a flag are for a terminal. The page has its own.
  const lines = /** @type {string[]} */ (answer.why?.split("\n") ?? []).filter((line) => !line.includes(" --"));
  const isGuess = (/** @type {string} */ line) => line.startsWith("Conjecture");
  const tried = html("p", { class: "why" }, ...sentences(lines.filter((line) => !isGuess(line)).join("\n")));
  return [
    html("p", {}, verdict, ...sentences(assumed)),
    ...lines.filter(isGuess).map((line) => html("p", { class: "hint" }, ...sentences(line))),
    ...limitNote(answer.limit),
    ...(lines.length ? [html("details", {}, html("summary", {}, "What was tried"), tried)] : []),
  ];
}
