// @ts-check
"use strict";
// Runs the engine's module. `src/api/module.rs` is the other side of its imports.

/** @type {{ memory: WebAssembly.Memory, answer(length: number): void }} */
let engine;
let requestBytes = new Uint8Array();
let isSilent = false;

/** @param {number} start @param {number} length */
const moduleBytes = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length);

const host = {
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

onmessage = ({ data: { module, searches, request } }) => {
  isSilent = Boolean(module);
  if (module) engine = /** @type {any} */ (new WebAssembly.Instance(module, { host }).exports);
  // A first small search makes the tables, so that a waiting worker starts at once.
  if (searches) answer({ op: "lines", position: "h8", nodes: 1 });
  if (request) answer(request);
};
