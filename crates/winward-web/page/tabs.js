// The table, the tree, the value, the explanation and the proof.

import { ask } from "./api.js";
import { button, byId, download, field, html, picture, sentences } from "./dom.js";
import { game, setting } from "./session.js";

/** @type {Record<string, string>} */
const WORDS = { win: "won", lose: "lost", draw: "drawn", unknown: "unknown" };

/** @type {(out: HTMLElement, name: string, request: object, render: (answer: any) => (Node | string)[]) => Promise<void>} */
async function fill(out, name, request, render) {
  out.replaceChildren();
  const answer = await ask(name, { ...game, ...request });
  if (answer) out.replaceChildren(...(answer.error ? [html("pre", { class: "error" }, answer.error)] : render(answer)));
}

/** @type {(name: string, svg: string | null) => HTMLElement[]} */
const figure = (name, svg) =>
  svg ? [html("div", { class: "picture" }, picture(svg)), button("Download SVG", () => download(`${name}.svg`, svg))] : [];

export function showTable() {
  const ranges = field("ranges").value.split(/\s+(?=[^\s=]+=)/).filter(Boolean).map(setting);
  const request = { settings: [...game.settings, ...ranges], grundy: field("table-grundy").checked, value: field("table-value").checked };
  return fill(byId("table-out"), "table", request, (table) => [
    ...figure("plot", table.svg),
    button("Download CSV", () => download("table.csv", table.csv)),
    html("pre", {}, table.text + (table.more ? "\nOnly the first rows are shown; the CSV has all." : "")),
  ]);
}

/** @type {(tree: any, moves: string[]) => HTMLElement[]} */
function branches(tree, moves) {
  return tree.nodes[0].moves.map((/** @type {any} */ edge) => {
    const node = tree.nodes[edge.to];
    const label = `${edge.move}${edge.best ? " (best)" : ""} leaves ${node.position}: ${WORDS[node.outcome]} for the player to move`;
    const [below, line] = [html("div"), [...moves, edge.move]];
    const branch = html("details", {}, html("summary", {}, label), below);
    branch.ontoggle = () => {
      if (!below.hasChildNodes()) fill(below, "tree", { moves: line }, (inner) => branches(inner, line));
    };
    return branch;
  });
}

export function showTree() {
  return fill(byId("tree-out"), "tree", {}, (tree) => [
    html("p", {}, `${tree.nodes[0].position} is ${WORDS[tree.nodes[0].outcome]} for the player to move.`),
    ...branches(tree, game.moves),
    ...figure("tree", tree.svg),
  ]);
}

/** @param {{paragraph?: string, heading?: boolean, list?: string[], table?: string[][], svg?: string}} block */
function explained({ paragraph, heading, list, table, svg }) {
  if (list) return html("ul", {}, ...list.map((item) => html("li", {}, ...sentences(item))));
  if (table) return html("table", {}, ...table.map((row, at) => html("tr", {}, ...row.map((cell) => html(at ? "td" : "th", {}, cell)))));
  return svg ? html("div", { class: "picture" }, picture(svg)) : html(heading ? "h3" : "p", {}, ...sentences(paragraph ?? ""));
}

export function showValue() {
  return fill(byId("worth-out"), "value", {}, (answer) => [
    ...answer.text.split("\n").map((/** @type {string} */ line) => html("p", {}, line)),
    ...figure("thermograph", answer.svg),
    ...(answer.blocks ?? []).slice(2).map(explained),
  ]);
}

export function showExplanation() {
  return fill(byId("explain-out"), "explain", {}, (explanation) => explanation.blocks.map(explained));
}

/** @param {(settings: [string, string][]) => void} load Puts a counterexample on the board. */
export function showProof(load) {
  const [claim, free] = [field("claim").value.trim() || null, field("free").value.split(/[\s,]+/).filter(Boolean)];
  const scope = { free, where: field("proof-where").value.trim() || null, any_length: field("any-length").checked };
  return fill(byId("proof-out"), "prove", { claim, ...scope, grundy: field("proof-grundy").checked }, (proof) => [
    ...proof.text.split("\n").map((/** @type {string} */ line) => html("p", {}, ...sentences(line))),
    ...figure("automaton", proof.svg),
    ...(proof.certificate ? [button("Download certificate", () => download("proof.cert", proof.certificate))] : []),
    ...(proof.settings ? [button("Load onto the board", () => load(proof.settings))] : []),
  ]);
}
