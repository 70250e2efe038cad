// Shows the state: the rules are read first, and then the open tab asks its question.

import { TABS, encode } from "./address.js";
import { byId, dialog, field, html, setValue } from "./dom.js";
import { errorBox, showEditor, showParsed, showText, wireEditor } from "./editor.js";
import { showFields } from "./fields.js";
import { download, downloads, fileName, onOpen, pictureDownloads } from "./files.js";
import { titleOf, wireGallery } from "./gallery.js";
import { wireLimits } from "./limits.js";
import { leavePlay, showPlay, shownPicture, wirePlay } from "./play.js";
import { leaveProof, showProof, wireProof } from "./proof.js";
import { Question } from "./question.js";
import { begin, isKept, openRules, start, state, update } from "./session.js";
import { leaveExplanation, leaveValue, showExplanation, showValue } from "./study.js";
import { leaveTable, showTable } from "./table.js";
import { leaveTree, showTree } from "./tree.js";

/** In milliseconds. */
const TYPING_PAUSE = 200;
/** It leaves room in a request for the rest. */
const MOST_RULES_BYTES = 200e3;

/** @type {Record<string, {show: (parsed: any, examples: any) => void, leave: (isForGood: boolean) => void}>} */
const PANELS = {
  play: { show: showPlay, leave: leavePlay },
  table: { show: showTable, leave: leaveTable },
  tree: { show: showTree, leave: leaveTree },
  worth: { show: showValue, leave: leaveValue },
  explain: { show: showExplanation, leave: leaveExplanation },
  proof: { show: showProof, leave: leaveProof },
};
/** The controls whose id is the name of what they set. */
const TEXTS = /** @type {const} */ (["computer", "level", "measure", "approach", "claim", "free", "where"]);
const SWITCHES = /** @type {const} */ (["misere", "smith", "anyLength", "proveGrundy"]);

const parsing = new Question(byId("unread"));
/** Without its answer the forms only lack their examples, so it has no place on the page. */
const suggesting = new Question(html("div"));
/** @type {any} What is known of the present rules: null until they have been read, and if they have an error. */
let parsed = null;
/** @type {any} */
let examples = null;
let isBroken = false;

function showHeading() {
  document.title = `${parsed.title} · Winward`;
  byId("title").textContent = parsed.title;
  byId("description").textContent = parsed.description;
  field("misere").checked ||= parsed.misere;
  field("misere").disabled = parsed.misere || (parsed.for_points && !state.misere);
  for (const [index, name] of /** @type {string[]} */ (parsed.players).entries()) {
    byId("turn").children[index].textContent = name;
    byId("computer").children[index + 1].textContent = `is ${name}`;
  }
  const blanks = parsed.settables.map((/** @type {any} */ own) => [own.name, own.default]);
  showFields(byId("settings"), blanks, state.settings, (settings) => update({ settings, line: [], at: 0 }));
}

/** @param {any} answer */
function receive(answer) {
  showParsed(answer);
  if (answer.error) {
    fail();
    return [html("p", { class: "hint" }, "The game goes on when the rules are mended."), ...answer.diagnostics.slice(0, 1).map(errorBox)];
  }
  parsed = answer.title === "rules" ? { ...answer, title: "Untitled" } : answer;
  isBroken = false;
  const settings = state.settings.filter(([name]) => parsed.settables.some((/** @type {any} */ own) => own.name === name));
  if (settings.length < state.settings.length) update({ settings });
  else render();
  return [];
}

function fail() {
  isBroken = true;
  byId("description").textContent = "";
  byId("title").textContent = titleOf(state.rules);
  render();
}

function suggest() {
  const isNew = suggesting.put("examples", start(), (answer) => {
    examples = answer;
    render();
    return [];
  });
  if (isNew) examples = null;
}

function render() {
  TEXTS.forEach((name) => setValue(field(name), state[name]));
  SWITCHES.forEach((name) => (field(name).checked = state[name]));
  field("turn").value = String(state.turn);
  field("values").checked = !state.hidesValues;
  byId("kept").textContent = isKept() ? "Kept in this browser" : "";

  const pause = document.activeElement === byId("rules") ? TYPING_PAUSE : 0;
  if (parsing.put("parse", { rules: state.rules, misere: state.misere }, receive, { pause, doing: "Loading…", onStop: fail })) {
    parsed = null;
    showText();
  }
  byId("unread").hidden = parsed !== null || (!isBroken && byId("title").textContent !== "");
  byId("setup").inert = isBroken;
  if (parsed) showHeading();
  if (parsed && ["table", "proof"].includes(state.tab)) suggest();
  for (const tab of byId("tabs").querySelectorAll("button")) {
    const isOpen = tab.value === state.tab;
    tab.setAttribute("aria-selected", String(isOpen));
    tab.tabIndex = isOpen ? 0 : -1;
    byId(tab.value).hidden = !isOpen || !byId("unread").hidden;
    if (isOpen && parsed) PANELS[tab.value].show(parsed, examples);
    else PANELS[tab.value].leave(!isOpen || isBroken);
  }
}

function wireTabs() {
  const tabs = [...byId("tabs").querySelectorAll("button")];
  tabs.forEach((tab) => (tab.onclick = () => update({ tab: tab.value })));
  byId("tabs").onkeydown = (event) => {
    const step = { ArrowLeft: TABS.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = tabs[(TABS.indexOf(state.tab) + step) % TABS.length];
    next.click();
    next.focus();
  };
}

function share() {
  const svg = shownPicture();
  field("address").value = new URL(`#${encode(state)}`, location.href).href;
  byId("copied").textContent = "";
  byId("board-downloads").replaceChildren(svg ? downloads("Download the board:", ...pictureDownloads(fileName(parsed.title, ""), () => svg)) : "");
  dialog("sharing").showModal();
  field("address").select();
}

async function copyAddress() {
  try {
    await navigator.clipboard.writeText(field("address").value);
    byId("copied").textContent = "Copied.";
  } catch {
    field("address").select();
    byId("copied").textContent = "The browser does not let the page copy. The address is selected, so you can.";
  }
}

TEXTS.forEach((name) => (byId(name).oninput = () => update({ [name]: field(name).value })));
SWITCHES.forEach((name) => (byId(name).oninput = () => update({ [name]: field(name).checked })));
byId("turn").oninput = () => update({ turn: Number(field("turn").value), line: [], at: 0 });
byId("share").onclick = share;
byId("copy").onclick = copyAddress;
byId("help").onclick = () => dialog("manual").showModal();
byId("new").onclick = () => {
  openRules(`${byId("sample").textContent}\n`, {});
  byId("rules").focus();
};
byId("open").onclick = () => byId("file").click();
byId("save").onclick = () => download(fileName(byId("title").textContent ?? "", ".game"), state.rules);
onOpen(field("file"), MOST_RULES_BYTES, (rules) => {
  openRules(rules, { isOwn: true });
  showEditor(true);
});
[wireEditor, wireTabs, wirePlay, wireProof, wireGallery].forEach((wire) => wire());
wireLimits(render);
begin(render);
