// Questions go to the server. The static site has an `engine.js` of its own, which asks workers instead.

/** @typedef {{stage: string, done: number, total?: number | null}} Progress */

/** What the page says of where the work is done, and of how to go beyond the largest limits. */
export const WHERE = "The work is done by `winward serve`.";
export const FOR_MORE = "For more, start the server as `winward serve --time 600 --memory 4G`.";

/** In milliseconds. */
const BETWEEN_REPORTS = 400;
const BUSY = 503;

/** @param {string} path */
const get = (path) => fetch(path).then((response) => response.json()).catch(() => null);

/**
 * Resolves to the answer or a refusal; or to null once it is cancelled, which closing the connection does.
 * @type {(name: string, request: object, signal: AbortSignal, report: (progress: Progress) => void) => Promise<any>}
 */
export async function run(name, request, signal, report) {
  const job = String(Math.random());
  const timer = setInterval(() => get(`api/jobs/${job}`).then((progress) => progress && report(progress)), BETWEEN_REPORTS);
  try {
    const body = JSON.stringify({ ...request, job });
    const response = await fetch(`api/${name}`, { method: "POST", headers: { "content-type": "application/json" }, body, signal });
    return { ...(await response.json()), isPassing: response.status === BUSY };
  } catch {
    return signal.aborted ? null : { error: "The server does not answer. Is `winward serve` still running?", diagnostics: [], isPassing: true };
  } finally {
    clearInterval(timer);
  }
}

/** @returns {Promise<{time: number | null, memory: number} | null>} The most that a question may be given. */
export const largestLimits = () => get("api/limits");
