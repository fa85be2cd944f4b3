import { hash } from "node:crypto";
import { invalid } from "../../../errors.js";
import { groupBy, pluck } from "../../../groups.js";
import type { EntryFilter } from "../../../reader/types.js";
import { ALL_FEEDS, type AppEntry, type AppFeed, appEntries, dateForApps } from "../app-view.js";
import { type Call, seconds } from "../call.js";

const PAGE = 50;

/**
 * A group for each folder, and one for the feeds in none, as Read You fails on a feed without a group.
 * Folders have no ids, so each gets 31 bits of its name's hash.
 */
export function groupsOf(feeds: AppFeed[]) {
  const taken = new Set([0]);
  return [...groupBy(feeds, (feed) => feed.folder)].map(([folder, members]) => {
    let id = hash("sha256", folder ?? "", "buffer").readUInt32BE() >>> 1;
    while (taken.has(id)) id += 1;
    taken.add(id);
    return { id, folder, feedIds: pluck(members, "id") };
  });
}

export const toFeed = ({ id, title, url, siteUrl, lastPollAt }: AppFeed) => ({
  id,
  favicon_id: id,
  title,
  url,
  site_url: siteUrl ?? "",
  is_spark: 0,
  last_updated_on_time: lastPollAt ? seconds(lastPollAt) : 0,
});

const toItem = (entry: AppEntry) => ({
  id: entry.id,
  feed_id: entry.feed.id,
  title: entry.title,
  author: entry.author ?? "",
  html: entry.html,
  url: entry.url,
  is_saved: Number(entry.starred),
  is_read: Number(entry.read),
  created_on_time: seconds(dateForApps(entry)),
});

export function idList({ fields }: Call, name: string): number[] {
  const ids = fields.all(name).flatMap((list) => list.split(",").filter((id) => id.trim()));
  if (ids.some((id) => !/^\s*-?\d+\s*$/.test(id))) throw invalid(`${name} must be ids with commas between them.`);
  return ids.map(Number);
}

export async function items(call: Call) {
  const { reader, fields } = call;
  if (fields.has("with_ids")) return (await appEntries(call, idList(call, "with_ids").slice(0, PAGE))).map(toItem);
  const [afterId, below] = [fields.whole("since_id"), fields.whole("max_id")];
  const order = below === undefined || (afterId && !below) ? "earliest-arrival" : "latest-arrival";
  const listing = { afterId, upToId: below ? below - 1 : undefined, order, withNotices: true } as const;
  // Apps stop at the first short page, so one is filled up where entries were left out.
  const found: AppEntry[] = [];
  let cursor: string | undefined;
  do {
    const page = await reader.entryIds({ ...listing, cursor, limit: PAGE - found.length });
    found.push(...(await appEntries(call, page.items)));
    cursor = page.cursor ?? undefined;
  } while (cursor && found.length < PAGE);
  return found.map(toItem);
}

/** All of them, since an app takes any id that is absent as read, or as not saved. */
export async function joinedIds({ reader }: Call, filter: EntryFilter): Promise<string> {
  return (await reader.entryIds({ ...filter, ...ALL_FEEDS, limit: 2 ** 31 - 2, order: "oldest" })).items.join();
}
