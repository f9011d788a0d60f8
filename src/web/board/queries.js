// @ts-check
// The searches that the views want. An answer belongs to its request, so it cannot go stale: when a view asks
// something else or no longer asks, the search is stopped and its answer is dropped.

import { request } from "./engine.js";
import { redraw } from "./state.js";

/**
 * @template {keyof Ops} Op
 * @typedef {object} Query
 * @property {Result<Op>} [result]
 * @property {Ops[Op]["progress"]} [progress]
 * @property {unknown} [error]
 * @property {boolean} isBusy
 */

/** @type {Map<string, { key: string, query: Query<any>, stopper: AbortController, isWanted: boolean }>} */
const asked = new Map();

/**
 * What is known so far of a request, which is sent if it is new. Each `name` has one request at a time.
 * @template {keyof Ops} Op
 * @param {string} name
 * @param {Op} op
 * @param {Asked<Op>} fields
 * @param {object} [options]
 * @param {boolean} [options.isPaused] It is stopped, but keeps its progress.
 * @param {unknown} [options.key] What tells it from other requests, if not its fields.
 * @param {(result: Result<Op>) => unknown} [options.onResult]
 * @returns {Query<Op>}
 */
export function query(name, op, fields, { isPaused = false, key = fields, onResult } = {}) {
  const text = JSON.stringify([op, key]);
  let entry = asked.get(name);
  if (entry?.key !== text) {
    forget(name);
    entry = { key: text, query: { isBusy: false }, stopper: new AbortController(), isWanted: true };
    asked.set(name, entry);
  }
  entry.isWanted = true;
  const found = entry.query;
  if (isPaused) {
    entry.stopper.abort();
    found.isBusy = false;
  } else if (!found.isBusy && !found.result && !found.error) {
    entry.stopper = new AbortController();
    const { signal } = entry.stopper;
    /** @param {Partial<Query<Op>>} news */
    const update = (news) => {
      if (signal.aborted) return;
      Object.assign(found, news);
      if (news.result) onResult?.(news.result);
      redraw();
    };
    found.isBusy = true;
    request(op, fields, { signal, onProgress: (progress) => update({ progress }) }).then(
      (result) => update({ result, isBusy: false }),
      (error) => update({ error, isBusy: false }),
    );
  }
  return found;
}

/** Stops a request, so that it starts anew if it is still wanted. @param {string} name */
export function forget(name) {
  asked.get(name)?.stopper.abort();
  asked.delete(name);
}

/** Stops those that no view has asked for since the last call. */
export function forgetUnwanted() {
  for (const [name, entry] of asked) {
    if (!entry.isWanted) forget(name);
    entry.isWanted = false;
  }
}
