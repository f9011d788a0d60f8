// @ts-check
// Brings files, pasted texts and links into the page.

import { request } from "./engine.js";
import { playFromHere } from "./session.js";
import { Declined, act, explain, notify, set, state } from "./state.js";
import { Part } from "./storage.js";
import { enter } from "./tabs.js";
import { t } from "./texts.js";
import { ROOT, Tree } from "./tree.js";
import { begin, keep, keepUnsaved, landing, newWork, stand, tree } from "./work.js";

const MAX_FILE_BYTES = 64 << 20;
const STRONGEST = 10;

/** @typedef {OpenedFile["source"]} Source */

/** @param {Source} source @param {number} [wanted] Which of its games. */
async function read(source, wanted) {
  set(state, { isMoving: true });
  const { record, number, ...facts } = await request("read", { ...source, number: wanted });
  return { number, base: new Part(record), file: new Part({ ...facts, source }) };
}

/** A game is shown at its end, and a library at its start. @param {Tree} opened */
function firstNode(opened) {
  const end = opened.gameEnd;
  return opened.base.value.nodes.length > 3 * opened.path(end).length ? ROOT : end;
}

/** @param {Source} source @param {Partial<Work>} more @param {(opened: Tree) => number} [start] */
export async function beginFile(source, more, start = firstNode) {
  const { number, base, file } = await read(source);
  const opened = new Tree(base);
  await begin(newWork(opened, { number, file, ...more }), start(opened));
}

/** @param {string} name @param {unknown} cause An error, or a text of the page. */
function refuse(name, cause) {
  if (cause instanceof Declined) return;
  const { text, detail } = typeof cause === "string" ? { text: cause, detail: undefined } : explain(cause);
  set(state, {
    notice: {
      text: t("file.unreadable", { name: name || t("file.pasted"), cause: text }),
      detail,
      isError: true,
    },
  });
}

/** @param {Source} source @param {string} name @param {Tab} tab For one who is in no tab that shows records. */
export function openRecord(source, name, tab) {
  return act(async () => {
    try {
      // A pasted text is in no file.
      await beginFile(source, { name, isUnsaved: !name });
    } catch (error) {
      return refuse(name, error);
    }
    await enter(state.tab === "analyse" || state.tab === "review" ? state.tab : tab);
  });
}

/** @param {File} file @param {Tab} tab */
export function openFile(file, tab) {
  if (file.size > MAX_FILE_BYTES) return refuse(file.name, t("file.too-large"));
  set(state, { isMoving: true });
  const reader = new FileReader();
  reader.onload = () => openRecord({ bytes: String(reader.result).split(",").at(-1) }, file.name, tab);
  reader.onerror = () => act(() => refuse(file.name, reader.error));
  reader.readAsDataURL(file);
}

/** Opens the position after the address's `#`, if there is one. */
export function followLink() {
  const link = location.hash;
  if (link.length < 2) return;
  const task = new URLSearchParams(link.slice(1)).get("task") ?? undefined;
  return act(async () => {
    try {
      await beginFile({ text: link }, { task }, (opened) => opened.gameEnd);
    } catch (error) {
      return refuse(t("file.link"), error);
    }
    history.replaceState(null, "", location.pathname);
    await enter(task == null ? "analyse" : "play");
    if (task != null) await playFromHere({ level: STRONGEST });
  });
}

/** Shows another game of the file. The edits of this one are kept. @param {number} number */
export function chooseGame(number) {
  return act(async () => {
    const { work } = state;
    if (!work.file) return;
    const chosen = work.trees[number] ?? new Tree((await read(work.file.value.source, number)).base);
    const { node, position } = await landing(
      { ...work, number, trees: { [number]: chosen } },
      firstNode(chosen),
    );
    work.trees[number] = chosen;
    work.number = number;
    stand(node, position);
    keep();
  });
}

/** @param {StoredRecord} one @param {StoredRecord} other */
const haveSameMoves = (one, other) =>
  one.nodes.length === other.nodes.length &&
  one.nodes.every((node, at) => node.steps === other.nodes[at].steps);

/**
 * Reads the file again with another rule, board or encoding. The edits stay, if the moves are the same. Otherwise
 * the file is a new work, and the edited one stays among the recent ones.
 * @param {Source} changes
 */
export function assume(changes) {
  return act(async () => {
    const { work } = state;
    if (!work.file) return;
    const source = { ...work.file.value.source, ...changes };
    const again = { ...work, trees: { ...work.trees } };
    for (const [number, old] of Object.entries(work.trees)) {
      const { base, file } = await read(source, Number(number));
      if (!haveSameMoves(base.value, old.base.value)) {
        await beginFile(source, { name: work.name });
        return work.isUnsaved && notify(t("file.edits-kept"));
      }
      const { board, ...header } = old.edits.header;
      const edited = board && {
        board: { ...board, rule: base.value.board.rule, size: base.value.board.size },
      };
      again.trees[Number(number)] = new Tree(base, { ...old.edits, header: { ...header, ...edited } });
      if (Number(number) === work.number) again.file = file;
    }
    const { node, position } = await landing(again, tree().has(state.node) ? state.node : ROOT);
    Object.assign(work, { trees: again.trees, file: again.file });
    stand(node, position);
    keepUnsaved();
  });
}
