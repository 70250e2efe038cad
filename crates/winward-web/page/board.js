// The board: its picture, the last move, and the spots that are clicked to move.
//
// A move has *handles*: the coin that it takes from, the two ends of a jump, the place of a domino. Each click narrows
// the moves to those with that handle, and a move is made once it alone is left and all its handles have been clicked.

import { filled, onPress, picture, shape } from "./dom.js";

/** @typedef {{move: string, name: string, handles: number[], changes: number[]}} Move */
/** @typedef {{svg: string, frame: [number, number], spots: {path: string, centre: [number, number]}[], last: number[], moves: Move[]}} Drawn */
/** @typedef {{outcome: string, sign: string, margin: number | null}} Worth */

/** How much a small picture is enlarged at most. */
const LARGEST_SCALE = 4.2;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const BEST_FIRST = ["win", "unknown", "draw", "lose"];
/** @type {Record<string, string>} */
export const SIGNS = { win: "✓", draw: "=", lose: "✗", unknown: "?" };

/** @type {(drawn: Drawn, spot: number) => boolean} Whether its outline is made of arcs, as a coin's is. */
const isRound = (drawn, spot) => drawn.spots[spot].path.includes("a");

/** @type {(drawn: Drawn, spots: number[], kind: string) => SVGElement[]} */
export const outlines = (drawn, spots, kind) =>
  spots.map((spot) => shape("path", { class: isRound(drawn, spot) ? `${kind} round` : kind, d: drawn.spots[spot].path }));

/** @param {Drawn} drawn The position in a frame that holds the whole game, so that it keeps its scale. */
export function framed(drawn) {
  const [width, height] = drawn.frame.map(Math.ceil);
  const svg = filled(picture(drawn.svg), { viewBox: `0 0 ${width} ${height}`, role: "group" }, outlines(drawn, drawn.last, "last"));
  ["width", "height"].forEach((side) => svg.removeAttribute(side));
  svg.querySelector("rect")?.remove();
  svg.style.maxWidth = `${LARGEST_SCALE * width}px`;
  return svg;
}

/** @type {(moves: Move[], worths: Map<string, Worth>) => Worth | undefined} The best, since the player may choose. */
export function bestOf(moves, worths) {
  const all = moves.flatMap(({ move }) => worths.get(move) ?? []);
  const rank = (/** @type {Worth} */ { outcome }) => BEST_FIRST.indexOf(outcome);
  return all.length === moves.length ? all.sort((a, b) => rank(a) - rank(b) || (b.margin ?? 0) - (a.margin ?? 0))[0] : undefined;
}

export class Board {
  /**
   * @param {Drawn} drawn
   * @param {Move[]} moves Those that may be made now.
   * @param {{play: (move: string) => void, narrowed: (left: Move[]) => void}} listener
   */
  constructor(drawn, moves, listener) {
    this.drawn = drawn;
    this.moves = moves;
    this.listener = listener;
    /** @type {number[]} */
    this.chosen = [];
    /** @type {Map<string, Worth>} */
    this.worths = new Map();
    this.previewed = shape("g");
    this.signs = shape("g");
    this.targets = new Map([...new Set(moves.flatMap(({ handles }) => handles))].map((spot) => [spot, this.#target(spot)]));
    this.svg = filled(framed(drawn), {}, [this.previewed, ...this.targets.values(), this.signs]);
    this.labels = [...this.svg.querySelectorAll("text")].map((text) => ["x", "y"].map((axis) => Number(text.getAttribute(axis))));
    this.targets.values().next().value?.setAttribute("tabindex", "0");
    this.svg.onpointermove = (event) => this.#previewSpot(this.#spotAt(event));
    this.svg.onpointerleave = () => this.preview([]);
    this.svg.onclick = (event) => this.#choose(this.#spotAt(event));
    this.#mark();
  }

  /** @param {number} spot */
  #target(spot) {
    const target = shape("path", { class: "target", d: this.drawn.spots[spot].path, role: "button", tabindex: -1, "data-spot": spot });
    onPress(target, () => this.#choose(spot));
    target.onfocus = () => this.#previewSpot(spot);
    target.onblur = () => this.preview([]);
    target.onkeydown = (event) => {
      if (event.key === "Escape") this.#choose(undefined);
      if (!DIRECTIONS[event.key]) return;
      event.preventDefault();
      const [x, y] = this.drawn.spots[spot].centre;
      const [across, down] = DIRECTIONS[event.key];
      // Going sideways counts double, so that the focus keeps to its row or column.
      this.#focusLeast(([otherX, otherY]) => {
        const ahead = (otherX - x) * across + (otherY - y) * down;
        return ahead < 1 ? Infinity : ahead + 2 * Math.abs((otherX - x) * down + (otherY - y) * across);
      });
    };
    return target;
  }

  /** @type {(spots: number[], distance: (centre: [number, number]) => number) => number | undefined} */
  #least(spots, distance) {
    const measured = spots.map((spot) => [distance(this.drawn.spots[spot].centre), spot]).filter(([far]) => far < Infinity);
    return measured.sort(([a], [b]) => a - b)[0]?.[1];
  }

  /** @param {(centre: [number, number]) => number} distance */
  #focusLeast(distance) {
    const nearest = this.targets.get(this.#least([...this.targets.keys()], distance) ?? -1);
    if (!nearest) return;
    this.targets.forEach((target) => target.setAttribute("tabindex", target === nearest ? "0" : "-1"));
    nearest.focus({ preventScroll: true });
  }

  /** @param {[number, number]} point */
  focusNear([x, y]) {
    this.#focusLeast(([otherX, otherY]) => Math.hypot(otherX - x, otherY - y));
  }

  /** Where the keyboard is, if it is on this board. */
  focusedPoint() {
    const spot = [...this.targets].find(([, target]) => target.matches(":focus-visible"))?.[0];
    return spot === undefined ? null : this.drawn.spots[spot].centre;
  }

  /** @param {MouseEvent} event Places for dominoes overlap, so the one whose middle is nearest is meant. */
  #spotAt({ clientX, clientY, target }) {
    const under = document.elementsFromPoint(clientX, clientY);
    const spots = [...this.targets].filter(([, own]) => own === target || under.includes(own)).map(([spot]) => spot);
    const toPicture = /** @type {SVGSVGElement} */ (this.svg).getScreenCTM()?.inverse();
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
    return this.#least(spots, ([ownX, ownY]) => Math.hypot(ownX - x, ownY - y));
  }

  /** @param {number[]} spots */
  #movesWith(spots) {
    return this.moves.filter(({ handles }) => spots.every((spot) => handles.includes(spot)));
  }

  /** @param {number} spot The choice after a click there: it goes on if it can, and otherwise starts afresh. */
  #withClickAt(spot) {
    const longer = [...new Set([...this.chosen, spot])];
    return this.#movesWith(longer).length ? longer : [spot];
  }

  /** @param {number | undefined} spot A second click makes the move that needs no more, or else takes the choice back. */
  #choose(spot) {
    const isRepeated = spot !== undefined && this.chosen.includes(spot);
    const chosen = spot === undefined ? [] : this.#withClickAt(spot);
    const left = this.#movesWith(chosen);
    const whole = left.filter(({ handles }) => chosen.length && handles.length === chosen.length);
    if (whole.length === 1 && (left.length === 1 || isRepeated)) return this.listener.play(whole[0].move);
    this.chosen = isRepeated ? [] : chosen;
    this.#mark();
    this.listener.narrowed(this.chosen.length ? left : []);
  }

  /** @param {number | undefined} spot Shows what all the moves that a click there would leave have in common. */
  #previewSpot(spot) {
    const [first, ...others] = spot === undefined ? [] : this.#movesWith(this.#withClickAt(spot));
    const common = first?.changes.filter((changed) => others.every(({ changes }) => changes.includes(changed))) ?? [];
    this.preview(spot === undefined || common.length ? common : [spot]);
  }

  /** @param {number[]} spots */
  preview(spots) {
    this.previewed.replaceChildren(...outlines(this.drawn, spots, "preview"));
  }

  /** @param {Map<string, Worth>} worths The board must be on the page, to be measured. */
  judge(worths) {
    this.worths = worths;
    this.#mark();
  }

  /** Brings each target's name, look and sign up to date with the choice so far. */
  #mark() {
    const left = this.#movesWith(this.chosen);
    const signs = [];
    /** @type {Map<string, number>} Edges that cross have one middle, so their signs stand side by side there. */
    const crowds = new Map();
    for (const [spot, target] of this.targets) {
      const own = left.filter(({ handles }) => handles.includes(spot));
      const isChosen = this.chosen.includes(spot);
      const worth = own.length && !isChosen ? bestOf(own, this.worths) : undefined;
      const kinds = ["target", isChosen && "chosen", !isChosen && this.chosen.length && own.length && "next", worth?.outcome];
      const names = (own.length ? own : this.#movesWith([spot])).slice(0, 4).map(({ name }) => name);
      filled(target, { class: kinds.filter(Boolean).join(" "), "aria-label": names.join(" or ") });
      if (!worth) continue;
      const text = shape("text", { y: 2.7 }, worth.margin === null ? SIGNS[worth.outcome] : worth.sign);
      const place = this.#placeOfSign(spot, own);
      const earlier = crowds.get(place) ?? 0;
      crowds.set(place, earlier + 1);
      signs.push(shape("g", { class: `sign ${worth.outcome}`, transform: `${place} translate(${11 * earlier})` }, shape("circle", { r: 5.5 }), text));
    }
    this.signs.replaceChildren(...signs);
  }

  /** @type {(spot: number, moves: Move[]) => string} It goes in a corner where it would hide a label or a piece that moves. */
  #placeOfSign(spot, moves) {
    const [{ handles, changes }] = moves;
    // A disc that is dropped into a column has its sign where it would land.
    const isOneCell = moves.length === 1 && handles.length === 1 && changes.length === 1;
    const { centre } = this.drawn.spots[isOneCell ? changes[0] : spot];
    const hidesLabel = this.labels.some(([x, y]) => Math.abs(x - centre[0]) < 4 && Math.abs(y - centre[1]) < 9);
    if (!hidesLabel && (isRound(this.drawn, spot) || handles.length === 1)) return `translate(${centre})`;
    const { x, y, width } = /** @type {SVGGraphicsElement} */ (this.targets.get(spot)).getBBox();
    return `translate(${x + width - 4.5} ${y + 4.5}) scale(0.7)`;
  }
}
