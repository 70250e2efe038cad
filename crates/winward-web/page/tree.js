// The Tree tab: positions that unfold, in any number of branches at once.

import { button, byId, filled, html, onPress, picture, shape } from "./dom.js";
import { downloads, fileName, pictureDownloads } from "./files.js";
import { Question, ask, limitNote, refusalBox } from "./question.js";
import { position, update } from "./session.js";
import { Viewport } from "./viewport.js";

/**
 * A position, with the move that leads to it. Only the first `listed` of its branches are drawn.
 * @typedef {{node: any, line: string[], name: string, isBest: boolean, branches: Branch[] | null, listed: number, isOpen: boolean, y: number}} Branch
 */

/** The room of a position, and of the name of the move to it. */
const [WIDTH, FOR_A_MOVE, GAP] = [124, 150, 8];
const [WITH_PICTURE, WITH_LABEL] = [88, 42];
const AT_A_TIME = 12;
/** The least scale at which a tree is first shown. */
const LEGIBLE = 0.75;
/** @type {Record<string, [word: string, colour: string]>} The colours are those of print, so that a download has them. */
const LOOKS = { win: ["won", "#c4efdc"], lose: ["lost", "#fadbd0"], draw: ["drawn", "#f9eeb4"], unknown: ["unknown", "#f2f2f2"] };
const [INK, GREY] = ["#222222", "#999999"];

const question = new Question(byId("tree-out"));

export const leaveTree = () => question.drop();

/** @type {(text: string, most: number) => string} */
const cut = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

/** @type {(answer: any, line: string[]) => Branch[]} The best moves come first. */
function branchesOf({ branches }, line) {
  /** @type {(edge: any) => Branch} */
  const branch = ({ move, name, best, gains, node }) => {
    const gained = gains?.some(Number) ? ` (${gains.join(" : ")})` : "";
    return { node, line: [...line, move], name: name + gained, isBest: best, branches: null, listed: AT_A_TIME, isOpen: false, y: 0 };
  };
  return /** @type {Branch[]} */ (branches.map(branch)).sort((a, b) => Number(b.isBest) - Number(a.isBest));
}

class Tree {
  /** @type {Branch} The position that was last clicked. */
  chosen;

  /**
   * @param {any} answer
   * @param {string[]} players
   */
  constructor(answer, players) {
    const line = position().moves;
    this.players = players;
    /** @type {Branch} */
    this.root = { node: answer.node, line, name: "", isBest: false, branches: branchesOf(answer, line), listed: AT_A_TIME, isOpen: true, y: 0 };
    this.chosen = this.root;
    this.viewport = new Viewport({ id: "tree-view", class: "picture", role: "group", "aria-label": "The tree of moves", tabindex: 0 });
    this.messages = html("div");
    this.bottom = 0;
    this.#draw();
  }

  /** @param {Branch} branch */
  async #toggle(branch) {
    this.chosen = branch;
    branch.isOpen = !branch.isOpen;
    this.#redraw(branch);
    if (branch.branches || !branch.isOpen || branch.node.is_over) return;
    const answer = await ask("branches", { ...position(), moves: branch.line }, question.controller.signal);
    if (!answer) return;
    this.messages.replaceChildren(...(answer.error ? refusalBox(answer) : limitNote(answer.limit)));
    if (answer.error) branch.isOpen = false;
    else branch.branches ??= branchesOf(answer, branch.line);
    this.#redraw(branch);
  }

  /** @param {Branch} fixed Keeps its place on the screen, unless its moves would be out of sight. */
  #redraw(fixed) {
    const { y } = fixed;
    const focused = document.activeElement?.getAttribute("data-line");
    this.#draw();
    this.viewport.shift(0, (y - fixed.y) * this.viewport.scale);
    const top = ((fixed.isOpen && fixed.branches?.[0]) || fixed).y - WITH_PICTURE / 2;
    this.viewport.reveal({ x: this.#left(fixed), y: top, width: 2 * WIDTH + FOR_A_MOVE, height: 2 * (fixed.y - top) });
    const cards = [...this.viewport.content.querySelectorAll("g[data-line]")];
    /** @type {SVGElement | undefined} */ (cards.find((card) => card.getAttribute("data-line") === focused))?.focus({ preventScroll: true });
  }

  #draw() {
    this.bottom = 0;
    this.viewport.content.replaceChildren(...this.#laidOut(this.root));
  }

  /** @param {Branch} branch */
  #left(branch) {
    return (branch.line.length - this.root.line.length) * (WIDTH + FOR_A_MOVE);
  }

  /** @type {(branch: Branch) => SVGElement[]} Each leaf has a row of its own, and a position is level with the middle of its moves. */
  #laidOut(branch) {
    const all = (branch.isOpen && branch.branches) || [];
    const listed = all.slice(0, branch.listed);
    const height = branch.node.svg ? WITH_PICTURE : WITH_LABEL;
    const below = listed.flatMap((next) => this.#laidOut(next));
    if (listed.length) branch.y = (listed[0].y + listed[listed.length - 1].y) / 2;
    else [branch.y, this.bottom] = [this.bottom + height / 2, this.bottom + height + GAP];
    const right = this.#left(branch) + WIDTH;
    const edges = listed.flatMap(({ y, name, isBest }) => [
      shape("path", { d: `M${right},${branch.y}h12V${y}H${right + FOR_A_MOVE}`, fill: "none", stroke: isBest ? INK : GREY, "stroke-width": isBest ? 2.5 : 1 }),
      shape("text", { x: right + 18, y: y - 6, fill: INK, "font-size": 12, "font-weight": isBest ? "bold" : "normal" }, cut(name, 19)),
    ]);
    const more = all.length > listed.length ? [this.#more(branch, all.length - listed.length)] : [];
    return [...edges, this.#card(branch, height), ...below, ...more];
  }

  /** @type {(attributes: import("./dom.js").Attributes, box: {x: number, y: number, height: number}, action: () => void) => SVGElement} */
  #pressable(attributes, box, action) {
    const element = shape("g", { ...attributes, role: "button", tabindex: 0, transform: `translate(${box.x} ${box.y})`, "text-anchor": "middle" });
    element.onclick = action;
    element.onfocus = () => element.matches(":focus-visible") && this.viewport.reveal({ ...box, width: WIDTH });
    onPress(element, action);
    return element;
  }

  /** @type {(branch: Branch, count: number) => SVGElement} */
  #more(branch, count) {
    const box = { x: this.#left(branch) + WIDTH + FOR_A_MOVE, y: this.bottom, height: 26 };
    this.bottom += box.height + GAP;
    const element = this.#pressable({ "data-line": `${branch.line.join(" ")} more` }, box, () => {
      branch.listed += 4 * AT_A_TIME;
      this.#redraw(branch.branches?.[0] ?? branch);
    });
    const label = shape("text", { x: WIDTH / 2, y: 17, fill: INK, "font-size": 12 }, `${count} more`);
    return filled(element, {}, [shape("rect", { width: WIDTH, height: box.height, rx: 13, fill: "#f2f2f2", stroke: GREY }), label]);
  }

  /** @type {(branch: Branch, height: number) => SVGElement} */
  #card(branch, height) {
    const { node } = branch;
    // A margin leaves out the points so far, so it does not tell who wins.
    const [word, fill] = LOOKS[node.margin === null ? node.outcome : "unknown"];
    const player = cut(this.players[node.mover - 1], 9);
    const caption = node.margin === null ? `${word} for ${player}` : `${player}: ${Number(node.margin) > 0 ? "+" : ""}${node.margin} to come`;
    const attributes = { "data-line": branch.line.join(" "), "aria-label": `${branch.name}: ${caption}`, "aria-expanded": String(branch.isOpen) };
    const card = this.#pressable(attributes, { x: this.#left(branch), y: branch.y - height / 2, height }, () => this.#toggle(branch));
    const face = node.svg
      ? filled(picture(node.svg), { x: 5, y: 5, width: WIDTH - 10, height: height - 25 })
      : shape("text", { x: WIDTH / 2, y: 18, fill: INK, "font-size": 14 }, cut(node.label, 15));
    if (node.svg) filled(face.querySelector("rect") ?? face, { width: face.getAttribute("viewBox")?.split(" ")[2] ?? 0, height: face.getAttribute("viewBox")?.split(" ")[3] ?? 0 });
    const cue = node.is_over || (branch.isOpen && branch.branches) ? "" : branch.isOpen ? "…" : "+";
    return filled(card, {}, [
      shape("title", {}, `${node.text}\n${caption}`),
      shape("rect", { width: WIDTH, height, rx: 7, fill, stroke: branch === this.chosen ? INK : GREY, "stroke-width": branch === this.chosen ? 2 : 1 }),
      face,
      shape("text", { x: WIDTH / 2, y: height - 7, fill: INK, "font-size": 11 }, cut(caption, 21)),
      shape("text", { x: WIDTH + 9, y: height / 2 + 5, fill: INK, "font-size": 15 }, cue),
    ]);
  }

  /** What is unfolded, as a file. */
  toSvg() {
    const MARGIN = 10;
    const box = this.viewport.content.getBBox();
    const [x, y, width, height] = [box.x - MARGIN, box.y - MARGIN, Math.ceil(box.width) + 2 * MARGIN, Math.ceil(box.height) + 2 * MARGIN];
    const drawing = [...this.viewport.content.children].map((child) => child.cloneNode(true));
    const paper = shape("rect", { x, y, width, height, fill: "#fff" });
    const file = shape("svg", { width, height, viewBox: [x, y, width, height].join(" "), "font-family": "sans-serif" }, paper, ...drawing);
    return new XMLSerializer().serializeToString(file);
  }
}

/** @param {{title: string, players: string[]}} parsed */
export function showTree({ title, players }) {
  question.put("branches", position(), (answer) => {
    const tree = new Tree(answer, players);
    const { viewport } = tree;
    // It can be measured once it is on the page.
    queueMicrotask(() => viewport.fit(LEGIBLE));
    const tools = [
      button("+", () => viewport.zoom(1.25), { "aria-label": "Zoom in" }),
      button("−", () => viewport.zoom(0.8), { "aria-label": "Zoom out" }),
      button("Fit", () => viewport.fit()),
      button("Play from the marked position", () => update({ line: tree.chosen.line, at: tree.chosen.line.length, tab: "play" })),
      html("span", { class: "spacer" }),
      downloads("Download:", ...pictureDownloads(fileName(title, "-tree"), () => tree.toSvg())),
    ];
    return [...limitNote(answer.limit), html("div", { class: "row downloads" }, ...tools), viewport.svg, tree.messages];
  }, { doing: "Solving…" });
}
