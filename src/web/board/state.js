// @ts-check
// The page's one state. Events change it and call `redraw`, and the views draw it.

import { Refused } from "./engine.js";
import { t } from "./texts.js";

/** @import { Tree } from "./tree.js" */

const NOTICE_TIME = 8000;

/** What holds only until the position or the tab changes. */
export const blankHere = () => ({
  /** The DOSA stone in hand, or the forbidden point that is being explained. */
  chosen: /** @type {string | null} */ (null),
  /** The DOSA stone that is being set elsewhere. */
  lifted: /** @type {string | null} */ (null),
  /** The moves that are shown as faint stones. */
  preview: /** @type {string[]} */ ([]),
  /** The line of text under the board. */
  caption: "",
  /** First moves that the analysis leaves out. */
  excluded: /** @type {string[]} */ ([]),
  /** What has been asked about this position. */
  question: /** @type {"hint" | "vct" | "vcf" | "defences" | "balance1" | "balance2" | "attack" | null} */ (
    null
  ),
});

export const state = {
  /** @type {Tab} */
  tab: "play",
  /** It is set before anything is drawn. */
  work: /** @type {Work} */ (/** @type {unknown} */ (null)),
  /** The node of the work's tree that the board shows. */
  node: 0,
  /** The service's description of that node. */
  position: /** @type {Position} */ (/** @type {unknown} */ (null)),
  here: blankHere(),
  /** The id of the work that was shown before this one. */
  earlier: /** @type {string | null} */ (null),
  /** The last deletion: its node, and its tree's edits before and after it. */
  deleted: /** @type {{ node: number, tree: Tree, edits: Tree["edits"], after: string } | null} */ (null),
  /** Another position is on its way, so a search of this one would only delay it. */
  isMoving: false,
  /** Another browser tab made the last change, so that one runs the clocks and the engine. */
  isFollowing: false,
  /** The milliseconds that have passed in the game since the service's last report. */
  spent: 0,
  /** @type {{ text: string, detail?: string, isError: boolean } | null} */
  notice: null,
  showsNumbers: true,
  showsRace: true,
  analysis: {
    isLive: true,
    lineCount: 3,
    /** What a click does. */
    tool: "play",
    /** The win chance that a balanced move aims for, in percent. */
    chance: 50,
    /** The long search that runs in place of the live one. */
    job: /** @type {"table" | "prove" | null} */ (null),
    /** The proof that answers each move on the board. */
    walked: /** @type {"threats" | "whole" | "given" | null} */ (null),
    /** The fifth moves that are being marked in an opening's table, unless a click there plays a move. */
    offers: /** @type {{ fourth: string, points: string[] } | null} */ (null),
    /** @type {NonNullable<Asked<"games">["filter"]>} */
    filter: {},
    gamesShown: 10,
  },
  review: {
    /** The milliseconds for each move. */
    time: 250,
    isStopped: false,
    /** The variation that is to be reviewed in place of the game. */
    wanted: /** @type {Place | null} */ (null),
  },
};

let draw = () => {};
let isDrawDue = false;

/** @param {() => void} drawPage */
export function drawWith(drawPage) {
  draw = drawPage;
  redraw();
}

export function redraw() {
  if (isDrawDue) return;
  isDrawDue = true;
  queueMicrotask(() => {
    isDrawDue = false;
    draw();
  });
}

/**
 * Changes a part of the state.
 * @template {object} T
 * @param {T} part
 * @param {Partial<T>} changes
 */
export function set(part, changes) {
  Object.assign(part, changes);
  redraw();
}

/** @param {string} text */
export function notify(text) {
  const notice = { text, isError: false };
  set(state, { notice });
  setTimeout(() => state.notice === notice && set(state, { notice: null }), NOTICE_TIME);
}

/** An error in the user's language. The service's own words, which are English, may be its `detail`. @param {unknown} error */
export function explain(error) {
  const words = error instanceof Error ? error.message : String(error);
  if (!(error instanceof Refused)) return { text: t("error.page"), detail: words };
  const { kind, reason, line, move, point } = error.failure;
  if (document.documentElement.lang === "en" && kind !== "internal") return { text: words };
  const where = [line != null && t("error.line", { line }), move != null && t("error.move", { move }), point];
  const cause = t(reason ? `reason.${reason}` : `error.${kind}`);
  return { text: [...where.filter(Boolean), cause].join(": "), detail: words };
}

/** The user has said no, which needs no message. */
export class Declined extends Error {}

/** @param {unknown} error */
export function complain(error) {
  if (!(error instanceof Declined)) set(state, { notice: { ...explain(error), isError: true } });
}

let queue = Promise.resolve();
let waiting = 0;

/** Whether a change is waiting for the service. */
export const isChanging = () => waiting > 0;

/**
 * Runs `change` after the earlier ones, since each may wait for the service.
 * @param {() => unknown} change
 */
export function act(change) {
  waiting += 1;
  queue = queue.then(async () => {
    const { notice } = state;
    try {
      await change();
      if (state.notice === notice && notice?.isError) state.notice = null;
    } catch (error) {
      complain(error);
    }
    waiting -= 1;
    set(state, { isMoving: false });
  });
  return queue;
}
