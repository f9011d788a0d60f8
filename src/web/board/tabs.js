// @ts-check
// Which work and which node a tab shows when it is opened.

import { beginPuzzle, puzzleNode } from "./attempt.js";
import { beginGame, gameNode } from "./session.js";
import { act, blankHere, set, state } from "./state.js";
import { remember } from "./storage.js";
import { keeping, nodeAt, resume, resumeLatest, show, tree } from "./work.js";

export const TABS = /** @type {const} */ (["play", "analyse", "review", "puzzles"]);

/** A task hides the engine's advice. @param {Tab} tab */
export const isOffered = (tab) => state.work.task == null || tab === "play" || tab === "puzzles";

/** Leaves a puzzle or the lesson for the game that came before it. */
export async function returnToGame() {
  if (!(await resumeLatest(({ summary }) => summary.kind === "game" || summary.kind === "task")))
    await beginGame({});
}

/** Goes to where the tab's game or puzzle stands. */
async function catchUp() {
  const node = state.tab === "play" ? gameNode() : state.tab === "puzzles" ? puzzleNode() : null;
  if (node != null && node !== state.node) await show(node);
}

/** @param {Tab} tab */
export async function enter(tab) {
  if (tab === "puzzles" && !state.work.puzzle) {
    if (!(await resumeLatest(({ summary }) => summary.kind === "puzzle"))) await beginPuzzle("vcf", 0);
  } else if (tab === "play" && state.work.puzzle && gameNode() == null) await returnToGame();
  const { review } = state.work;
  // Whoever comes to Review wants that of the game as it now stands.
  if (tab === "review" && state.tab !== tab && review && nodeAt(review.place) !== tree().gameEnd)
    delete state.work.review;
  set(state, { tab: isOffered(tab) ? tab : "play", here: blankHere() });
  Object.assign(state.analysis, { job: null });
  Object.assign(state.review, { isStopped: false, wanted: null });
  remember("settings", { tab: state.tab });
  await catchUp();
}

/** @param {Tab} tab */
export const openTab = (tab) => act(() => enter(tab));

/** Shows what another browser tab has made of the present work. @param {string[]} replaced @param {string} key */
export function followOtherTab(replaced, key) {
  act(async () => {
    if (!state.work || !replaced.includes(keeping.keys.at(-1) ?? "")) return;
    const { id } = state.work;
    const steps = tree().stepsTo(state.node);
    // A still later change may have replaced that one already.
    if (!(await resume(key, steps)) && replaced.includes(keeping.keys.at(-1) ?? ""))
      await resumeLatest((entry) => entry.id === id);
    state.isFollowing = true;
    await catchUp();
  });
}
