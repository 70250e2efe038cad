// The list of games: the user's own, and the bundled ones by topic.

import { framed, outlines } from "./board.js";
import { button, byId, dialog, field, html } from "./dom.js";
import { allDrafts, discard, keep } from "./drafts.js";
import { Question } from "./question.js";
import { open, openRules } from "./session.js";

/** @typedef {{name: string, title: string, description: string, rules: string, topic: string, place: number, preview: import("./board.js").Drawn}} Bundled */

const question = new Question(byId("cards"));

/** @type {(title: string, line: string, words: string, action: () => void) => HTMLElement} A search looks in `words` too. */
function card(title, line, words, action) {
  const element = button("", () => {
    dialog("gallery").close();
    action();
  }, { class: "card", "data-words": `${title} ${line} ${words}` });
  element.append(html("strong", {}, title), html("span", { class: "hint" }, line));
  return element;
}

/** @type {(heading: string, cards: HTMLElement[]) => HTMLElement} */
const shelf = (heading, cards) => html("section", {}, html("h3", {}, heading), html("div", { class: "shelf" }, ...cards));

/** With more moves than this, their places would cover the picture. */
const MOST_MARKED = 7;

/** @param {import("./board.js").Drawn} preview Piles of coins look alike, so a start shows its few moves, or one of its larger ones. */
function thumbnail(preview) {
  const { last, moves } = preview;
  const larger = moves.toSorted((a, b) => a.changes.length - b.changes.length)[Math.floor(0.7 * moves.length)];
  const marked = moves.length > MOST_MARKED ? larger.changes : moves.flatMap(({ handles }) => handles);
  const svg = framed(preview);
  svg.append(...outlines(preview, last.length ? [] : [...new Set(marked)], "example"));
  svg.style.maxWidth = "";
  return html("span", { class: "picture", "aria-hidden": "true" }, svg);
}

/** @param {Bundled} game */
function bundledCard({ name, title, description, rules, topic, preview }) {
  const element = card(title, description.split(/(?<=[^.]\.) /)[0], `${name} ${topic} ${description}`, () => openRules(rules, {}));
  element.prepend(thumbnail(preview));
  return element;
}

/** @param {string} rules They may have errors. */
export const titleOf = (rules) => rules.match(/^game\s+"(.*)"/m)?.[1] || "Untitled";

/** @param {import("./drafts.js").Draft} draft */
function ownCard({ id, state, changed }) {
  const firstLine = state.rules.trim().split("\n")[0].replace(/^#\s*/, "").slice(0, 90);
  const element = card(titleOf(state.rules), firstLine, state.rules, () => open(state, { id }));
  element.append(html("span", { class: "hint" }, new Date(changed).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })));
  let isDeleted = false;
  const remove = button("Delete", () => {
    isDeleted = !isDeleted;
    if (isDeleted) discard(id);
    else keep(id, state);
    remove.textContent = isDeleted ? "Deleted. Bring it back" : "Delete";
    element.toggleAttribute("disabled", isDeleted);
  }, { class: "link" });
  return html("div", { class: "draft" }, element, remove);
}

function search() {
  const plain = (/** @type {string} */ text) => text.normalize("NFD").replace(/\p{M}|['’]/gu, "").toLowerCase();
  const wanted = plain(field("search").value).split(/\s+/);
  let count = 0;
  for (const section of byId("gallery").querySelectorAll("section")) {
    const earlier = count;
    for (const element of section.querySelectorAll(".card")) {
      const fits = wanted.every((word) => plain(element.getAttribute("data-words") ?? "").includes(word));
      (element.closest(".draft") ?? element).toggleAttribute("hidden", !fits);
      count += Number(fits);
    }
    section.hidden = count === earlier;
  }
  document.getElementById("no-match")?.toggleAttribute("hidden", count > 0);
}

function browse() {
  const drafts = allDrafts();
  byId("own").replaceChildren(...(drafts.length ? [shelf("Your games", drafts.map(ownCard))] : []));
  question.put("games", {}, (/** @type {{games: Bundled[]}} */ { games }) => {
    const ordered = [...games].sort((a, b) => a.place - b.place);
    const topics = [...new Set(ordered.map(({ topic }) => topic))];
    queueMicrotask(search);
    const shelves = topics.map((topic) => shelf(topic, ordered.filter((game) => game.topic === topic).map(bundledCard)));
    return [...shelves, html("p", { id: "no-match", hidden: "" }, "No game has those words.")];
  });
  field("search").value = "";
  search();
  dialog("gallery").showModal();
}

export function wireGallery() {
  byId("browse").onclick = browse;
  byId("search").oninput = search;
}
