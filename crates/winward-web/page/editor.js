// The rules with their colours and errors, and the form for params and start values.

import { byId, html } from "./dom.js";
import { game } from "./session.js";

/**
 * Paints the pieces that the lexer found, and marks each one at which an error starts.
 * @param {[string, string][]} pieces
 * @param {{line: number | null, column: number | null}[]} diagnostics
 */
export function paint(pieces, diagnostics) {
  let [line, column] = [1, 1];
  const spans = pieces.map(([kind, text]) => {
    let isWrong = false;
    for (const symbol of text) {
      isWrong ||= diagnostics.some((place) => place.line === line && place.column === column);
      [line, column] = symbol === "\n" ? [line + 1, 1] : [line, column + 1];
    }
    return html("span", { class: isWrong ? `${kind} wrong` : kind }, text);
  });
  byId("colours").replaceChildren(...spans, "\n");
}

/**
 * @param {{name: string, default: string}[]} settables
 * @param {() => void} changed
 */
export function showSettings(settables, changed) {
  game.settings = game.settings.filter(([name]) => settables.some((settable) => settable.name === name));
  if (byId("settings").contains(document.activeElement)) return;
  const fields = settables.map(({ name, default: placeholder }) => {
    const value = game.settings.find(([own]) => own === name)?.[1] ?? "";
    const input = /** @type {HTMLInputElement} */ (html("input", { name, placeholder, value }));
    input.oninput = () => {
      game.settings = game.settings.filter(([own]) => own !== name);
      if (input.value.trim()) game.settings.push([name, input.value]);
      changed();
    };
    return html("label", {}, `${name} `, input);
  });
  byId("settings").replaceChildren(...fields);
}
