import { writeFeed } from "../../../formats/write/feed.js";
import { isWritableDate } from "../../../formats/write/requirements.js";
import { type AppEntry, dateForApps } from "../app-view.js";
import { type Call, seconds } from "../call.js";
import { folderOf, labelId, longId, stateId, stateOf } from "./ids.js";

/** Newsboat reads a state only under this scheme. */
const SCHEME = "http://www.google.com/reader/";

export const microseconds = (time: number): string => String(time * 1000);

function categoriesOf({ read, starred, tags, feed }: AppEntry): string[] {
  const ids = [stateId("reading-list")];
  if (read) ids.push(stateId("read"));
  if (starred) ids.push(stateId("starred"));
  if (feed.folder) ids.push(labelId(feed.folder));
  return [...new Set([...ids, ...tags.map(labelId)])];
}

function datesOf(entry: AppEntry) {
  const { updated, arrived } = entry;
  const stated = dateForApps(entry);
  const first = isWritableDate(stated) ? stated : arrived;
  return { published: first, updated: isWritableDate(updated) ? updated : first };
}

/** Nothing is null: one such field fails the whole answer in some apps. */
export function toItem(entry: AppEntry) {
  const { url, arrived, feed } = entry;
  const { published, updated } = datesOf(entry);
  return {
    id: longId(entry.id),
    title: entry.title,
    author: entry.author ?? "",
    published: seconds(published),
    updated: seconds(updated),
    crawlTimeMsec: String(arrived.getTime()),
    timestampUsec: microseconds(arrived.getTime()),
    canonical: [{ href: url }],
    alternate: [{ href: url, type: "text/html" }],
    summary: { direction: "ltr", content: entry.html },
    enclosure: entry.enclosures.map(({ url: href, type, length }) => ({
      href,
      type: type ?? "",
      length: Math.trunc(length ?? 0),
    })),
    categories: categoriesOf(entry),
    origin: { streamId: `feed/${feed.id}`, title: feed.title, htmlUrl: feed.siteUrl ?? "" },
  };
}

export function toAtom({ reader }: Call, stream: string, entries: AppEntry[], nextUrl?: string): string {
  const feed = stream.startsWith("feed/") ? entries[0]?.feed : undefined;
  const title = feed?.title ?? stateOf(stream) ?? folderOf(stream) ?? stream;
  const toEntry = (entry: AppEntry) => ({
    id: longId(entry.id),
    title: entry.title,
    url: entry.url,
    ...datesOf(entry),
    authors: [{ name: entry.author?.trim() || entry.feed.title }],
    content: entry.html,
    enclosures: entry.enclosures,
    // Without `fresh`, Newsboat would keep a read mark that was taken back elsewhere.
    categories: [...categoriesOf(entry), ...(entry.read ? [] : [stateId("fresh")])].map((term) => ({
      term,
      scheme: stateOf(term) && SCHEME,
      label: stateOf(term) ?? folderOf(term),
    })),
  });
  return writeFeed(
    {
      id: `tag:google.com,2005:reader/${encodeURIComponent(stream).replaceAll("%2F", "/")}`,
      title,
      siteUrl: feed?.siteUrl ?? undefined,
      updated: reader.now(),
      authors: [{ name: "Godwit" }],
      paging: { next: nextUrl },
      entries: entries.map(toEntry),
    },
    { format: "atom-1.0" },
  );
}
