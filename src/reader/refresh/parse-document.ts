// Parses a fetched document: a small one on the spot, and a large one on a thread while the event loop goes on.
import { setImmediate } from "node:timers/promises";
import { deserialize } from "node:v8";
import { FeedError } from "../../formats/errors.js";
import type { Entry, Feed } from "../../formats/model.js";
import type { ParseOptions } from "../../formats/parse.js";
import { LIMITS } from "../../http/limits.js";
import { onThread } from "../threads.js";
import type { Parsed } from "./parse-worker.js";

const tooCostly = (limit: string) => new FeedError("too-large", `The document takes more than ${limit} to read.`);

export async function parseDocument(body: Uint8Array, options: ParseOptions, signal?: AbortSignal): Promise<Feed> {
  if (body.length <= LIMITS.largeBody) return (await import("./parse-worker.js")).parseToStore(body, options);
  const parsed = await onThread<Parsed>(
    "refresh/parse-worker.js",
    { body, options },
    { seconds: 60, refuse: tooCostly, signal },
  );
  if ("code" in parsed) throw new FeedError(parsed.code, parsed.message, { location: parsed.location });
  const { feed, slices } = parsed;
  for (const slice of slices) {
    for (const entry of deserialize(slice) as Entry[])
      feed.entries.push({ ...entry, authors: entry.authors ?? feed.authors });
    await setImmediate();
  }
  return feed;
}
