import {
  cleanupOutdatedCaches,
  createHandlerBoundToURL,
  type PrecacheEntry,
  precacheAndRoute,
} from "workbox-precaching";
import { registerRoute } from "workbox-routing";
import { APP_PATH } from "../src/server/app-paths.js";
import { BASE, ICON_CACHE, PICTURE_CACHES, withoutBase } from "./data/base.js";

declare const APP_FILES: PrecacheEntry[];
declare const self: {
  skipWaiting(): Promise<void>;
  clients: { claim(): Promise<void> };
  addEventListener(name: string, listener: (event: { waitUntil(work: Promise<void>): void }) => void): void;
};

// A pinned tab is never closed, so a new release must not wait for that.
void self.skipWaiting();
self.addEventListener("activate", (event) => event.waitUntil(self.clients.claim()));

precacheAndRoute(APP_FILES);
cleanupOutdatedCaches();
registerRoute(
  ({ request, url }) => request.mode === "navigate" && APP_PATH.test(withoutBase(url.pathname)),
  createHandlerBoundToURL("index.html"),
);

/** Firefox reports a failed fetch here as a script error, once for every picture. */
const unavailable = () => new Response(null, { status: 503 });

registerRoute(
  ({ url, sameOrigin }) => sameOrigin && url.pathname.startsWith(`${BASE}/images/`),
  async ({ request }) => {
    const lookups = Object.values(PICTURE_CACHES).map((cacheName) =>
      caches.match(request, { cacheName, ignoreVary: true }),
    );
    return (await Promise.all(lookups)).find(Boolean) ?? fetch(request).catch(unavailable);
  },
);

registerRoute(/\/api\/v1\/feeds\/\d+\/icon$/, async ({ request }) => {
  const cache = await caches.open(ICON_CACHE);
  const fresh = fetch(request).then((response) => {
    if (response.status === 200) void cache.put(request, response.clone());
    return response;
  }, unavailable);
  return (await cache.match(request, { ignoreVary: true })) ?? fresh;
});
