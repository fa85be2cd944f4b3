// Serves the built web app.

import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { escapeHtml } from "../formats/escape.js";
import { APP_PATH } from "./app-paths.js";
import { acceptsGzip } from "./compression.js";
import { clientHolds, etagOf } from "./etag.js";
import type { App } from "./services.js";

/** No part starts with a dot, so no path leaves the folder. */
const FILE = /^(\/[\w@-][\w.@-]*)+$/;

/** Where programs look for an API, Godwit's or another reader's, or for a file. */
const NO_PAGE = /^\/(api|v\d|reader|accounts|fever|index\.php|assets|feeds|images|push|\.well-known)(\/|$)/;

async function load(path: string, changedAt: number, base: string) {
  let plain = await readFile(path);
  // The build's links are relative, and the shell is served at any depth.
  if (path.endsWith(".html")) plain = Buffer.from(`${plain}`.replaceAll('="./', () => `="${escapeHtml(base)}/`));
  const type = getMimeType(path) ?? "application/octet-stream";
  return { changedAt, etag: etagOf(plain), type, plain, gzipped: gzipSync(plain, { level: 9 }) };
}

/** The built app's files, and its shell at the paths of its views. */
export function webAppRoutes(app: App, folder: string, base: string): void {
  const loaded = new Map<string, Awaited<ReturnType<typeof load>>>();

  async function find(name: string) {
    const path = join(folder, name);
    const facts = FILE.test(name) ? await stat(path).catch(() => undefined) : undefined;
    if (!facts?.isFile()) return undefined;
    if (loaded.get(name)?.changedAt !== facts.mtimeMs) loaded.set(name, await load(path, facts.mtimeMs, base));
    return loaded.get(name);
  }

  app.get("*", async (c) => {
    const { path } = c.req;
    const isView = APP_PATH.test(path) || path === "/reconnect";
    // For a person who has mistyped an address, the app says that there is no such page.
    const isLost = !NO_PAGE.test(path) && c.req.header("accept")?.includes("text/html");
    const own = await find(path);
    const file = own ?? (isView || isLost ? await find("/index.html") : undefined);
    if (!file) return c.notFound();
    const status = own || isView ? 200 : 404;
    const headers = {
      ETag: file.etag,
      Vary: "Accept-Encoding",
      // Only the names under /assets/ change with their content.
      "Cache-Control": path.startsWith("/assets/") ? "public, max-age=31536000, immutable" : "no-cache",
    };
    if (status === 200 && clientHolds(c, file.etag)) return c.body(null, 304, headers);
    c.header("Content-Type", file.type);
    if (!acceptsGzip(c) || file.gzipped.length >= file.plain.length) return c.body(file.plain, status, headers);
    return c.body(file.gzipped, status, { ...headers, "Content-Encoding": "gzip" });
  });
}
