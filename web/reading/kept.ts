import { categoryNames } from "../../src/query/facets.js";
import { matcherFor } from "../../src/query/match.js";
import { parseQuery } from "../../src/query/parse.js";
import { hasTag } from "../../src/query/tags.js";
import type { EntryFilter, EntrySummary } from "../../src/server/api/types.js";
import { database } from "../data/device.js";
import { feedsById, lineage } from "../data/feeds.js";
import { is, tagsOn } from "../data/marks.js";
import { textOf } from "./highlight.js";
import { dateOf } from "./view.js";

/** With its subfolders. The empty name holds the feeds that are in no folder. */
export const isInFolder = (feed: { folder: string | null }, folder: string) =>
  (feed.folder ? lineage(feed.folder) : [""]).includes(folder);

/** The entries on this device that the server would list for a filter. */
export async function listKept(filter: EntryFilter, order: "newest" | "oldest") {
  const query = filter.query === undefined ? undefined : await matcherFor(parseQuery(filter.query));
  const found: EntrySummary[] = [];
  const isUnreadList = filter.unread && Object.keys(filter).length === 1;
  const db = await database;
  for (const entry of await db.getAll("entries")) {
    const subscription = feedsById.value.get(entry.feedId);
    const feed = subscription ?? { id: entry.feedId, title: entry.feedTitle, url: "", folder: null };
    const [read, starred] = [is("read", entry), is("starred", entry)];
    if ((filter.unread && read) || (filter.starred && !starred) || (filter.feed && filter.feed !== feed.id)) continue;
    if (filter.folder !== undefined && !isInFolder(feed, filter.folder)) continue;
    const tags = tagsOn(entry);
    if (filter.tag !== undefined && !hasTag(tags, filter.tag)) continue;
    if (isUnreadList && subscription?.quiet) continue;
    const date = Date.parse(dateOf(entry));
    const body = query && (await db.get("bodies", entry.id));
    const inBody = body && { text: textOf(body), categories: categoryNames(body.categories), has: body.has };
    if (!query || query({ ...entry, read, starred, tags, date, feed, ...inBody })) {
      found.push(entry);
    }
  }
  // A date in the future must not pin an entry to the top.
  const sorted = found
    .map((entry) => ({ entry, place: Math.min(Date.parse(dateOf(entry)), Date.parse(entry.arrived)) }))
    .sort((a, b) => b.place - a.place || b.entry.id - a.entry.id)
    .map(({ entry }) => entry);
  return order === "oldest" ? sorted.reverse() : sorted;
}
