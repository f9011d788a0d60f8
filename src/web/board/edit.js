// @ts-check
// Moving through the tree, and changing it.

import { ask } from "./dialog.js";
import { h } from "./dom.js";
import { promoteLine } from "./session.js";
import { state } from "./state.js";
import { t } from "./texts.js";
import { ROOT, Tree } from "./tree.js";
import { isSetUp } from "./words.js";
import {
  actInTree,
  after,
  begin,
  describe,
  keepUnsaved,
  newWork,
  placeOf,
  show,
  stand,
  tree,
} from "./work.js";

/** @param {number} node */
export const go = (node) => actInTree(() => tree().has(node) && show(node));

/** @param {number} count Back, if it is below 0. */
export function step(count) {
  return actInTree(() => {
    const line = tree().path(tree().lineEnd(state.node));
    const node = line[Math.max(0, Math.min(line.length - 1, line.indexOf(state.node) + count))];
    return node === state.node || show(node);
  });
}

/**
 * Adds a node for each of `steps` that is not there yet, and goes to the last that is `shown`.
 * @param {number} from
 * @param {string[]} steps
 */
export async function addLine(from, steps, shown = steps.length) {
  const place = placeOf(from);
  const end = await describe(after(place, steps));
  const position = shown === steps.length ? end : await describe(after(place, steps.slice(0, shown)));
  const { size } = tree();
  const nodes = [from];
  for (const step of steps) nodes.push(tree().add(nodes[nodes.length - 1], step));
  stand(nodes[shown], position);
  if (tree().size > size) keepUnsaved();
}

/** `addLine` in its turn. @param {string[]} steps */
export const playLine = (steps, from = state.node, shown = steps.length) =>
  actInTree(() => tree().has(from) && addLine(from, steps, shown));

/** Set-up words gather in one node, as long as nothing follows it. @param {string} word */
export function setUp(word) {
  return actInTree(async () => {
    const { node } = state;
    const { steps, parent } = tree().at(node);
    if (parent == null || !tree().isNew(node) || !isSetUp(steps) || tree().children(node).length)
      return addLine(node, [word]);
    const [key, value] = word.split(":");
    const earlier = steps
      .split(" ")
      .filter((step) => !step.startsWith("turn:") && (key === "turn" || !step.endsWith(`:${value}`)));
    const gathered = [...earlier, word].join(" ");
    const position = await describe(after(placeOf(parent), [gathered]));
    tree().edit(node, { steps: gathered });
    stand(node, position);
    keepUnsaved();
  });
}

/** DOSA's set-up is its start. Once moves follow that, another start is a new work. @param {Position["stones"]} stones @param {string} toMove */
export function arrange(stones, toMove) {
  return actInTree(async () => {
    const cells = state.position.sides.map((side) =>
      stones
        .filter((stone) => stone.side === side)
        .map((stone) => stone.at)
        .join(""),
    );
    /** @type {Board} */
    const board = { game: "dosa", size: tree().header.board.size, start: [...cells, toMove].join("/") };
    if (tree().children(ROOT).length || state.work.puzzle || state.work.lesson != null) {
      const { comment, labels } = tree().at(state.node);
      const arranged = Tree.blank(board);
      arranged.edit(ROOT, { comment, labels });
      return begin(newWork(arranged, { isUnsaved: true }));
    }
    await setBoard(board);
  });
}

/** @param {Board} board */
export async function setBoard(board) {
  const position = await describe({ ...board, position: tree().stepsTo(state.node) });
  tree().edits.header.board = board;
  stand(state.node, position);
  keepUnsaved();
}

/** @param {string} comment */
export function setComment(comment) {
  tree().edit(state.node, { comment });
  keepUnsaved();
}

/** @param {string} point */
export async function askLabel(point) {
  const { node } = state;
  const asked = tree();
  const { labels } = asked.at(node);
  const value = labels.find(([at]) => at === point)?.[1] ?? String.fromCharCode(65 + (labels.length % 26));
  const title = t("label.title", { point });
  const text = h("input", {
    value,
    maxlength: 40,
    "data-key": "label",
    "aria-label": title,
    onfocus: (event) => event.target.select(),
  });
  if (!(await ask(title, text, "ok")) || tree() !== asked) return;
  const others = labels.filter(([at]) => at !== point);
  tree().edit(node, { labels: text.value.trim() ? [...others, [point, text.value.trim()]] : others });
  keepUnsaved();
}

/** Deletes the present node, with all after it. */
export async function remove() {
  const { node } = state;
  const asked = tree();
  const { parent } = asked.at(node);
  if (parent == null) return;
  if (
    !asked.isBare(node) &&
    !(await ask(t("moves.delete"), h("p", {}, t("moves.delete-question")), "moves.delete"))
  )
    return;
  await actInTree(async () => {
    if (tree() !== asked || !asked.has(node)) return;
    await show(parent);
    const edits = structuredClone(asked.edits);
    asked.remove(node);
    keepUnsaved();
    state.deleted = { node, edits, tree: asked, after: JSON.stringify(asked.edits) };
  });
}

/** A deletion can be undone until the tree changes again. */
export const canRestore = () =>
  state.deleted?.tree === tree() && state.deleted.after === JSON.stringify(tree().edits);

export function restore() {
  return actInTree(async () => {
    if (!state.deleted || !canRestore()) return;
    tree().edits = state.deleted.edits;
    keepUnsaved();
    await show(state.deleted.node);
  });
}

/** Makes the present line the game. */
export function promote() {
  return actInTree(() => {
    promoteLine(state.node);
    keepUnsaved();
  });
}
