// @ts-check
// Sends requests to `stoneline board`, or to the engine's module in workers.

/**
 * @typedef {{ result?: unknown, error?: string, progress?: unknown }} Message
 * @typedef {{ signal?: AbortSignal, onProgress?: (progress: any) => void }} Watch
 * @typedef {(request: object, watch: Watch) => Promise<Message>} Transport Gives the last message.
 */

/** A worker that has not stopped after so many milliseconds is terminated. */
const STOP_PATIENCE = 300;
const FIRST_RETRY = 200;
const LONGEST_RETRY = 2000;
/** A request that the server takes and fails so often is given up. */
const MOST_FAILURES = 4;
const UNAUTHORIZED = 401;
const KEY = "stoneline.key";

export const isServed = document.documentElement.dataset.engine === "server";

/** A request that the service has refused. */
export class Refused extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.error);
    this.failure = failure;
  }
}

/** @param {string} error */
const internal = (error) => new Refused({ version: 1, id: null, error, kind: "internal" });

export const connection = {
  /** Why a request is waiting to be sent again. @type {"server" | "key" | null} */
  trouble: null,
  onChange() {},
};

/** @param {"server" | "key" | null} trouble */
function setTrouble(trouble) {
  if (trouble === connection.trouble) return;
  connection.trouble = trouble;
  connection.onChange();
}

/** The key in the page's address, until the server has accepted or refused it. */
let offeredKey = new URLSearchParams(location.search).get("key");

/** All tabs share a key that works, so older ones go on when a restarted server's address is opened. @param {boolean} isAccepted */
function settleKey(isAccepted) {
  if (!offeredKey) return;
  if (isAccepted) localStorage.setItem(KEY, offeredKey);
  offeredKey = null;
  history.replaceState(null, "", location.pathname + location.hash);
}

/** @param {Response} response @param {Watch} watch @returns {Promise<Message>} */
async function lastMessage(response, { onProgress }) {
  const reader = /** @type {ReadableStream} */ (response.body)
    .pipeThrough(new TextDecoderStream())
    .getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = chunk.value.split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const message = JSON.parse(line);
      if (!message.progress) return message;
      onProgress?.(message.progress);
    }
  }
  throw new Error("the answer is cut short");
}

/**
 * Tries until the server answers. It remembers nothing, so any request can be sent twice.
 * @template T
 * @param {string} path
 * @param {unknown} body
 * @param {(response: Response) => Promise<T>} read
 * @param {AbortSignal} [signal]
 */
async function post(path, body, read, signal) {
  let failures = 0;
  for (let pause = FIRST_RETRY; ; pause = Math.min(2 * pause, LONGEST_RETRY)) {
    const headers = {
      "content-type": "application/json",
      authorization: `Bearer ${offeredKey ?? localStorage.getItem(KEY)}`,
    };
    const response = await fetch(path, { method: "POST", headers, body: JSON.stringify(body), signal }).catch(
      () => null,
    );
    signal?.throwIfAborted();
    if (response) settleKey(response.status !== UNAUTHORIZED);
    if (!response || response.status === UNAUTHORIZED) setTrouble(response ? "key" : "server");
    else {
      setTrouble(null);
      try {
        if (!response.ok) throw new Error(await response.text());
        return await read(response);
      } catch (error) {
        signal?.throwIfAborted();
        failures += 1;
        if (failures === MOST_FAILURES) throw internal(error instanceof Error ? error.message : "");
        setTrouble("server");
      }
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** @type {Transport} */
const askServer = (request, watch) =>
  post("ask", request, (response) => lastMessage(response, watch), watch.signal);

/**
 * Each search has a worker. Requests that cannot be stopped take turns in one of their own.
 * @returns {Promise<Transport>}
 */
async function startWorkers() {
  const module = await WebAssembly.compile(await (await fetch("stoneline.wasm")).arrayBuffer());
  /** @param {boolean} searches */
  const start = (searches) => {
    const worker = new Worker("worker.js");
    worker.postMessage({ module, searches });
    return worker;
  };
  let clerk = start(false);
  /** @type {Promise<unknown>} */
  let clerkIsFree = Promise.resolve();
  const idle = [start(true)];

  /** A new search waits for a stopped one to end, and so gets its hash table. @type {Promise<unknown>} */
  let stopping = Promise.resolve();

  /** It fails if the worker is lost. @param {Worker} worker @param {object} request @param {Watch} watch @returns {Promise<Message>} */
  const run = (worker, request, { signal, onProgress }) =>
    new Promise((resolve, reject) => {
      const address = signal && URL.createObjectURL(new Blob());
      let timer = 0;
      const end = () => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", abort);
        URL.revokeObjectURL(address ?? "");
      };
      /** @param {Error} error */
      const fail = (error) => {
        end();
        worker.terminate();
        reject(error);
      };
      const abort = () => {
        end();
        timer = setTimeout(() => fail(signal?.reason), STOP_PATIENCE);
      };
      signal?.addEventListener("abort", abort);
      worker.onmessage = ({ data }) => {
        const message = JSON.parse(data);
        if (message.progress) return onProgress?.(message.progress);
        end();
        resolve(message);
      };
      worker.onerror = (event) => {
        event.preventDefault();
        fail(internal(event.message ?? ""));
      };
      worker.postMessage({ request, address });
    });

  return async (request, watch) => {
    const { signal } = watch;
    if (!signal) {
      const running = clerkIsFree.then(() => run(clerk, request, watch));
      clerkIsFree = running.catch(() => (clerk = start(false)));
      return running;
    }
    // The search that this one replaces may be stopped later in the same drawing.
    await null;
    await stopping;
    signal.throwIfAborted();
    const worker = idle.pop() ?? start(true);
    const running = run(worker, request, watch);
    const freed = running.then(
      () => idle.push(worker),
      () => {},
    );
    signal.addEventListener("abort", () => (stopping = Promise.all([stopping, freed])));
    await freed;
    return running;
  };
}

/** @type {Transport} */
let transport = askServer;
/** @type {Result<"about">} */
export let about;

/**
 * Only a request with a `signal` may search.
 * @template {keyof Ops} Op
 * @param {Op} op
 * @param {Asked<Op>} fields
 * @param {Watch} [watch]
 * @returns {Promise<Result<Op>>}
 */
export async function request(op, fields, watch = {}) {
  const message = await transport({ op, ...fields }, watch);
  if (message.error != null) throw new Refused(/** @type {Failure} */ (message));
  return /** @type {Result<Op>} */ (message.result);
}

/** One core is left for the page. */
export const searchThreads = () => Math.max(1, about.cores - 1);

/** @returns {Promise<{ run: string | null, file: { name: string, read: Asked<"read"> } | null }>} What the command was given. */
export async function connect() {
  if (!isServed) transport = await startWorkers();
  about = await request("about", {});
  return isServed ? post("settings", null, (response) => response.json()) : { run: null, file: null };
}
