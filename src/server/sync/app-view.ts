// Feeds and entries as both APIs show them. Apps insist that each entry has a feed that is listed.
import { DAY } from "../../duration.js";
import { escapeHtml } from "../../formats/escape.js";
import type { Reader } from "../../reader/reader.js";
import type { EntryFilter, FullEntry, Subscription } from "../../reader/types.js";
import { type Call, unlessGone } from "./call.js";

/** The feed that holds the stars of removed feeds. The highest id that an app with 32-bit ids can hold. */
export const KEPT = 2 ** 31 - 1;

const KEPT_ENTRIES = { ofRemovedFeeds: true, starred: true };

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

/** A filter as the reader takes it, which knows no feed `KEPT`. Null where it picks nothing. */
export function forReader(filter: EntryFilter): EntryFilter | null {
  if (filter.feed !== KEPT) return { ...filter, withNotices: true };
  return filter.starred === false ? null : { ...filter, feed: undefined, ...KEPT_ENTRIES };
}

/** The subscriptions, and each built-in feed that has entries. */
export async function appFeeds(call: Call): Promise<AppFeed[]> {
  const { reader, origin } = call;
  const feeds = await subscribed(call);
  if ((await reader.countEntries(KEPT_ENTRIES)) === 0) return feeds;
  return [...feeds, keptFeed(origin, await reader.countEntries({ ...KEPT_ENTRIES, unread: true }))];
}

/** Apps sort by this, so a date of 1970 or of next year would bury an entry or pin it. */
export const dateForApps = ({ published, arrived }: FullEntry): Date =>
  published && published.getTime() !== 0 && published.getTime() <= arrived.getTime() + DAY ? published : arrived;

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
  const picked = forReader(filter);
  if (!picked) return;
  const inFolder = async () =>
    (await appFeeds(call)).filter((feed) => feed.folder === folder && feed.unread).map(({ id }) => id);
  if (folder === undefined) await unlessGone(reader.markAllRead(picked));
  else for (const feed of await inFolder()) await markAllRead(call, { ...filter, feed });
}
