// Questions go to workers in this browser. It takes the place of the `engine.js` that asks a server.

/** @typedef {{stage: string, done: number, total?: number | null}} Progress */

/** What the page says of where the work is done, and of how to go beyond the largest limits. */
export const WHERE = "All work is done in this browser, and nothing leaves it.";
export const FOR_MORE = "For more, install Winward: it is many times faster, and uses all the cores and memory.";

const MOST_IDLE = 3;

/** @type {Worker[]} */
const idle = [];
/** @type {Promise<{module: WebAssembly.Module, script: string}> | null} */
let program = null;

/** @param {string} name */
async function fetched(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response.arrayBuffer();
}

/** Both are held in memory, so that a new worker needs no network. Hosts differ in the types that they send. */
async function load() {
  const [module, script] = await Promise.all([fetched("winward.wasm").then(WebAssembly.compile), fetched("worker.js")]);
  navigator.serviceWorker?.register("offline.js").catch(() => {
    // Without it the page still works offline, until it is reloaded.
  });
  return { module, script: URL.createObjectURL(new Blob([script], { type: "text/javascript" })) };
}

/**
 * Resolves to the answer or a refusal. A worker at work hears no message, so it is cancelled by ending it.
 * @type {(name: string, request: object, signal: AbortSignal, report: (progress: Progress) => void) => Promise<any>}
 */
export async function run(name, request, signal, report) {
  let loaded;
  try {
    loaded = await (program ??= load());
  } catch (fault) {
    program = null;
    return { error: `Winward could not be loaded (${fault}).`, diagnostics: [], isPassing: true };
  }
  if (signal.aborted) return null;
  const worker = idle.pop() ?? new Worker(loaded.script);
  return new Promise((resolve) => {
    /** @type {(answer: any, isSpent: boolean) => void} */
    const finish = (answer, isSpent) => {
      signal.removeEventListener("abort", cancel);
      if (isSpent || idle.length >= MOST_IDLE) worker.terminate();
      else idle.push(worker);
      resolve(answer);
    };
    const cancel = () => finish(null, true);
    signal.addEventListener("abort", cancel);
    worker.onmessage = ({ data }) => (data.progress ? report(data.progress) : finish(data.answer, data.isSpent));
    worker.onerror = () => finish({ error: "The browser stopped the work.", diagnostics: [], isPassing: true }, true);
    worker.postMessage({ module: loaded.module, name, request: JSON.stringify(request) });
  });
}

/** @returns {Promise<{time: number | null, memory: number} | null>} The most that a question may be given. */
export async function largestLimits() {
  const limits = await run("limits", {}, new AbortController().signal, () => {});
  return limits.error ? null : limits;
}
