// @ts-check
// Takes over the game and the analysis that version 1 of the page's storage holds.

import { workOfGame } from "./session.js";
import { complain } from "./state.js";
import { Part, newKey } from "./storage.js";
import { ROOT, Tree } from "./tree.js";
import { newWork, storeWork } from "./work.js";

/** @param {{ board: Board, level: number, person: number, clock: string, seed: number, steps: { step: string }[], left: [number, number], conceded: any }} game */
function ofGame({ board, level, person, clock, seed, steps, left, conceded }) {
  const [minutes, seconds] = clock.split("+").map(Number);
  const color = person ? "white" : board.game === "dosa" ? "red" : "black";
  return workOfGame({
    board,
    seed,
    steps: steps.map(({ step }) => step),
    conceded,
    ...(level ? { level, color } : { two_players: true }),
    ...(clock && {
      clock: { base_ms: 60_000 * minutes, increment_ms: 1000 * seconds },
      left_ms: [Math.max(0, Math.round(left[0])), Math.max(0, Math.round(left[1]))],
    }),
  });
}

/** @param {{ record: StoredRecord, path: number[], name: string, isUnsaved: boolean }} study */
async function ofStudy({ record, path, name, isUnsaved }) {
  const studied = new Tree(new Part(record));
  const node = path.reduce((node, place) => studied.children(node)[place] ?? node, ROOT);
  return { work: newWork(studied, { name, isUnsaved: isUnsaved || record.nodes.length > 1 }), node };
}

/** Stores what `text` holds as a work, and returns its key, unless it holds nothing. @param {string} text @param {typeof ofGame | typeof ofStudy} convert */
async function takeOver(text, convert) {
  const kept = JSON.parse(text);
  if (!kept) return [];
  const { work, node } = await convert(kept);
  if (!work.isUnsaved) return [];
  const key = newKey();
  await storeWork(work, node, key, []);
  return [key];
}

/**
 * Removes each only once it is stored as a work. Returns their keys, with that of `tab` last.
 * @param {Tab} tab
 */
export async function takeOverVersion1(tab) {
  /** @type {[string, typeof ofGame | typeof ofStudy][]} */
  const kinds = [
    ["stoneline.game", ofGame],
    ["stoneline.study", ofStudy],
  ];
  const storages = [localStorage, sessionStorage];
  const keys = [];
  for (const [name, convert] of tab === "play" ? kinds.toReversed() : kinds) {
    for (const text of new Set(storages.flatMap((storage) => storage.getItem(name) ?? []))) {
      try {
        keys.push(...(await takeOver(text, convert)));
        storages
          .filter((storage) => storage.getItem(name) === text)
          .forEach((storage) => storage.removeItem(name));
      } catch (error) {
        complain(error);
      }
    }
  }
  return keys;
}
