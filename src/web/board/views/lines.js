// @ts-check
// Lines of play as rows and as marks.

import { errorText, h, progressBar } from "../dom.js";
import { playLine } from "../edit.js";
import { showLine } from "../stage.js";
import { explain, state } from "../state.js";
import { pointsIn, scoreText } from "../words.js";

/**
 * A row that shows its line on the board. A mouse plays its first `played` moves with one click, and a finger with the second.
 * @param {string[]} line
 * @param {string} key
 * @param {Child} content
 */
export function previewRow(line, key, content, played = 1) {
  const isShown = state.here.preview[0] === line[0];
  /** @param {string[]} shown */
  const hover = (shown) => (/** @type {PointerEvent} */ event) =>
    event.pointerType === "mouse" && showLine(shown);
  const attributes = {
    type: "button",
    "data-key": key,
    "aria-pressed": String(isShown),
    onpointerenter: hover(line),
    onpointerleave: hover([]),
    onclick: (/** @type {PointerEvent} */ event) =>
      isShown || event.pointerType === "mouse" ? playLine(line.slice(0, played)) : showLine(line),
  };
  return h("button", attributes, content);
}

/** @param {ScoredLine} found @param {string} key */
export function lineRow(found, key, played = 1) {
  return previewRow(
    found.line,
    key,
    [h("b", {}, scoreText(state.position, found)), h("span", {}, found.line.join(" "))],
    played,
  );
}

/** @param {Child} rows */
export const list = (rows) => h("div", { class: "list" }, rows);

/** The best is the last, so that it lies on top. @param {ScoredLine[]} lines @returns {Mark[]} */
export function lineMarks(lines) {
  const { position } = state;
  /** @param {ScoredLine} found @param {number} rank */
  const mark = (found, rank) => {
    const kind = found.win_in != null ? "won" : found.loss_in != null ? "lost" : rank ? "line" : "best";
    const [from, to] = pointsIn(found.move);
    if (to) return { at: to, kind, text: `${position.stones.find((stone) => stone.at === from)?.number}→` };
    return { at: from, kind, text: scoreText(position, found).replace(/\s/g, "") };
  };
  return lines
    .filter((found) => found.move !== "pass")
    .map(mark)
    .reverse();
}

/** Rings on the points that `steps` name. @param {string[]} steps @returns {Mark[]} */
export const rings = (steps) => steps.flatMap(pointsIn).map((at) => ({ at, kind: "hint" }));

/** What stands in place of an answer that has not come. @param {{ error?: unknown, progress?: any }} query */
export const waiting = ({ error, progress }) =>
  error ? errorText(explain(error)) : progressBar(progress ?? undefined);
