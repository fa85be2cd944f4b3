// Feeds and entries as both APIs show them. Apps insist that each entry has a feed that is listed.
import { DAY } from "../../duration.js";
import { escapeHtml } from "../../formats/escape.js";
import type { Reader } from "../../reader/reader.js";
import type { EntryFilter, EntrySummary, FullEntry, Subscription } from "../../reader/types.js";
import type { Call } from "./call.js";

/** The feed that holds the starred and tagged entries of removed feeds. The highest id that an app with 32-bit ids can hold. */
export const REMOVED_FEEDS_ID = 2 ** 31 - 1;

const KEPT_OF_REMOVED_FEEDS = { ofRemovedFeeds: true, kept: true };

/** An app takes an entry that is missing from the unread ones for read, so quiet feeds stay in. */
export const ALL_FEEDS = { withNotices: true, withQuiet: true };

/** Most apps never read an item's enclosures, and Fever has none. */
const HTML_OPTIONS = { attachments: true };

export type AppFeed = Pick<
  Subscription,
  "id" | "title" | "url" | "siteUrl" | "folder" | "unread" | "lastPollAt" | "builtIn"
>;
export type AppEntry = FullEntry & { feed: AppFeed; url: string };

/** The folder of the feeds that have none, where an app insists on one. */
export const UNFILED = "Unfiled";

/** Read You reads titles as HTML, and would drop the `<T>` of `Vec<T>`. The others would show the escapes. */
const asTitle = ({ app }: Call, text: string): string => (app === "Read You" ? escapeHtml(text) : text);

function removedFeedStars(origin: string, unread = 0): AppFeed {
  const [title, url] = ["Stars of removed feeds", `${origin}/starred`];
  return { id: REMOVED_FEEDS_ID, title, url, siteUrl: url, folder: null, unread, lastPollAt: null, builtIn: true };
}

async function subscribed(call: Call, ids?: number[]): Promise<AppFeed[]> {
  const url = `${call.origin}/notices`;
  return (await call.reader.feeds({ withNotices: true, ids })).map((feed) =>
    feed.builtIn ? { ...feed, url, siteUrl: url } : { ...feed, title: asTitle(call, feed.title) },
  );
}

/** A filter as the reader takes it, which does not know `REMOVED_FEEDS_ID`. */
export const forReader = (filter: EntryFilter): EntryFilter =>
  filter.feed === REMOVED_FEEDS_ID
    ? { ...filter, feed: undefined, ...KEPT_OF_REMOVED_FEEDS }
    : { ...filter, ...ALL_FEEDS };

/** The subscriptions, and each built-in feed that has entries. */
export async function appFeeds(call: Call): Promise<AppFeed[]> {
  const { reader, origin } = call;
  const feeds = await subscribed(call);
  if ((await reader.countEntries(KEPT_OF_REMOVED_FEEDS)) === 0) return feeds;
  return [...feeds, removedFeedStars(origin, await reader.countEntries({ ...KEPT_OF_REMOVED_FEEDS, unread: true }))];
}

/** Apps sort by this, so a date of 1970 or of next year would bury an entry or pin it. */
export const dateForApps = ({ published, arrived }: EntrySummary): Date =>
  published && published.getTime() !== 0 && published.getTime() <= arrived.getTime() + DAY ? published : arrived;

export const foldersOf = (feeds: AppFeed[]): string[] => [...new Set(feeds.flatMap(({ folder }) => folder ?? []))];

/** An entry that was merged into another comes under the id that was asked for, which is the one the app knows. */
async function entriesAsAsked(reader: Reader, ids: number[]): Promise<FullEntry[]> {
  const found = await reader.fullEntries(ids, HTML_OPTIONS);
  const byId = new Map(found.map((entry) => [entry.id, entry]));
  const missing = ids.filter((id) => !byId.has(id));
  for (const id of found.length > ids.length - missing.length ? missing : []) {
    const [entry] = await reader.fullEntries([id], HTML_OPTIONS);
    if (entry) byId.set(id, { ...entry, id });
  }
  return ids.flatMap((id) => byId.get(id) ?? []);
}

/** Readrops fails a whole sync on an empty title. */
const titleOf = ({ title, excerpt }: FullEntry): string =>
  title.trim() || /^.{1,80}(?= |$)|^.{80}/su.exec(excerpt.trim())?.[0] || "Untitled";

/** In the order given. Unknown ids are left out, as is a removed feed's entry that has lost its star and its tags. */
export async function appEntries(call: Call, given: number[]): Promise<AppEntry[]> {
  const entries = await entriesAsAsked(call.reader, [...new Set(given)]);
  const ids = entries.map(({ feedId }) => feedId);
  const feeds = new Map((await subscribed(call, ids)).map((feed) => [feed.id, feed]));
  return entries.flatMap((entry) => {
    const subscription = feeds.get(entry.feedId);
    if (!subscription && !entry.starred && entry.tags.length === 0) return [];
    const feed = subscription ?? removedFeedStars(call.origin);
    const title = asTitle(call, titleOf(entry));
    if (subscription?.builtIn) {
      const link = `<p><a href="${escapeHtml(feed.url)}">Open your notices in Godwit</a></p>`;
      return { feed, ...entry, title, url: feed.url, html: entry.html + link };
    }
    // Fluent Reader stops syncing at an entry without a link.
    const url = entry.url ?? `${call.origin}/all?entry=${entry.id}`;
    return { feed, ...entry, title, url, html: entry.articleHtml || entry.html };
  });
}

/** The reader's filters for marking a list. Apps show `A/B` as a folder beside `A`, so marking `A` must spare it. */
export async function filtersToMark(call: Call, { folder, ...filter }: EntryFilter): Promise<EntryFilter[]> {
  const feeds =
    folder === undefined
      ? [filter.feed]
      : (await appFeeds(call)).filter((feed) => feed.folder === folder && feed.unread).map(({ id }) => id);
  return feeds.map((feed) => forReader({ ...filter, feed }));
}
