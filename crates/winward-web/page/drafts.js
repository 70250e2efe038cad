// The user's own games, in the browser's storage. Each has a key to itself, so tabs never overwrite each other's.

import { decode, encode } from "./address.js";

/** @typedef {import("./address.js").State} State */
/** @typedef {{id: string, state: State, changed: number}} Draft */

const PREFIX = "winward.game.";
/** Version 1 kept one draft, under this key. */
const ONLY_DRAFT = "draft";

/** @type {(key: string) => string | null} Storage may be switched off. */
export function stored(key) {
  try {
    return localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @type {(key: string, text: string) => boolean} Returns whether there was room. */
export function store(key, text) {
  try {
    localStorage.setItem(key, text);
    return true;
  } catch {
    return false;
  }
}

export const newId = () => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;

/** @type {(id: string) => Draft | null} */
export function draft(id) {
  const text = stored(PREFIX + id) ?? "";
  const state = decode(text);
  return state && { id, state, changed: Number(new URLSearchParams(text).get("changed")) };
}

/** @type {(id: string, state: State) => boolean} */
export const keep = (id, state) => store(PREFIX + id, `${encode(state)}&changed=${Date.now()}`);

/** @param {string} id */
export const discard = (id) => localStorage.removeItem(PREFIX + id);

/** @returns {Draft[]} The latest first. */
export function allDrafts() {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ids.flatMap((key) => draft(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

/** @returns {Draft | null} The draft of version 1, which is moved into the list. */
export function migrate() {
  const [id, state] = [newId(), decode(stored(ONLY_DRAFT) ?? "")];
  if (!state) return null;
  if (keep(id, state)) localStorage.removeItem(ONLY_DRAFT);
  return { id, state, changed: Date.now() };
}
