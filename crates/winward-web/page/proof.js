// The Prove tab: theorems, claims and certificates.

import { figureToKeep, paragraphs } from "./blocks.js";
import { button, byId, field, html, onSubmit, sentences } from "./dom.js";
import { downloads, fileName, onOpen, textDownload } from "./files.js";
import { Question, limitNote } from "./question.js";
import { openRules, start, state, update } from "./session.js";

const MOST_CERTIFICATE_BYTES = 24e6;
/** @type {Record<string, string>} */
const LOOKS = { proved: "win", refuted: "lose", unknown: "unknown" };

const question = new Question(byId("proof-out"));
/** Whether the place holds the check of a file, which is about the file and not about the form. */
let isChecking = false;

export function leaveProof() {
  isChecking = false;
  question.drop();
}

/** The family of games that the form describes, as a request holds it. */
export const family = () => ({ free: state.free.split(/[\s,]+/).filter(Boolean), where: state.where.trim() || null, any_length: state.anyLength });

/** @type {(text: string, look: string) => HTMLElement[]} The first word of the text says how the proof came out. */
function headed(text, look) {
  const [, word, rest] = text.match(/^(\w+)\. (.*)$/s) ?? [];
  const [first, ...others] = paragraphs(rest ?? text);
  first.classList.add("lead");
  if (word) first.prepend(html("span", { class: `status ${look}` }, word), " ");
  return [first, ...others];
}

/** @param {import("./address.js").Setting[]} values */
function loadCounterexample(values) {
  const turn = Number(new Map(values).get("mover") ?? state.turn);
  const settings = [...new Map([...state.settings, ...values])].filter(([name]) => name !== "mover");
  update({ settings, turn, line: [], at: 0, tab: "play" });
}

/** @param {any} examples */
function showExamples(examples) {
  const claim = examples?.claim;
  const example = claim ? [" A claim for this game looks like ", button(claim, () => update({ claim }), { class: "link" }), "."] : [];
  byId("claim-hint").replaceChildren("Leave it empty, and Winward looks for the theorem itself.", ...example);
  field("free").placeholder = examples?.free ? `such as ${examples.free}` : "";
  field("where").placeholder = examples?.where ? `such as ${examples.where}` : "";
}

/** @type {(parsed: {title: string}, examples: any) => void} */
export function showProof({ title }, examples) {
  showExamples(examples);
  if (!state.proving) return isChecking ? undefined : question.drop();
  isChecking = false;
  const request = { ...start(), ...family(), claim: state.claim.trim() || null, grundy: state.proveGrundy };
  question.put("prove", request, (proof) => [
    ...headed(proof.text, LOOKS[proof.status]),
    ...limitNote(proof.limit),
    ...figureToKeep(fileName(title, "-automaton"), proof.svg),
    ...(proof.certificate ? [downloads("Anyone can check this proof:", textDownload("Download the certificate", fileName(title, ".cert"), proof.certificate))] : []),
    ...(proof.settings ? [html("p", {}, button("Put it on the board", () => loadCounterexample(proof.settings)))] : []),
  ], { doing: "Proving…" });
}

/** @type {(certificate: string, name: string) => void} */
function check(certificate, name) {
  update({ proving: false });
  isChecking = true;
  question.put("verify", { certificate }, ({ statement, rules, settings }) => [
    ...headed(`Valid. ${statement}`, "win"),
    html("p", {}, `${name} is about these rules`, ...sentences(settings.length ? `, with \`${settings.join(" ")}\`:` : ":")),
    html("pre", {}, rules),
    html("p", {}, button("Open these rules", () => openRules(rules, { isOwn: true }))),
  ], { doing: `Checking ${name}…` });
}

export function wireProof() {
  onSubmit(byId("proof-form"), () => {
    question.drop();
    update({ proving: true });
  });
  byId("check").onclick = () => byId("certificate").click();
  onOpen(field("certificate"), MOST_CERTIFICATE_BYTES, check);
}
