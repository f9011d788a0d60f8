// @ts-check
// Sends requests to `stoneline board`, or to the engine's module in workers.

import { t } from "./texts.js";

/**
 * @typedef {{ result?: any, error?: string, progress?: any }} Message
 * @typedef {(request: Record<string, unknown>, receive: (message: Message) => void) => () => void} Transport Returns what stops the request.
 */

const QUICK = ["about", "position", "book", "read", "write"];
/** Milliseconds in which the page draws a change, before a new worker's start competes with it. */
const SPARE_AFTER = 100;
export const isServed = document.documentElement.dataset.engine === "server";

/** @param {string} path @param {unknown} body @returns {Promise<any>} */
export async function post(path, body) {
  const options = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, options).catch(() => Promise.reject(new Error(t("error.server"))));
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

/** @returns {Transport} */
function server() {
  /** A new search waits for the last one to end, and so gets its hash table. @type {Promise<unknown>} */
  let ending = Promise.resolve();
  return (request, receive) => {
    const id = crypto.randomUUID();
    let isStopped = false;
    const cancel = () => post("ask", { op: "cancel", target: id }).catch(() => {});
    const run = async () => {
      if (!QUICK.includes(String(request.op))) await ending;
      if (isStopped) return;
      for (let answer = await post("ask", { ...request, id }); ; answer = await post("more", answer.more)) {
        answer.messages.forEach(receive);
        if (answer.more == null) return;
        // The first cancellation may have overtaken the request.
        if (isStopped) await cancel();
      }
    };
    const running = run().catch((error) => receive({ error: error.message }));
    return () => {
      isStopped = true;
      ending = running;
      cancel();
    };
  };
}

/** A busy worker hears nothing, so a search is stopped by ending its worker. Another one stands ready. @returns {Promise<Transport>} */
async function workers() {
  const module = await WebAssembly.compile(await (await fetch("stoneline.wasm")).arrayBuffer());
  const start = () => {
    const worker = new Worker("worker.js");
    worker.postMessage({ module });
    return worker;
  };
  let clerk = start();
  let clerkIsFree = Promise.resolve();
  const idle = [start()];

  /** @param {Worker} worker @param {object} request @param {(message: Message) => void} receive @returns {Promise<boolean>} Whether it can be used again. */
  const run = (worker, request, receive) => new Promise((resolve) => {
    worker.onmessage = ({ data }) => {
      if (!data.progress) resolve(true);
      receive(data);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      worker.terminate();
      resolve(false);
      receive({ error: t("error.engine", { cause: event.message }) });
    };
    worker.postMessage({ request });
  });
  return (request, receive) => {
    if (QUICK.includes(String(request.op))) {
      clerkIsFree = clerkIsFree.then(async () => void (await run(clerk, request, receive) || (clerk = start())));
      return () => {};
    }
    const worker = idle.pop() ?? start();
    setTimeout(() => idle.length || idle.push(start()), SPARE_AFTER);
    let isDone = false;
    run(worker, request, receive).then((isSound) => {
      isDone = true;
      if (isSound) idle.push(worker);
    });
    return () => isDone || worker.terminate();
  };
}

/** @type {Transport} */
let transport;
export const about = { cores: 1, book: false };

export async function connect() {
  transport = isServed ? server() : await workers();
  Object.assign(about, await request({ op: "about" }));
}

/**
 * For a request that searches nothing.
 * @param {Record<string, unknown>} fields
 * @returns {Promise<any>}
 */
export const request = (fields) => new Promise((resolve, reject) => {
  transport(fields, ({ result, error }) => (error == null ? resolve(result) : reject(new Error(error))));
});

/** @param {Board} board @param {string[]} steps @returns {Promise<Position>} */
export const positionAfter = (board, steps) => request({ op: "position", ...board, position: steps });

/** Runs one search at a time. */
export class Searcher {
  /** @type {(() => void) | null} */
  #stop = null;

  get isBusy() {
    return this.#stop != null;
  }

  /**
   * Ends the search before it. The result is null if this one is stopped in its turn.
   * @param {Record<string, unknown>} fields
   * @param {(progress: any) => void} [onProgress]
   * @returns {Promise<any>}
   */
  run(fields, onProgress) {
    this.stop();
    return new Promise((resolve, reject) => {
      const stop = () => {
        end();
        resolve(null);
      };
      const end = transport({ threads: "nodes" in fields ? 1 : about.cores, ...fields }, ({ progress, result, error }) => {
        if (this.#stop !== stop) return;
        if (progress) return onProgress?.(progress);
        this.#stop = null;
        if (error == null) resolve(result);
        else reject(new Error(error));
      });
      this.#stop = stop;
    });
  }

  stop() {
    const stop = this.#stop;
    this.#stop = null;
    stop?.();
  }
}
