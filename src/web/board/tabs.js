// @ts-check
// Which work and which node a tab shows when it is opened.

import { beginPuzzle, restoreAttempt } from "./attempt.js";
import { beginGame, gameNode } from "./session.js";
import { act, blankHere, notify, set, state } from "./state.js";
import { entries, newKey, remember } from "./storage.js";
import { t } from "./texts.js";
import { keeping, keep, nodeAt, placeOf, resume, resumeLatest, show, tree } from "./work.js";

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
  const node = state.tab === "play" ? gameNode() : state.tab === "puzzles" ? restoreAttempt() : null;
  if (node != null && node !== state.node) await show(node);
}

/** The game as it now stands, unless its review is there. It is the one being played, if the board shows that. */
function unreviewedGame() {
  const { review } = state.work;
  const end = gameNode() === state.node ? state.node : tree().gameEnd;
  return review && nodeAt(review.place) === end ? null : placeOf(end);
}

/** @param {Tab} tab */
export async function enter(tab) {
  if (tab === "puzzles" && !state.work.puzzle) {
    if (!(await resumeLatest(({ summary }) => summary.kind === "puzzle"))) await beginPuzzle("vcf", 0);
  } else if (tab === "play" && state.work.puzzle && gameNode() == null) await returnToGame();
  // Whoever has only looked at a puzzle wants their own game back, and not its solution.
  if (
    state.tab === "puzzles" &&
    tab !== "puzzles" &&
    state.work.puzzle?.played.length === 0 &&
    !state.work.isUnsaved
  )
    await returnToGame();
  Object.assign(state.review, {
    isStopped: false,
    wanted: tab === "review" && state.tab !== tab ? unreviewedGame() : null,
  });
  set(state, { tab: isOffered(tab) ? tab : "play", here: blankHere() });
  Object.assign(state.analysis, { job: null });
  remember("settings", { tab: state.tab });
  await catchUp();
}

/** @param {Tab} tab */
export const openTab = (tab) => act(() => enter(tab));

/** If another tab has stored another version of the present work, this one becomes a work of its own. */
async function partIfForked() {
  const versions = (await entries()).filter((entry) => entry.id === state.work.id);
  if (versions.length < 2 || !versions.some((entry) => keeping.keys.includes(entry.key))) return;
  state.work.id = newKey();
  keep();
  notify(t("recent.forked"));
}

/** Shows what another browser tab has made of the present work. @param {import("./storage.js").Change} change */
export function followOtherTab({ id, key, replaced }) {
  act(async () => {
    if (state.work?.id !== id) return;
    if (!replaced.includes(keeping.keys.at(-1) ?? "")) return partIfForked();
    const steps = tree().stepsTo(state.node);
    // A still later change may have replaced that one already.
    if (!(await resume(key, steps)) && replaced.includes(keeping.keys.at(-1) ?? ""))
      await resumeLatest((entry) => entry.id === id);
    state.isFollowing = true;
    await catchUp();
  });
}
