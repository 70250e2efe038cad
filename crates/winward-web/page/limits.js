// The time and the memory that a question may use.

import { byId, dialog, field, onSubmit, sentences } from "./dom.js";
import { store, stored } from "./drafts.js";
import { FOR_MORE, WHERE, largestLimits } from "./engine.js";

const KEY = "winward.limits";
const USUAL = { time: 60, memory: 512 };

const saved = new URLSearchParams(stored(KEY) ?? "");
/** In seconds and megabytes. */
export const limits = {
  time: Number(saved.get("time")) || USUAL.time,
  memory: Math.round(Number(saved.get("memory"))) || USUAL.memory,
};

export const timeInWords = () => `${limits.time} second${limits.time === 1 ? "" : "s"}`;

export function showLimits() {
  [field("seconds").value, field("megabytes").value] = [String(limits.time), String(limits.memory)];
  dialog("limits").showModal();
}

function label() {
  byId("show-limits").textContent = `Limits: ${timeInWords()} and ${limits.memory} MB`;
}

/** @param {() => void} changed */
export async function wireLimits(changed) {
  byId("where-run").replaceChildren(...sentences(WHERE));
  byId("show-limits").onclick = showLimits;
  onSubmit(byId("limits-form"), () => {
    Object.assign(limits, { time: field("seconds").valueAsNumber, memory: field("megabytes").valueAsNumber });
    store(KEY, `v=1&time=${limits.time}&memory=${limits.memory}`);
    dialog("limits").close();
    label();
    changed();
  });
  label();

  const largest = await largestLimits();
  if (!largest) return;
  // Whoever starts a server with limits means those to be used.
  const isServer = largest.time !== null;
  const wanted = isServer && !saved.has("time") ? { time: Infinity, memory: Infinity } : limits;
  const allowed = { time: Math.min(wanted.time, largest.time ?? Infinity), memory: Math.min(wanted.memory, largest.memory) };
  const hasChanged = allowed.time !== limits.time || allowed.memory !== limits.memory;
  Object.assign(limits, allowed);
  [field("seconds").max, field("megabytes").max] = [String(largest.time ?? ""), String(largest.memory)];
  const most = `The most is ${isServer ? `${largest.time} seconds and ` : ""}${largest.memory} MB.`;
  byId("largest").replaceChildren(...sentences(`${most} ${FOR_MORE}`));
  label();
  if (hasChanged) changed();
}
