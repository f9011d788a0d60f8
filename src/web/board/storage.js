// @ts-check
// What the browser keeps: works in IndexedDB, and small settings in its web storage.
//
// A work is never overwritten. Each change is stored under a new key, and removes the one that it came from. So two
// tabs that change the same work at once leave two works, and neither undoes the other.

/**
 * @typedef {object} Entry One work, as it is listed and stored.
 * @property {string} key
 * @property {string} id The work's.
 * @property {number} time When it was stored.
 * @property {{ kind: string, name: string, board: Board, moves: number, isUnsaved: boolean }} summary
 * @property {string[]} steps Where its user stood.
 * @property {string} text Its JSON, in which each part stands as its key.
 * @property {string[]} parts
 */

/** @typedef {{ id: string, key: string, replaced: string[] }} Change */

/** So many works without unsaved changes are kept. */
const MOST_SPARE_WORKS = 20;

export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/**
 * A large value that never changes, and so is stored only once.
 * @template T
 */
export class Part {
  /** @param {T} value */
  constructor(value, key = newKey()) {
    this.value = value;
    this.key = key;
  }
}

/** @type {IDBDatabase | null} */
let database = null;
/** The keys of the parts that need not be written again. */
const storedParts = new Set();
const channel = new BroadcastChannel("stoneline");

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const outcome = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @param {IDBTransactionMode} mode */
function begin(mode) {
  if (!database) throw new Error("the browser gives this page no storage");
  const transaction = database.transaction(["works", "parts"], mode);
  /** @type {Promise<unknown>} */
  const done = new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
  return {
    works: transaction.objectStore("works"),
    parts: transaction.objectStore("parts"),
    transaction,
    done,
  };
}

/** @param {(change: Change) => void} onChange Another tab has stored a change. */
export async function openStorage(onChange) {
  channel.onmessage = ({ data }) => onChange(data);
  const opening = indexedDB.open("stoneline", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("works", { keyPath: "key" });
    opening.result.createObjectStore("parts");
  };
  database = await outcome(opening);
}

/**
 * Stores `work` in place of those with the `replaced` keys. The write is under way before this returns, so it
 * outlasts a reload.
 * @param {Pick<Entry, "key" | "id" | "summary" | "steps">} entry
 * @param {unknown} work
 * @param {string[]} replaced
 */
export async function store(entry, work, replaced) {
  const { works, parts, transaction, done } = begin("readwrite");
  /** @type {Part<unknown>[]} */
  const needed = [];
  const text = JSON.stringify(work, (_, value) => {
    if (!(value instanceof Part)) return value;
    if (!storedParts.has(value.key)) parts.put(JSON.stringify(value.value), value.key);
    needed.push(value);
    return { part: value.key };
  });
  works.put({ ...entry, time: Date.now(), text, parts: needed.map((part) => part.key) });
  for (const key of replaced) works.delete(key);
  transaction.commit();
  await done;
  await restore(needed);
  channel.postMessage({ id: entry.id, key: entry.key, replaced });
}

/** Writes those parts again that were removed while no stored work had them. @param {Part<unknown>[]} needed */
async function restore(needed) {
  const { parts, done } = begin("readwrite");
  for (const { key, value } of needed) {
    if (!(await outcome(parts.getKey(key)))) parts.put(JSON.stringify(value), key);
  }
  await done;
  for (const { key } of needed) storedParts.add(key);
}

/** The latest first. @returns {Promise<Entry[]>} */
export async function entries() {
  if (!database) return [];
  const all = await outcome(begin("readonly").works.getAll());
  return all.sort((one, other) => other.time - one.time);
}

/** The work of `key`, unless it has been replaced or removed. @param {string} key @returns {Promise<any>} */
export async function load(key) {
  const { works, parts } = begin("readonly");
  /** @type {Entry | undefined} */
  const entry = await outcome(works.get(key));
  if (!entry) return null;
  const texts = await Promise.all(entry.parts.map((part) => outcome(parts.get(part))));
  for (const part of entry.parts) storedParts.add(part);
  const revive = (/** @type {string} */ part) => new Part(JSON.parse(texts[entry.parts.indexOf(part)]), part);
  return JSON.parse(entry.text, (_, value) => (value?.part ? revive(value.part) : value));
}

/** Removes the `unwanted` works, the older ones that hold nothing unsaved, and the parts that no work has. @param {string[]} unwanted */
export async function tidy(unwanted) {
  const { works, parts, done } = begin("readwrite");
  /** @type {Entry[]} */
  const all = await outcome(works.getAll());
  const spare = all.filter((entry) => !entry.summary.isUnsaved).sort((one, other) => other.time - one.time);
  const removed = [...unwanted, ...spare.slice(MOST_SPARE_WORKS).map((entry) => entry.key)];
  const needed = new Set(all.filter((entry) => !removed.includes(entry.key)).flatMap((entry) => entry.parts));
  for (const key of removed) works.delete(key);
  for (const key of await outcome(parts.getAllKeys())) {
    if (!needed.has(String(key))) parts.delete(key);
  }
  await done;
}

/** A tab's own setting comes before that of the last tab that had one. @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(
      sessionStorage.getItem(`stoneline.${name}`) ?? localStorage.getItem(`stoneline.${name}`) ?? "null",
    );
  } catch {
    return null;
  }
}

/** Changes some fields of a setting. @param {string} name @param {object} changes */
export function remember(name, changes) {
  const text = JSON.stringify({ ...recall(name), ...changes });
  try {
    for (const storage of [sessionStorage, localStorage]) storage.setItem(`stoneline.${name}`, text);
  } catch {
    // A setting is no work, so the page goes on without it.
  }
}
