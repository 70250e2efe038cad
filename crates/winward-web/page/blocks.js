// Sentences, tables and figures, as the tabs for study show them.

import { html, picture, sentences } from "./dom.js";
import { downloads, pictureDownloads } from "./files.js";

/** @type {(svg: string, scale?: number) => HTMLElement} */
export function figure(svg, scale = 1.25) {
  const element = picture(svg);
  ["width", "height"].forEach((side) => element.setAttribute(side, String(scale * Number(element.getAttribute(side)))));
  return html("div", { class: "figure picture" }, element);
}

/** @type {(stem: string, svg: string | null | undefined) => HTMLElement[]} */
export const figureToKeep = (stem, svg) => (svg ? [figure(svg), downloads("Download the picture:", ...pictureDownloads(stem, () => svg))] : []);

/** @type {(rows: import("./dom.js").Child[][], kindOf?: (cell: import("./dom.js").Child) => string) => HTMLElement} The first row is the heading. */
export function table([heading, ...rows], kindOf = () => "") {
  const head = html("tr", {}, ...heading.map((cell) => html("th", {}, cell)));
  const body = rows.map((row) => html("tr", {}, ...row.map((cell) => html("td", { class: kindOf(cell) }, cell))));
  return html("div", { class: "scroll", tabindex: 0 }, html("table", {}, head, ...body));
}

/** @param {{paragraph?: string, heading?: boolean, list?: string[], table?: string[][], svg?: string}} part A block of an explanation. */
export function block(part) {
  if (part.list) return html("ul", {}, ...part.list.map((item) => html("li", {}, ...sentences(item))));
  if (part.table) return table(part.table);
  return part.svg ? figure(part.svg) : html(part.heading ? "h3" : "p", {}, ...sentences(part.paragraph ?? ""));
}

/** @param {string} text What a terminal would print. Lines that are indented are rules, and stay together. */
export function paragraphs(text) {
  const runs = text.match(/(?:^ {4}.*\n?)+|^.+/gm) ?? [];
  return runs.map((run) => (run.startsWith("    ") ? html("pre", {}, run.replace(/^ {4}/gm, "")) : html("p", {}, ...sentences(run))));
}
