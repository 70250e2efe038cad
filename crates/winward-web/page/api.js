// Questions to the server, with progress and cancelling.

import { byId } from "./dom.js";

/** @type {Map<string, {controller: AbortController, job: string, since: number}>} */
const running = new Map();

/**
 * Asks one question. A later one in the same lane cancels it, and the answer is then null.
 * A refusal comes back as an answer with `error`.
 * @type {(name: string, request: object, lane?: string) => Promise<any>}
 */
export async function ask(name, request, lane = name) {
  running.get(lane)?.controller.abort();
  const own = { controller: new AbortController(), job: String(Math.random()), since: Date.now() };
  running.set(lane, own);
  try {
    const body = JSON.stringify({ ...request, job: own.job });
    const headers = { "content-type": "application/json" };
    const response = await fetch(`api/${name}`, { method: "POST", headers, body, signal: own.controller.signal });
    return await response.json();
  } catch {
    return own.controller.signal.aborted ? null : { error: "The server does not answer.", diagnostics: [] };
  } finally {
    if (running.get(lane) === own) running.delete(lane);
  }
}

export function cancelAll() {
  running.forEach(({ controller }) => controller.abort());
}

export async function showProgress() {
  const slow = [...running.values()].find(({ since }) => Date.now() - since > 400);
  const report = slow && (await fetch(`api/jobs/${slow.job}`).then((response) => response.json(), () => null));
  byId("cancel").hidden = !slow;
  byId("progress").textContent = report ? `${report.done.toLocaleString()} ${report.stage}` : slow ? "Working…" : "";
}
