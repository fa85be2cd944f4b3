import { promisify } from "node:util";
import { gzip, gzipSync } from "node:zlib";
import type { Context } from "hono";
import { accepts } from "hono/accepts";

const gzipLater = promisify(gzip);

export const acceptsGzip = (c: Context): boolean =>
  accepts(c, { header: "Accept-Encoding", supports: ["gzip"], default: "identity" }) === "gzip";

/** Answers with text, compressed where that pays. Hono's own middleware takes longer than a page of entries does. */
export async function sendText(c: Context, text: string, type = "application/json"): Promise<Response> {
  const headers = { "Content-Type": type, Vary: "Accept-Encoding" };
  if (text.length < 1500 || !acceptsGzip(c)) return c.body(text, 200, headers);
  // Each chunk of the result waits for a turn of the event loop, which a refresh makes long.
  const options = { level: 1, chunkSize: Math.min(text.length, 1 << 20) };
  const bytes = text.length < 100_000 ? gzipSync(text, options) : await gzipLater(text, options);
  return c.body(bytes, 200, { ...headers, "Content-Encoding": "gzip" });
}
