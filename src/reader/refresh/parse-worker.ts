import { parentPort } from "node:worker_threads";
import { FeedError } from "../../formats/errors.js";
import type { Entry, Feed } from "../../formats/model.js";
import type { ParseOptions } from "../../formats/parse.js";
import { parseToStore } from "../polling/parse.js";

/** A document is answered with the feed less its entries, which are then asked for until there are none. */
export type Request = { body: Uint8Array; options: ParseOptions } | "more";

export interface Reply {
  feed?: Feed;
  entries?: Entry[];
  error?: Pick<FeedError, "code" | "message" | "location">;
}

const SLICE = 500;
let unsent: Entry[] = [];

function answer(request: Request): Reply {
  if (request === "more") return { entries: unsent.splice(0, SLICE) };
  try {
    const feed = parseToStore(request.body, request.options);
    unsent = feed.entries;
    return { feed: { ...feed, entries: [] } };
  } catch (error) {
    if (!(error instanceof FeedError)) throw error;
    return { error: { code: error.code, message: error.message, location: error.location } };
  }
}

parentPort?.on("message", (request: Request) => parentPort?.postMessage(answer(request)));
