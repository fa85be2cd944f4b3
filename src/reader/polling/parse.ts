import { FeedError } from "../../formats/errors.js";
import type { Feed } from "../../formats/model.js";
import { type ParseOptions, parseFeed } from "../../formats/parse.js";

/** The longest-running podcasts list some thousands. */
const MOST_ENTRIES = 50_000;

/** Refuses a feed whose entries could not be matched against the stored ones without holding up everything else. */
export function parseToStore(body: Uint8Array, options: ParseOptions): Feed {
  const feed = parseFeed(body, options);
  if (feed.entries.length <= MOST_ENTRIES) return feed;
  const [listed, most] = [feed.entries.length, MOST_ENTRIES].map((count) => count.toLocaleString("en"));
  throw new FeedError("too-large", `The feed lists ${listed} entries, more than the limit of ${most}.`);
}
