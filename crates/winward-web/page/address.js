// The state of the page, and its form as an address. Stored games have the same form.
//
// Version 1 had no `v`, and only `rules`, `set`, `misere`, `turn` and `move`.

/** @typedef {[name: string, value: string]} Setting */

const VERSION = "2";
export const TABS = ["play", "table", "tree", "worth", "explain", "proof"];

/** What is written only where it differs from this. It is also what an address of version 1 means. */
const PLAIN = {
  /** The player whom the computer plays, or 0. */
  computer: "0",
  level: "perfect",
  hidesValues: false,
  tab: "play",
  measure: "",
  smith: false,
  approach: "",
  claim: "",
  free: "",
  where: "",
  anyLength: false,
  proveGrundy: false,
  /** Whether the proof that the form describes has been asked for. */
  proving: false,
};
/** @type {Record<string, string[]>} */
const CHOICES = {
  computer: ["0", "1", "2"],
  level: ["perfect", "medium", "easy"],
  tab: TABS,
  measure: ["", "grundy", "value"],
  approach: ["", "theorem", "family", "backwards", "grundy", "value"],
};

/**
 * `line` has all the moves, of which the first `at` are made. `ranges` are null until the user has typed one.
 * @typedef {typeof PLAIN & {rules: string, settings: Setting[], misere: boolean, turn: number, line: string[], at: number, ranges: Setting[] | null}} State
 */

/** @type {(rules: string) => State} */
export const fresh = (rules) => ({ ...PLAIN, rules, settings: [], misere: false, turn: 1, line: [], at: 0, ranges: null });

/** @type {(text: string) => Setting} */
function setting(text) {
  const [name, ...value] = text.split("=");
  return [name, value.join("=")];
}

/** @type {(text: string) => State | null} */
export function decode(text) {
  const fields = new URLSearchParams(text);
  const rules = fields.get("rules");
  if (rules === null) return null;
  const plain = Object.entries(PLAIN).map(([name, usual]) => {
    const value = fields.get(name);
    if (typeof usual === "boolean") return [name, value !== null];
    return [name, value !== null && CHOICES[name]?.includes(value) !== false ? value : usual];
  });
  return {
    ...Object.fromEntries(plain),
    rules: rules.replace(/\r\n?/g, "\n"),
    settings: fields.getAll("set").map(setting),
    misere: fields.has("misere"),
    turn: fields.get("turn") === "2" ? 2 : 1,
    line: [...fields.getAll("move"), ...fields.getAll("next")],
    at: fields.getAll("move").length,
    ranges: fields.has("range") ? fields.getAll("range").map(setting) : null,
  };
}

/** @param {State} state */
export function encode(state) {
  const fields = new URLSearchParams({ v: VERSION, rules: state.rules, turn: String(state.turn) });
  if (state.misere) fields.set("misere", "");
  state.settings.forEach((pair) => fields.append("set", pair.join("=")));
  state.line.forEach((move, index) => fields.append(index < state.at ? "move" : "next", move));
  state.ranges?.forEach((pair) => fields.append("range", pair.join("=")));
  for (const [name, usual] of Object.entries(PLAIN)) {
    const value = state[/** @type {keyof PLAIN} */ (name)];
    if (value !== usual) fields.set(name, value === true ? "" : String(value));
  }
  return fields.toString();
}
