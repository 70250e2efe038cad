// The rules, with their line numbers, colours and errors.

import { button, byId, field, html, sentences, setValue } from "./dom.js";
import { leaveDraft, state, update } from "./session.js";

/** @typedef {{message: string, line: number | null, column: number | null, help: string | null, notes: string[]}} Diagnostic */

const INDENT = "    ";

/** @type {[kind: string, text: string][][]} The pieces of each line, as the lexer last found them. */
let lines = [];

/** @param {[string, string][]} pieces */
function inLines(pieces) {
  /** @type {[string, string][][]} */
  const found = [[]];
  for (const [kind, text] of pieces) {
    text.split("\n").forEach((part, index) => (index ? found.push([[kind, part]]) : found.at(-1)?.push([kind, part])));
  }
  return found;
}

/**
 * Paints the present rules. A line that the lexer has not seen yet is plain.
 * @param {Diagnostic} [error] The piece at which it starts is marked.
 */
function paint(error) {
  const known = new Map(lines.map((pieces) => [pieces.map(([, text]) => text).join(""), pieces]));
  const rows = state.rules.split("\n").map((text, index) => {
    const isFaulty = error?.line === index + 1;
    let before = (error?.column ?? 0) - 1;
    const spans = (known.get(text) ?? [["plain", text]]).map(([kind, piece]) => {
      const isWrong = isFaulty && before >= 0 && before < [...piece].length;
      before -= [...piece].length;
      return html("span", { class: isWrong ? `${kind} wrong` : kind }, piece);
    });
    return html("div", { "data-number": index + 1, class: isFaulty ? "faulty" : "" }, ...spans);
  });
  byId("colours").replaceChildren(...rows);
}

/** Shows the present rules, before anything is known of them. */
export function showText() {
  setValue(field("rules"), state.rules);
  byId("errors").replaceChildren();
  paint();
}

/** @param {Diagnostic} error Opens the editor, with the caret at the error. */
function goTo(error) {
  const earlier = state.rules.split("\n").slice(0, error.line ?? 1);
  const inLine = [...(earlier.pop() ?? "")].slice(0, (error.column ?? 1) - 1).join("");
  const offset = [...earlier, inLine].join("\n").length;
  showEditor(true);
  paint(error);
  field("rules").focus();
  field("rules").setSelectionRange(offset, offset);
}

/** @param {Diagnostic} error */
export function errorBox(error) {
  const place = error.line ? [button(`Line ${error.line}`, () => goTo(error), { class: "link" }), ": "] : [];
  const more = [...error.notes, error.help].flatMap((text) => (text ? [html("p", { class: "hint" }, ...sentences(text))] : []));
  return html("div", { class: "box error" }, html("p", {}, ...place, ...sentences(error.message)), ...more);
}

/** @param {{pieces: [string, string][], diagnostics: Diagnostic[]}} parsed One error is shown at a time. */
export function showParsed({ pieces, diagnostics: [first, ...others] }) {
  lines = inLines(pieces);
  paint(first);
  const later = others.length ? [html("details", {}, html("summary", {}, `${others.length} more`), ...others.map(errorBox))] : [];
  byId("errors").replaceChildren(...(first ? [errorBox(first), ...later] : []));
}

/** @param {boolean} isOpen */
export function showEditor(isOpen) {
  byId("rules-pane").hidden = !isOpen;
  byId("show-rules").setAttribute("aria-expanded", String(isOpen));
}

export function wireEditor() {
  const rules = field("rules");
  rules.oninput = () => update({ rules: rules.value });
  // Typing or pasting over all the rules starts another game.
  rules.onbeforeinput = ({ inputType }) => {
    const replacesAll = rules.selectionStart === 0 && rules.selectionEnd === rules.value.length;
    if (replacesAll && inputType.startsWith("insert")) leaveDraft();
  };
  rules.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
    const line = rules.value.slice(0, rules.selectionStart ?? 0).split("\n").at(-1) ?? "";
    const indent = (line.match(/^[ \t]*/)?.[0] ?? "") + (/^[^#]*:\s*$/.test(line) ? INDENT : "");
    // No other way of inserting text can be undone.
    if (indent && document.execCommand("insertText", false, `\n${indent}`)) event.preventDefault();
  };
  byId("show-rules").onclick = () => {
    showEditor(Boolean(byId("rules-pane").hidden));
    byId("rules-pane").scrollIntoView({ block: "nearest" });
  };
  // On a narrow screen it lies under the game, out of sight, so the button should open it and not close it.
  showEditor(matchMedia("(width >= 1000px)").matches);
}
