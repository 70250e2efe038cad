// A place on the page with the one question that it answers.
//
// Asking another question there cancels the work and removes the old answer at once. So whatever is shown, be it an
// answer, an error or "cancelled", belongs to the question on the screen.

import { button, html, sentences } from "./dom.js";
import { errorBox } from "./editor.js";
import { run } from "./engine.js";
import { limits, showLimits, timeInWords } from "./limits.js";

/** @typedef {import("./dom.js").Child} Child */

/** Answers by their question, so that stepping back and forth costs nothing. The oldest go first. */
const remembered = /** @type {Map<string, any>} */ (new Map());
const MOST_REMEMBERED = 60;

/** @type {(name: string, request: object, signal?: AbortSignal) => Promise<any>} For a question with no place of its own. */
export const ask = (name, request, signal = new AbortController().signal) => run(name, { ...limits, ...request }, signal, () => {});

/** @type {(limit: string | null | undefined) => HTMLElement[]} What a limit is, and how to raise it. */
export function limitNote(limit) {
  const text = {
    time: `The work stopped at the time limit of ${timeInWords()}.`,
    memory: `The work stopped at the memory limit of ${limits.memory} MB.`,
    size: "The numbers or the board are too large for any method that applies. Try a smaller start.",
    browser: "This is more than a browser can do. Try a smaller start, or install Winward.",
  }[limit ?? ""];
  const remedy = limit === "time" || limit === "memory" ? [html("p", {}, button("Raise the limits", showLimits))] : [];
  return text ? [html("div", { class: "box limit" }, html("p", {}, text), ...remedy)] : [];
}

/** @type {(refusal: any, ...actions: HTMLElement[]) => HTMLElement[]} */
export function refusalBox(refusal, ...actions) {
  const note = limitNote(refusal.limit);
  if (note.length) return note;
  const [first] = refusal.diagnostics ?? [];
  if (first && (!first.line || refusal.error.includes("--> rules:"))) return [errorBox(first)];
  // An error in a field is set as code, since it points at a column. The name of its source is for a terminal.
  const text = first ? html("pre", { tabindex: 0 }, refusal.error.replace(/^ *--> .*\n/m, "")) : html("p", {}, ...sentences(refusal.error));
  return [html("div", { class: "box error" }, text, ...(actions.length ? [html("div", { class: "row" }, ...actions)] : []))];
}

/**
 * @typedef {object} Manner
 * @property {string} [doing] What is said while the work goes on.
 * @property {number} [pause] Milliseconds to wait first, since more may be typed.
 * @property {() => void} [onStop] Is called when there will be no answer: after an error, a limit or a cancel.
 */

export class Question {
  /** @param {HTMLElement} place */
  constructor(place) {
    this.place = place;
    this.key = "";
    this.controller = new AbortController();
  }

  /** Leaves the place empty. */
  drop() {
    this.controller.abort();
    this.key = "";
    this.place.replaceChildren();
  }

  /**
   * Puts the question, unless it is the one that is there already. Returns whether it is new.
   * @param {string} name
   * @param {object} request
   * @param {(answer: any) => Child[]} show Gives what fills the place.
   * @param {Manner} manner
   */
  put(name, request, show, manner = {}) {
    const limited = { ...limits, ...request };
    const key = JSON.stringify([name, limited]);
    if (key === this.key) return false;
    this.drop();
    this.key = key;
    this.#work(name, limited, show, manner);
    return true;
  }

  /** @type {(name: string, request: object, show: (answer: any) => Child[], manner: Manner) => Promise<void>} */
  async #work(name, request, show, manner) {
    const { signal } = (this.controller = new AbortController());
    const again = () => this.#work(name, request, show, { ...manner, pause: 0 });
    const cancel = () => {
      this.controller.abort();
      const resume = button("Start again", again);
      this.place.replaceChildren(html("div", { class: "row cancelled" }, html("span", { class: "hint" }, "Cancelled."), resume));
      resume.focus();
      manner.onStop?.();
    };
    const words = html("span", {}, manner.doing ?? "Working…");
    this.place.replaceChildren(html("div", { class: "working" }, words, button("Cancel", cancel)));

    /** @param {import("./engine.js").Progress} progress */
    const report = ({ stage, done, total }) => {
      words.textContent = `${manner.doing ?? "Working…"} ${done.toLocaleString()}${total ? ` of ${total.toLocaleString()}` : ""} ${stage}`;
    };
    // Even a remembered answer comes later, so that callers see one order of events.
    let answer = await remembered.get(this.key);
    if (!answer && manner.pause) await new Promise((resolve) => setTimeout(resolve, manner.pause));
    if (!signal.aborted) answer ??= await run(name, request, signal, report);
    if (signal.aborted) return;
    if (answer.error && !answer.pieces) {
      this.place.replaceChildren(...refusalBox(answer, ...(answer.isPassing ? [button("Try again", again)] : [])));
      manner.onStop?.();
      return;
    }
    if (!answer.limit) remembered.set(this.key, answer);
    if (remembered.size > MOST_REMEMBERED) remembered.delete(remembered.keys().next().value ?? "");
    // Showing an answer may change the state, and so bring the next question to this place.
    const children = show(answer);
    if (!signal.aborted) this.place.replaceChildren(...children);
  }
}
