// @ts-check
// Which work the page shows, where it stands in it, and keeping both.

import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { Refused, request } from "./engine.js";
import { Declined, act, blankHere, redraw, set, state } from "./state.js";
import { entries, load, newKey, recall, remember, store, tidy } from "./storage.js";
import { t } from "./texts.js";
import { ROOT, Tree } from "./tree.js";

/** @import { Entry } from "./storage.js" */

export const keeping = {
  /** The stored forms of the present work, the latest last. There are several until a write succeeds. */
  keys: /** @type {string[]} */ ([]),
  hasFailed: false,
};

export const tree = () => state.work.trees[state.work.number];

/** @param {number} [node] @returns {Place} */
export const placeOf = (node = state.node) => ({ ...tree().header.board, position: tree().stepsTo(node) });

/** @param {Place} place @param {string[]} steps @returns {Place} */
export const after = (place, steps) => ({ ...place, position: [...place.position, ...steps] });

/** The node of `place`, unless the tree no longer has it. @param {Place} place */
export function nodeAt(place) {
  const node = tree().follow(place.position).at(-1) ?? ROOT;
  return JSON.stringify(placeOf(node)) === JSON.stringify(place) ? node : null;
}

/** @param {Tree} first @param {Partial<Work>} [more] @returns {Work} */
export const newWork = (first, more = {}) => ({
  id: newKey(),
  name: "",
  isUnsaved: false,
  number: 1,
  trees: { [more.number ?? 1]: first },
  ...more,
});

/** @param {Work} work */
export const hasUnsaved = (work) => work.isUnsaved || Boolean(work.proofs?.whole?.isUnsaved);

/** @param {Work} work */
const isUntouched = (work) =>
  !(work.isUnsaved || work.name || work.review || work.tables || work.proofs || work.puzzle?.played.length);

/** @param {Work} work */
function kindOf(work) {
  if (work.puzzle) return "puzzle";
  if (work.lesson != null) return "lesson";
  return work.task == null ? "game" : "task";
}

/** @param {Work} work @param {number} node @param {string} key @param {string[]} replaced */
export function storeWork(work, node, key, replaced) {
  const shown = work.trees[work.number];
  const { board, players } = shown.header;
  const name = work.name || (players?.some(Boolean) ? players.join(" – ") : "");
  const summary = {
    kind: kindOf(work),
    name,
    board,
    moves: shown.path(shown.gameEnd).length - 1,
    isUnsaved: hasUnsaved(work),
  };
  return store({ key, id: work.id, summary, steps: shown.stepsTo(node) }, work, replaced);
}

export function rememberPlace() {
  remember("place", {
    id: state.work.id,
    key: keeping.keys.at(-1),
    steps: tree().stepsTo(state.node),
    spent: state.spent,
    earlier: state.earlier,
  });
}

/** Stores the work, which has changed. */
export function keep() {
  const { work } = state;
  const [key, replaced] = [newKey(), keeping.keys];
  keeping.keys = [...replaced, key];
  storeWork(work, state.node, key, replaced).then(
    () => set(keeping, { hasFailed: false, keys: keeping.keys.filter((other) => !replaced.includes(other)) }),
    () => set(keeping, { hasFailed: true }),
  );
  state.isFollowing = false;
  rememberPlace();
  redraw();
}

/** Stores a change that its user would want in a file. */
export function keepUnsaved() {
  state.work.isUnsaved = true;
  keep();
}

/** @param {Place} place @returns {Promise<Position>} */
export function describe(place) {
  set(state, { isMoving: true });
  return request("position", place);
}

/** @param {number} node @param {Position} position */
export function stand(node, position) {
  set(state, { node, position, here: blankHere() });
  rememberPlace();
}

/** Nothing changes if the service refuses the position. @param {number} node */
export async function show(node) {
  stand(node, await describe(placeOf(node)));
}

/** Runs `change` in its turn, unless another tree is shown by then. @param {() => unknown} change */
export function actInTree(change) {
  const asked = tree();
  return act(() => tree() === asked && change());
}

/** `node` of a work's tree with its description, or the root if the service refuses that. @param {Work} work @param {number} node */
export async function landing(work, node) {
  const shown = work.trees[work.number];
  const describeNode = async (/** @type {number} */ node) => ({
    node,
    position: await describe({ ...shown.header.board, position: shown.stepsTo(node) }),
  });
  return describeNode(node).catch((error) =>
    error instanceof Refused && node !== ROOT ? describeNode(ROOT) : Promise.reject(error),
  );
}

/** @param {Work} work @param {string[]} keys @param {{ node: number, position: Position }} start */
function adopt(work, keys, { node, position }) {
  const old = state.work;
  if (old?.id !== work.id) {
    // An untouched game or puzzle gives way to the next.
    const isSpent = old && isUntouched(old) && kindOf(old) === kindOf(work);
    state.earlier = isSpent ? state.earlier : (old?.id ?? null);
    if (isSpent) tidy(keeping.keys).catch(() => {});
    Object.assign(state.analysis, { job: null, walked: null, offers: null });
    Object.assign(state.review, { isStopped: false, wanted: null });
  }
  keeping.keys = keys;
  Object.assign(state, { work, spent: 0, isFollowing: false });
  stand(node, position);
}

/** Throws unless the present work is stored, or its user lets it go. */
async function ensureKept() {
  if (!keeping.hasFailed || !state.work || !hasUnsaved(state.work)) return;
  if (!(await ask(t("file.not-saved"), h("p", {}, t("file.not-kept")), "file.let-go"))) throw new Declined();
}

/** Shows a new work. The present one stays among the recent ones. @param {Work} work */
export async function begin(work, node = ROOT) {
  const start = await landing(work, node);
  await ensureKept();
  adopt(work, [], start);
  keep();
}

/** Whether the stored work of `key` is now shown, as near to `steps` as it goes. @param {string} key @param {string[]} steps */
export async function resume(key, steps) {
  const [old, oldKey] = [state.work, keeping.keys.at(-1)];
  /** @type {Work | null} */
  const work = await load(key);
  if (!work) return false;
  for (const [number, { base, edits }] of Object.entries(work.trees))
    work.trees[Number(number)] = new Tree(base, edits);
  const shown = work.trees[work.number];
  const start = await landing(work, shown.follow(steps).at(-1) ?? ROOT);
  await ensureKept();
  // What has been typed here meanwhile is a work of its own.
  if (work.id === old?.id && keeping.keys.at(-1) !== oldKey) return false;
  adopt(work, [key], start);
  return true;
}

/** Whether a work that `fits` is now shown. It is the latest of them. @param {(entry: Entry) => boolean} fits */
export async function resumeLatest(fits) {
  const entry = (await entries()).find(fits);
  return entry != null && resume(entry.key, entry.steps);
}

/** Whether the tab is now where it was before a reload, or else where the last tab was. */
export async function resumePlace() {
  const { id, key, steps, spent, earlier } = recall("place") ?? {};
  const all = await entries();
  const entry = all.find((entry) => entry.key === key) ?? all.find((entry) => entry.id === id) ?? all[0];
  if (!entry || !(await resume(entry.key, entry.id === id ? steps : entry.steps))) return false;
  if (entry.key === key) Object.assign(state, { spent, earlier });
  return true;
}
