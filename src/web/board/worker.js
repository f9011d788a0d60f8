// @ts-check
"use strict";
// Runs the engine's module. `src/api/module.rs` is the other side of its imports.

/** @type {{ memory: WebAssembly.Memory, answer(length: number): void }} */
let engine;
let requestBytes = new Uint8Array();
let isSilent = false;
/** Milliseconds between two looks at the permit. A look is a request, and slows the search. */
const POLL = 50;
/** An address that the page revokes to stop the search, since a busy worker receives no messages. @type {string | null} */
let permit = null;
let polled = 0;
let isStopped = false;

/** @param {string} address */
function isValid(address) {
  const request = new XMLHttpRequest();
  request.open("GET", address, false);
  try {
    request.send();
    return true;
  } catch {
    return false;
  }
}

function shouldStop() {
  if (permit && !isStopped && performance.now() - polled > POLL) {
    isStopped = !isValid(permit);
    polled = performance.now();
  }
  return isStopped;
}

/** @param {number} start @param {number} length */
const moduleBytes = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length);

const host = {
  is_stopped: shouldStop,
  now: () => performance.now(),
  take: (/** @type {number} */ start) => moduleBytes(start, requestBytes.length).set(requestBytes),
  send: (/** @type {number} */ start, /** @type {number} */ length) =>
    isSilent || postMessage(new TextDecoder().decode(moduleBytes(start, length))),
};

/** @param {object} request */
function answer(request) {
  requestBytes = new TextEncoder().encode(JSON.stringify(request));
  engine.answer(requestBytes.length);
}

onmessage = ({ data: { module, searches, request, address } }) => {
  // A host may forbid such addresses. Then the page terminates this worker.
  permit = address && isValid(address) ? address : null;
  isStopped = false;
  isSilent = Boolean(module);
  if (module) engine = /** @type {any} */ (new WebAssembly.Instance(module, { host }).exports);
  // A first small search makes the tables, so that a waiting worker starts at once.
  if (searches) answer({ op: "lines", position: "h8", nodes: 1 });
  if (request) answer(request);
};
