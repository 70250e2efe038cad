// The Table tab: many starts at once.

import { figure, paragraphs, table } from "./blocks.js";
import { button, byId, html } from "./dom.js";
import { showFields } from "./fields.js";
import { downloads, fileName, pictureDownloads, textDownload } from "./files.js";
import { Question, limitNote, refusalBox } from "./question.js";
import { inRulesLanguage } from "./ranges.js";
import { start, state, update } from "./session.js";

/** @typedef {import("./address.js").Setting} Setting */

/** In milliseconds. */
const TYPING_PAUSE = 350;

const question = new Question(byId("table-out"));

export const leaveTable = () => question.drop();

/** @type {(answer: any, title: string, settings: Setting[]) => HTMLElement[]} */
function shown({ cells: [heading, ...rows], names, svg, csv, summary, more, limit }, title, settings) {
  /** @param {string[]} row */
  const playButton = (row) => {
    const own = /** @type {string[]} */ (names).map((name, index) => /** @type {Setting} */ ([name, row[index]]));
    return button("Play", () => update({ settings: [...new Map([...settings, ...own])], line: [], at: 0, tab: "play" }), { class: "link" });
  };
  const withButtons = [[...heading, ""], ...rows.map((/** @type {string[]} */ row) => [...row, playButton(row)])];
  const pictures = svg ? pictureDownloads(fileName(title, "-plot"), () => svg) : [];
  return [
    ...limitNote(limit),
    ...(svg ? [figure(svg)] : []),
    ...paragraphs(summary),
    downloads("Download:", textDownload("CSV", fileName(title, "-table.csv"), csv), ...pictures),
    table(withButtons, (cell) => (["win", "lose", "draw"].includes(String(cell)) ? String(cell) : "")),
    ...(more ? [html("p", { class: "hint" }, `Only the first ${rows.length} rows are shown. The CSV has all.`)] : []),
  ];
}

/** @type {(parsed: any, examples: any) => void} */
export function showTable(parsed, examples) {
  const blanks = parsed.settables.map((/** @type {any} */ own) => [own.name, new Map(state.settings).get(own.name) ?? own.default]);
  /** @type {Setting[]} */
  const typed = (state.ranges ?? examples?.ranges ?? []).filter((/** @type {Setting} */ [name]) => new Map(blanks).has(name));
  showFields(byId("ranges"), blanks, typed, (ranges) => update({ ranges }));
  if (!typed.length) return question.drop();
  try {
    const ranges = typed.map(([name, text]) => /** @type {Setting} */ ([name, inRulesLanguage(text)]));
    const settings = [...new Map([...state.settings, ...ranges])];
    const request = { ...start(), settings, grundy: state.measure === "grundy", value: state.measure === "value" };
    question.put("table", request, (answer) => shown(answer, parsed.title, settings), { doing: "Solving…", pause: TYPING_PAUSE });
  } catch (fault) {
    if (!(fault instanceof RangeError)) throw fault;
    question.drop();
    question.place.append(...refusalBox({ error: fault.message }));
  }
}
