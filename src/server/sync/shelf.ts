// Feeds and entries as both APIs show them. Apps insist that each entry has a feed that is listed.
import { setImmediate as breathe } from "node:timers/promises";
import { escapeHtml } from "../../formats/escape.js";
import type { Reader } from "../../reader/reader.js";
import type { EntryFilter, EntrySummary, FullEntry, Subscription } from "../../reader/types.js";
import { type Call, unlessGone } from "./call.js";

/** The feed that holds the stars of removed feeds. The highest id that an app with 32-bit ids can hold. */
export const KEPT = 2 ** 31 - 1;

export type AppFeed = Pick<
  Subscription,
  "id" | "title" | "url" | "siteUrl" | "folder" | "unread" | "lastPollAt" | "builtIn"
>;
export type AppEntry = FullEntry & { feed: AppFeed };

function keptFeed(origin: string, unread = 0): AppFeed {
  const [title, url] = ["Stars of removed feeds", `${origin}/starred`];
  return { id: KEPT, title, url, siteUrl: url, folder: null, unread, lastPollAt: null, builtIn: true };
}

async function subscribed({ reader, origin }: Call, ids?: number[]): Promise<AppFeed[]> {
  const url = `${origin}/notices`;
  return (await reader.feeds({ withNotices: true, ids })).map((feed) =>
    feed.builtIn ? { ...feed, url, siteUrl: url } : feed,
  );
}

/** The starred entries whose feed was removed, newest first. */
export async function keptEntries(call: Call, filter: EntryFilter = {}): Promise<EntrySummary[]> {
  if (filter.starred === false) return [];
  const kept: EntrySummary[] = [];
  let cursor: string | undefined;
  do {
    const page = await call.reader.entries({ ...filter, ofRemovedFeeds: true, starred: true, limit: 2000, cursor });
    kept.push(...page.items);
    cursor = page.cursor ?? undefined;
    await breathe();
  } while (cursor);
  return kept;
}

/** The subscriptions, and each built-in feed that has entries. */
export async function appFeeds(call: Call): Promise<AppFeed[]> {
  const feeds = await subscribed(call);
  const kept = await keptEntries(call);
  return kept.length ? [...feeds, keptFeed(call.origin, kept.filter(({ read }) => !read).length)] : feeds;
}

export const foldersOf = (feeds: AppFeed[]): string[] => [...new Set(feeds.flatMap(({ folder }) => folder ?? []))];

/** An entry that was merged into another comes under the id that was asked for, which is the one the app knows. */
async function entriesAsAsked(reader: Reader, ids: number[]): Promise<FullEntry[]> {
  const found = await reader.fullEntries(ids);
  const byId = new Map(found.map((entry) => [entry.id, entry]));
  const missing = ids.filter((id) => !byId.has(id));
  for (const id of found.length > ids.length - missing.length ? missing : []) {
    const [entry] = await reader.fullEntries([id]);
    if (entry) byId.set(id, { ...entry, id });
  }
  return ids.flatMap((id) => byId.get(id) ?? []);
}

/** In the order given. Unknown ids are left out, as is a removed feed's entry that has lost its star. */
export async function appEntries(call: Call, given: number[]): Promise<AppEntry[]> {
  const entries = await entriesAsAsked(call.reader, [...new Set(given)]);
  const ids = entries.map(({ feedId }) => feedId);
  const feeds = new Map((await subscribed(call, ids)).map((feed) => [feed.id, feed]));
  return entries.flatMap((entry) => {
    const feed = feeds.get(entry.feedId);
    if (!feed) return entry.starred ? { feed: keptFeed(call.origin), ...entry } : [];
    if (!feed.builtIn) return { feed, ...entry, html: entry.articleHtml || entry.html };
    const link = `<p><a href="${escapeHtml(feed.url)}">Open your notices in Godwit</a></p>`;
    return { feed, ...entry, url: feed.url, html: entry.html + link };
  });
}

/** Apps show `A/B` as a folder beside `A`, so marking `A` must spare it. */
export async function markAllRead(call: Call, { folder, ...filter }: EntryFilter): Promise<void> {
  const { reader } = call;
  if (filter.feed === KEPT) {
    const ids = (await keptEntries(call, filter)).map(({ id }) => id);
    await reader.mark("read", ids);
    return;
  }
  const inFolder = async () =>
    (await appFeeds(call)).filter((feed) => feed.folder === folder && feed.unread).map(({ id }) => id);
  if (folder === undefined) await unlessGone(reader.markAllRead({ ...filter, withNotices: true }));
  else for (const feed of await inFolder()) await markAllRead(call, { ...filter, feed });
}
