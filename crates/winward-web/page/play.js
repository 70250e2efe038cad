// The Play tab: whose turn it is, making moves, and the computer's.

import { Board } from "./board.js";
import { button, byId, field, html, onSubmit } from "./dom.js";
import { errorBox } from "./editor.js";
import { moveButton, showPad } from "./pad.js";
import { Question } from "./question.js";
import { capitalised, chip, noteOutcome, showChart, showLine, showPlayers } from "./record.js";
import { position, start, state, update } from "./session.js";
import { verdictOf, worthsOf } from "./verdict.js";

/** @typedef {import("./board.js").Move} Move */

/** In milliseconds: long enough to see one's own move before the reply. */
const BEFORE_A_REPLY = 350;

const [drawing, judging, thinking, reading] = ["trouble", "verdict", "note", "typed-out"].map((id) => new Question(byId(id)));

/** @type {any} The answer of `board` for the present state, or null while there is none. */
let shown = null;
/** @type {Board | null} */
let board = null;
let players = ["", ""];
/** @type {Map<string, import("./board.js").Worth>} */
let worths = new Map();
/** @type {Move[]} The moves that clicks on the board have left. */
let narrowed = [];
/** What the board was last made for. */
let made = "";
/** The position at which the computer was stopped, and the one that its last move led to. */
let stoppedAt = "";
let lastReply = { to: "", isGuess: false };
/** @type {[number, number] | null} Where the keyboard was on the board. It returns there after the computer's move. */
let keyboardAt = null;
/** @type {{line: string, from: number, to: number} | null} How far an edit of the rules has set the game back. */
let setBack = null;

const here = () => JSON.stringify(position());
const isComputers = () => !shown.ending && !shown.fault && shown.mover === Number(state.computer);
/** While earlier moves are looked at, or later ones do not fit the rules, the computer waits. */
const isAtTheEnd = () => shown.at === state.line.length;
const isThinking = () => isComputers() && isAtTheEnd() && stoppedAt !== here();

/** The picture of the position on the board, if it is there. */
export const shownPicture = () => /** @type {string | undefined} */ (shown?.svg);

/** @param {string} move The moves that were undone stay if this is the first of them. */
function play(move) {
  if (!shown) return;
  const { at } = shown;
  update({ line: state.line[at] === move ? state.line : [...state.line.slice(0, at), move], at: at + 1 });
}

/** @param {1 | -1} direction The next place in the line at which a person is to move, or else its end. */
function nextStop(direction) {
  let at = (shown?.at ?? 0) + direction;
  while (shown?.line[at]?.mover === Number(state.computer)) at += direction;
  return shown && at >= 0 && at <= shown.line.length ? at : null;
}

function showStatus() {
  const { ending, mover, points } = shown;
  const computer = Number(state.computer);
  const winner = ending === "win" ? mover : 3 - mover;
  let [text, kind] = [computer ? (isComputers() ? "The computer's move" : "Your move") : `${capitalised(players[mover - 1])} to move`, ""];
  if (shown.fault) text = "The rules fail here";
  else if (ending === "draw") [text, kind] = ["It is a draw", "draw"];
  else if (ending && winner === computer) [text, kind] = ["The computer wins", "lose"];
  else if (ending) [text, kind] = [computer ? "You win" : `${capitalised(players[winner - 1])} wins`, "win"];
  const score = ending && points ? `, ${(winner === 1 ? points : [...points].reverse()).join(" to ")}` : "";
  byId("status").className = kind;
  byId("status").replaceChildren(ending || shown.fault ? "" : chip(mover), text + score);
}

function showButtons() {
  const moves = /** @type {Move[]} */ (board?.moves ?? []);
  const context = { worths, play, preview: (/** @type {number[]} */ spots) => board?.preview(spots) };
  const focused = ["pad", "moves"].map(byId).find((place) => place.contains(document.activeElement));
  const title = document.activeElement?.getAttribute("title");
  showPad(byId("pad"), narrowed.length ? narrowed : moves.filter(({ handles }) => !handles.length), context);
  if (shown.ending) byId("pad").append(html("div", { class: "row" }, button("Play again", restart, { class: "primary" })));
  if (isComputers() && !isAtTheEnd()) {
    const goOn = () => update({ line: state.line.slice(0, shown.at) });
    byId("pad").append(html("div", { class: "row" }, button("Let the computer move from here", goOn)));
  }
  if (shown.more) byId("pad").append(html("p", { class: "hint" }, `Only the first ${shown.moves.length} moves can be clicked. Type any other under “All moves”, as the rules spell it.`));
  byId("moves").replaceChildren(...moves.map((move) => moveButton(move, context)));
  [...(focused?.querySelectorAll("button") ?? [])].find((other) => other.getAttribute("title") === title)?.focus();
}

function showBoard() {
  const key = JSON.stringify([drawing.key, isThinking(), state.computer]);
  if (key === made) return;
  [made, narrowed] = [key, []];
  const onNarrowed = (/** @type {Move[]} */ left) => {
    narrowed = left;
    showButtons();
  };
  board = new Board(shown, isThinking() ? [] : shown.moves, { play, narrowed: onNarrowed });
  byId("board").replaceChildren(board.svg);
  board.judge(worths);
  byId("board").classList.remove("stale");
  showButtons();
  if (keyboardAt && !isThinking() && document.activeElement === document.body) {
    board.focusNear(keyboardAt);
    if (!board.targets.size) byId("pad").querySelector("button")?.focus();
  }
}

/** @param {typeof worths} found */
function showWorths(found) {
  worths = found;
  board?.judge(worths);
  showButtons();
  showChart(players);
}

function judge() {
  if (state.hidesValues || isThinking() || shown.ending || shown.fault) {
    judging.drop();
    if (worths.size) showWorths(new Map());
    return;
  }
  const isNew = judging.put("solve", position(), (answer) => {
    noteOutcome(answer.outcome, shown.mover);
    showWorths(worthsOf(answer));
    return verdictOf(answer, shown.moves);
  }, { doing: "Solving…" });
  if (isNew && worths.size) showWorths(new Map());
}

/** One for each visit to the page, so that a position has one question but not every visit the same game. */
let seed = Math.floor(Math.random() * 2 ** 31);

function think() {
  if (!isComputers() || !isAtTheEnd()) {
    thinking.drop();
    stoppedAt = "";
    const doubt = lastReply.isGuess ? " That is a guess: the game is too large for it to be sure." : "";
    if (lastReply.to === here() && shown.at) byId("note").append(`The computer played ${shown.line[shown.at - 1].name}.${doubt}`);
    return;
  }
  const onStop = () => {
    stoppedAt = here();
    byId("note").append(html("p", {}, "You can move for the computer."));
    refresh();
  };
  /** @param {{move: string, sure: boolean, outcome: string | null}} choice */
  const reply = ({ move, sure, outcome }) => {
    noteOutcome(outcome, shown.mover);
    lastReply = { to: JSON.stringify({ ...position(), moves: [...position().moves, move] }), isGuess: state.level === "perfect" && !sure };
    update({ line: [...position().moves, move], at: state.at + 1 });
    return [];
  };
  const request = { ...position(), level: state.level, seed: seed + state.at };
  thinking.put("choose", request, reply, { doing: "The computer is thinking…", pause: BEFORE_A_REPLY, onStop });
}

/** Brings everything that follows from the position up to date. */
function refresh() {
  if (shown.ending) noteOutcome(shown.ending, shown.mover);
  showStatus();
  showBoard();
  showPlayers(players, shown.ending ? null : shown.mover, shown.points);
  showLine(shown.line, shown.at);
  showChart(players);
  field("undo").disabled = nextStop(-1) === null;
  field("redo").disabled = nextStop(1) === null;
  judge();
  think();
}

/** @param {any} answer */
function receive(answer) {
  shown = answer;
  const line = state.line.join(" ");
  const wanted = setBack?.line === line && setBack.to === state.at ? setBack.from : state.at;
  const reached = Math.min(wanted, answer.line.length);
  setBack = reached < wanted ? { line, from: wanted, to: reached } : null;
  if (reached !== state.at) {
    update({ at: reached });
    return [];
  }
  refresh();
  if (answer.fault) return answer.fault.diagnostics.slice(0, 1).map(errorBox);
  if (!answer.broken || answer.at < answer.line.length) return [];
  const text = `Move ${answer.at + 1}, ${state.line[answer.at]}, does not fit the rules as they are now. The game is kept, and comes back if they allow it again.`;
  return [html("div", { class: "box" }, html("p", {}, text))];
}

/** Removes all that belongs to a position. The board may stay for a moment, dimmed, so that it does not flicker. */
function forget() {
  keyboardAt = board?.focusedPoint() ?? (byId("pad").contains(document.activeElement) ? [0, 0] : keyboardAt);
  [shown, board, made, worths] = [null, null, "", new Map()];
  [judging, thinking, reading].forEach((question) => question.drop());
  ["pad", "moves"].forEach((id) => byId(id).replaceChildren());
  byId("board").classList.add("stale");
  byId("board").querySelectorAll(".target, .sign, .preview").forEach((mark) => mark.remove());
  byId("status").className = "";
  byId("status").textContent = "\u00a0";
  byId("chart").setAttribute("hidden", "");
}

function clear() {
  ["board", "status", "players", "line"].forEach((id) => byId(id).replaceChildren());
  field("undo").disabled = field("redo").disabled = true;
}

/** @param {boolean} isForGood Otherwise the rules are only being read again. */
export function leavePlay(isForGood) {
  drawing.drop();
  forget();
  if (isForGood) clear();
}

/** @param {{players: string[]}} parsed */
export function showPlay(parsed) {
  players = parsed.players;
  byId("analysis").hidden = state.hidesValues;
  const request = { ...start(), moves: state.line, at: state.at };
  if (drawing.put("board", request, receive, { onStop: clear })) forget();
  else if (shown) refresh();
}

function restart() {
  seed += 1000;
  lastReply.to = "";
  update({ line: [], at: 0 });
}

export function wirePlay() {
  /** @param {1 | -1} direction */
  const jump = (direction) => update({ at: nextStop(direction) ?? state.at });
  byId("undo").onclick = () => jump(-1);
  byId("redo").onclick = () => jump(1);
  byId("restart").onclick = restart;
  byId("values").onchange = () => update({ hidesValues: !field("values").checked });
  addEventListener("pointerdown", () => (keyboardAt = null));
  onSubmit(byId("typed-form"), () => {
    if (!board?.moves.length) return;
    reading.put("understand", { ...position(), typed: field("typed").value }, ({ move }) => {
      field("typed").value = "";
      play(move);
      return [];
    });
  });
  addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const isTaken = event.defaultPrevented || event.altKey || event.metaKey || document.querySelector("dialog[open]");
    const isTyping = /** @type {Element} */ (event.target).closest("input, textarea, select, pre");
    if (step && !isTaken && !isTyping && state.tab === "play") update({ at: Math.min(Math.max(state.at + step, 0), state.line.length) });
  });
}
