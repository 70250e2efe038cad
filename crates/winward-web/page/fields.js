// A text field for each param and start value.

import { html, setValue } from "./dom.js";

/** @typedef {import("./address.js").Setting} Setting */

/** In characters. */
const [NARROWEST, WIDEST] = [3, 26];

/**
 * Fills `place` with a field for each of `blanks`, which are names with what an empty field stands for. The fields stay
 * while the names do, so the one that is being typed in keeps its caret.
 * @type {(place: HTMLElement, blanks: Setting[], values: Setting[], changed: (values: Setting[]) => void) => void}
 */
export function showFields(place, blanks, values, changed) {
  const inputs = () => [...place.querySelectorAll("input")];
  if (String(inputs().map(({ name }) => name)) !== String(blanks.map(([name]) => name))) {
    const manner = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
    place.replaceChildren(...blanks.map(([name]) => html("label", {}, name, html("input", { name, ...manner }))));
  }
  inputs().forEach((input, index) => {
    const value = new Map(values).get(input.name) ?? "";
    if (value || input.value.trim()) setValue(input, value);
    input.placeholder = blanks[index][1].replace(/\s+/g, " ");
    input.size = Math.min(Math.max((input.value || input.placeholder).length + 1, NARROWEST), WIDEST);
    input.oninput = () => changed(inputs().flatMap(({ name, value }) => (value.trim() ? [[name, value]] : [])));
  });
}
