// A window onto a drawing, which can be dragged and zoomed with a mouse, fingers or the keyboard.

import { shape } from "./dom.js";

const [SMALLEST, LARGEST] = [0.1, 4];
/** In pixels: less than this is a click, and an arrow key moves this far. */
const SLIP = 5;
const KEY_STEP = 60;
/** @type {Record<string, [number, number]>} */
const DIRECTIONS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

export class Viewport {
  /** @param {import("./dom.js").Attributes} attributes */
  constructor(attributes) {
    this.content = /** @type {SVGGElement} */ (shape("g"));
    this.svg = shape("svg", attributes, this.content);
    this.x = 0;
    this.y = 0;
    this.scale = 1;
    /** @type {Map<number, {x: number, y: number}>} Where each finger is. */
    this.pointers = new Map();
    this.dragged = 0;

    this.svg.onpointerdown = (event) => {
      this.pointers.set(event.pointerId, this.#point(event));
      this.dragged = 0;
    };
    this.svg.onpointermove = (event) => this.#drag(event);
    this.svg.onpointerup = this.svg.onpointercancel = this.svg.onpointerleave = ({ pointerId }) => void this.pointers.delete(pointerId);
    this.svg.onwheel = (event) => {
      event.preventDefault();
      this.zoom(Math.exp(-event.deltaY / 500), this.#point(event));
    };
    this.svg.onkeydown = (event) => {
      const [across, down] = DIRECTIONS[event.key] ?? [0, 0];
      if (across || down) event.preventDefault();
      this.shift(KEY_STEP * across, KEY_STEP * down);
      if (!event.ctrlKey && !event.metaKey) this.zoom({ "+": 1.25, "-": 0.8 }[event.key] ?? 1);
    };
  }

  /** @param {MouseEvent} event */
  #point({ clientX, clientY }) {
    const { left, top } = this.svg.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  }

  /** @param {PointerEvent} event */
  #drag(event) {
    const [from, to] = [this.pointers.get(event.pointerId), this.#point(event)];
    if (!from) return;
    this.pointers.set(event.pointerId, to);
    this.dragged += Math.hypot(to.x - from.x, to.y - from.y);
    // A captured pointer clicks on nothing inside.
    if (this.dragged > SLIP) this.svg.setPointerCapture(event.pointerId);
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (!other) return this.shift(to.x - from.x, to.y - from.y);
    this.zoom(Math.hypot(to.x - other.x, to.y - other.y) / Math.max(Math.hypot(from.x - other.x, from.y - other.y), 1), other);
  }

  /** @type {(across: number, down: number) => void} In pixels of the screen. */
  shift(across, down) {
    this.x += across;
    this.y += down;
    this.content.setAttribute("transform", `translate(${this.x} ${this.y}) scale(${this.scale})`);
  }

  /** @type {(factor: number, fixed?: {x: number, y: number}) => void} */
  zoom(factor, fixed = { x: this.svg.clientWidth / 2, y: this.svg.clientHeight / 2 }) {
    const allowed = Math.min(Math.max(this.scale * factor, SMALLEST), LARGEST) / this.scale;
    this.scale *= allowed;
    this.shift((this.x - fixed.x) * (allowed - 1), (this.y - fixed.y) * (allowed - 1));
  }

  /** @type {(box: {x: number, y: number, width: number, height: number}) => void} Moves just enough to show this part of the drawing. */
  reveal({ x, y, width, height }) {
    /** @type {(from: number, length: number, room: number) => number} */
    const needed = (from, length, room) => Math.max(Math.min(0, room - SLIP - from - length), SLIP - from);
    const { scale, svg } = this;
    this.shift(needed(this.x + scale * x, scale * width, svg.clientWidth), needed(this.y + scale * y, scale * height, svg.clientHeight));
  }

  /** Shows the whole drawing, or its middle if that would take a scale below `least`. */
  fit(least = SMALLEST) {
    const MARGIN = 16;
    const { x, y, width, height } = this.content.getBBox();
    const { clientWidth, clientHeight } = this.svg;
    this.scale = Math.max(Math.min((clientWidth - 2 * MARGIN) / width, (clientHeight - 2 * MARGIN) / height, 1.2), least);
    this.x = MARGIN - this.scale * x;
    this.y = Math.min((clientHeight - this.scale * height) / 2, MARGIN) - this.scale * y;
    this.shift(0, 0);
  }
}
