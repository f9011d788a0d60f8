// @ts-check
"use strict";
// Keeps the static site for use without a network. `packaging/web` fills in the two blanks.

const site = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const PREFIX = `stoneline ${site.registration.scope} `;
const CACHE = `${PREFIX}@VERSION@`;
const FILES = ["./", ..."@FILES@".split(" ")];

site.addEventListener("install", (event) => {
  event.waitUntil(
    caches
      .open(CACHE)
      .then((cache) => cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })))),
  );
});

site.addEventListener("activate", (event) => {
  const isOld = (/** @type {string} */ name) => name.startsWith(PREFIX) && name !== CACHE;
  const tidy = caches
    .keys()
    .then((names) => Promise.all(names.filter(isOld).map((name) => caches.delete(name))));
  event.waitUntil(tidy.then(() => site.clients.claim()));
});

site.addEventListener("fetch", (event) => {
  event.respondWith(
    caches
      .match(event.request, { cacheName: CACHE, ignoreSearch: true })
      .then((kept) => kept ?? fetch(event.request)),
  );
});
