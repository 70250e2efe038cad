// The game on the page. It lives in the address, so that it can be shared, and in storage, as a draft.

/** @typedef {{rules: string, settings: [string, string][], misere: boolean, turn: number, moves: string[]}} Game */

const FIRST_RULES = `# Take coins from one pile. Whoever cannot move loses.
game "Nim"
state piles = [3, 4, 5]

move take(i in indices(piles), t in 1..piles[i]): piles[i] -= t

show heaps(piles)
`;

/** @type {(rules: string) => Game} */
export const fresh = (rules) => ({ rules, settings: [], misere: false, turn: 1, moves: [] });

/** @type {Game} */
export const game = fresh(FIRST_RULES);

export function restore() {
  let saved = new URLSearchParams(location.hash.slice(1));
  try {
    if (!saved.has("rules")) saved = new URLSearchParams(localStorage.getItem("draft") ?? "");
  } catch {
    // Storage may be switched off. The address still holds the game.
  }
  game.rules = saved.get("rules") ?? game.rules;
  game.settings = saved.getAll("set").map(setting);
  game.misere = saved.has("misere");
  game.turn = saved.get("turn") === "2" ? 2 : 1;
  game.moves = saved.getAll("move");
}

/** @type {(text: string) => [string, string]} */
export function setting(text) {
  const [name, ...value] = text.split("=");
  return [name, value.join("=")];
}

export function store() {
  const saved = new URLSearchParams({ rules: game.rules, turn: String(game.turn), ...(game.misere && { misere: "" }) });
  game.settings.forEach((pair) => saved.append("set", pair.join("=")));
  game.moves.forEach((move) => saved.append("move", move));
  try {
    history.replaceState(null, "", `#${saved}`);
    localStorage.setItem("draft", saved.toString());
  } catch {
    // Browsers limit both; the next change tries again.
  }
}
