// A worker that answers one question at a time. The script that wasm-bindgen writes is put before this.

/* global wasm_bindgen */

/** In milliseconds. */
const BETWEEN_REPORTS = 100;
/** A module's memory never shrinks, so a worker that has more than this is not used again. */
const MOST_IDLE_BYTES = 200e6;

let reported = 0;
let panic = "";

Object.assign(self, {
  /** @type {(stage: string, done: number, total?: number) => void} */
  reportProgress(stage, done, total) {
    if (performance.now() - reported < BETWEEN_REPORTS) return;
    reported = performance.now();
    postMessage({ progress: { stage, done, total } });
  },
  /** @param {string} message */
  reportPanic(message) {
    panic = message;
  },
});

/** @param {unknown} fault What stopped the module. */
function refusal(fault) {
  // A failed allocation is the one thing that stops it without a panic.
  const isOutOfMemory = (fault instanceof WebAssembly.RuntimeError && !panic) || panic.includes("capacity overflow");
  if (isOutOfMemory) return { error: "The browser has no more memory to give.", limit: "browser", diagnostics: [] };
  if (!panic) return { error: `The browser stopped the work: ${fault}`, limit: "browser", diagnostics: [] };
  return { error: `Winward has a fault; please report the rules that cause it.\n${panic}`, diagnostics: [] };
}

onmessage = async ({ data: { module, name, request } }) => {
  try {
    const { memory } = await wasm_bindgen({ module_or_path: module });
    const answer = JSON.parse(wasm_bindgen.answer(name, request));
    postMessage({ answer, isSpent: memory.buffer.byteLength > MOST_IDLE_BYTES });
  } catch (fault) {
    postMessage({ answer: refusal(fault), isSpent: true });
  }
};
