// The Value and Explain tabs, which are about the position on the board.

import { block, figureToKeep, paragraphs } from "./blocks.js";
import { button, byId, html } from "./dom.js";
import { downloads, fileName, textDownload } from "./files.js";
import { family } from "./proof.js";
import { Question, limitNote } from "./question.js";
import { position, state, update } from "./session.js";
import { withNamedMove } from "./verdict.js";

const [value, explanation] = ["worth-out", "explain-out"].map((id) => new Question(byId(id)));

export const leaveValue = () => value.drop();
export const leaveExplanation = () => explanation.drop();

function whichPosition() {
  const back = button("Go to the start", () => update({ at: 0 }), { class: "link" });
  return state.at ? [html("p", { class: "hint" }, `This is about the position after move ${state.at}. `, back)] : [];
}

/** @param {{title: string}} parsed */
export function showValue({ title }) {
  value.put("value", { ...position(), smith: state.smith }, (answer) => [
    ...whichPosition(),
    ...paragraphs(withNamedMove(answer.text, answer.names)),
    ...limitNote(answer.limit),
    ...figureToKeep(fileName(title, "-thermograph"), answer.svg),
    // The first two blocks show the position and its value again.
    ...(answer.blocks ?? []).slice(2).map(block),
  ]);
}

/** @param {{blocks: {paragraph?: string}[], names: {move: string, name: string}[]}} answer The verdict is the first paragraph. */
function withNamedVerdict({ blocks, names }) {
  const first = blocks.findIndex(({ paragraph }) => paragraph);
  return first < 0 ? blocks : blocks.with(first, { ...blocks[first], paragraph: withNamedMove(blocks[first].paragraph ?? "", names) });
}

/** @param {{title: string}} parsed */
export function showExplanation({ title }) {
  const request = { ...position(), approach: state.approach || null, ...(state.approach === "family" && family()) };
  /** @type {(label: string, ending: string, text: string) => HTMLElement} */
  const format = (label, ending, text) => textDownload(label, fileName(title, `-explanation.${ending}`), text);
  explanation.put("explain", request, (answer) => [
    ...whichPosition(),
    ...withNamedVerdict(answer).map(block),
    ...limitNote(answer.limit),
    downloads("Download the explanation:", format("HTML", "html", answer.html), format("Markdown", "md", answer.markdown), format("LaTeX", "tex", answer.latex)),
  ]);
}
