// Keeps the page's own files, so that an installed Joey can open and say that the daemon is down.
declare const self: ServiceWorkerGlobalScope;

const CACHE = "page";

self.addEventListener("install", (event) => {
  event.waitUntil(self.skipWaiting());
});

self.addEventListener("activate", (event) => {
  event.waitUntil(self.clients.claim());
});

// The page lists what it loaded before this worker could see it. Anything else is from an older build.
self.addEventListener("message", (event) => {
  event.waitUntil(keepOnly(event.data as string[]));
});

async function keepOnly(addresses: string[]): Promise<void> {
  const cache = await caches.open(CACHE);
  const missing = await Promise.all(addresses.map(async (address) => !(await cache.match(address))));
  if (!missing.includes(true)) return;
  await cache.addAll(addresses);
  for (const request of await cache.keys()) {
    if (!addresses.includes(request.url)) await cache.delete(request);
  }
}

self.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || new URL(request.url).pathname.startsWith("/api/")) return;
  event.respondWith(fetch(request).catch(async () => (await caches.match(request)) ?? Response.error()));
});

export {};
