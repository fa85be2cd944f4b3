import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { acceptsGzip } from "./compression.js";
import { clientHolds, etagOf } from "./etag.js";
import type { App } from "./services.js";

/** No part starts with a dot, so no path leaves the folder. */
const FILE = /^(\/[\w@-][\w.@-]*)+$/;

async function load(path: string, changedAt: number) {
  const plain = await readFile(path);
  const type = getMimeType(path) ?? "application/octet-stream";
  return { changedAt, etag: etagOf(plain), type, plain, gzipped: gzipSync(plain, { level: 9 }) };
}

/** The built app's files, and its shell at every path that could be one of its views. */
export function webAppRoutes(app: App, folder: string): void {
  const loaded = new Map<string, Awaited<ReturnType<typeof load>>>();

  async function find(name: string) {
    const path = join(folder, name);
    const facts = FILE.test(name) ? await stat(path).catch(() => undefined) : undefined;
    if (!facts?.isFile()) return undefined;
    if (loaded.get(name)?.changedAt !== facts.mtimeMs) loaded.set(name, await load(path, facts.mtimeMs));
    return loaded.get(name);
  }

  app.get("*", async (c) => {
    const { path } = c.req;
    const isView =
      !/^\/(api|assets|feeds|images|\.well-known)\//.test(path) &&
      (!/\.\w+$/.test(path) || c.req.header("accept")?.includes("text/html"));
    const file = (await find(path)) ?? (isView ? await find("/index.html") : undefined);
    if (!file) return c.notFound();
    const headers = {
      ETag: file.etag,
      Vary: "Accept-Encoding",
      // Only the names under /assets/ change with their content.
      "Cache-Control": path.startsWith("/assets/") ? "public, max-age=31536000, immutable" : "no-cache",
    };
    if (clientHolds(c, file.etag)) return c.body(null, 304, headers);
    c.header("Content-Type", file.type);
    if (!acceptsGzip(c) || file.gzipped.length >= file.plain.length) return c.body(file.plain, 200, headers);
    return c.body(file.gzipped, 200, { ...headers, "Content-Encoding": "gzip" });
  });
}
