// The app may be under a path, such as /rss, on a host that it shares with other apps.

/** That path, without a closing slash. Scripts are in its /assets/, and the offline worker is its /sw.js. */
export const BASE = new URL(import.meta.url).pathname.replace(/\/(assets\/[^/]+|sw\.js)$/, "");

/** The path as the app knows it. One from outside the base, as at the server's own port, stays. */
export const withoutBase = (path: string) => (path.startsWith(`${BASE}/`) ? path.slice(BASE.length) : path);

/** The name under which to store something. Browsers have one storage for the whole host. */
export const ownName = (name: string) => (BASE ? `${BASE}:${name}` : name);

export const isOwnName = (name: string) => (BASE ? name.startsWith(ownName("")) : !name.startsWith("/"));

// The app fills and clears these caches, and the service worker answers from them.
export const PICTURE_CACHES = { images: ownName("godwit-images"), thumbnails: ownName("godwit-thumbnails") };
export const ICON_CACHE = ownName("godwit-icons");
