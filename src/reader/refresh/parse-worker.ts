// The parser as a poll uses it. The default export is what runs on the thread for large documents.
import { serialize } from "node:v8";
import { FeedError } from "../../formats/errors.js";
import type { Feed } from "../../formats/model.js";
import { type ParseOptions, parseFeed } from "../../formats/parse.js";

/** The longest-running podcasts list some thousands. */
const MOST_ENTRIES = 50_000;
const SLICE = 500;

/** Refuses a feed whose entries could not be matched against the stored ones without holding up everything else. */
export function parseToStore(body: Uint8Array, options: ParseOptions): Feed {
  const feed = parseFeed(body, options);
  if (feed.entries.length <= MOST_ENTRIES) return feed;
  const [listed, most] = [feed.entries.length, MOST_ENTRIES].map((count) => count.toLocaleString("en"));
  throw new FeedError("too-large", `The feed lists ${listed} entries, more than the limit of ${most}.`);
}

/** The entries come packed in slices, as unpacking them all at once would hold up the event loop too. */
export type Parsed = { feed: Feed; slices: Uint8Array[] } | Pick<FeedError, "code" | "message" | "location">;

export default function parseOnThread({ body, options }: { body: Uint8Array; options: ParseOptions }): Parsed {
  try {
    const feed = parseToStore(body, options);
    const slices: Uint8Array[] = [];
    while (feed.entries.length > 0) {
      // Authors that are the feed's own go back to being shared on the other side.
      const slice = feed.entries
        .splice(0, SLICE)
        .map((entry) => (entry.authors[0] === feed.authors[0] ? { ...entry, authors: undefined } : entry));
      slices.push(serialize(slice));
    }
    return { feed, slices };
  } catch (error) {
    if (!(error instanceof FeedError)) throw error;
    return { code: error.code, message: error.message, location: error.location };
  }
}
