// What a static host serves for a moved or deleted feed: a feed that any reader can show, with an entry that says so.
import { SECOND } from "../duration.js";
import { escapeHtml } from "../formats/escape.js";
import { newestDate, urn } from "../formats/write/complete.js";
import type { EntryInput, FeedInput } from "../formats/write/input.js";

interface Farewell {
  /** What the entry's id is made from: the feed's own. */
  id: string;
  date: Date;
}

/** Later than every entry that is out, so that readers list it first. It follows the clock only for lack of any date. */
export function farewellDate(feed: FeedInput, since: Date | undefined, now: Date): Date {
  const dates = feed.entries?.flatMap(({ published, updated }) => [published, updated]) ?? [];
  const newest = newestDate([since ? undefined : feed.updated, ...dates].filter((date) => date && date <= now));
  return newestDate([since, newest && new Date(newest.getTime() + SECOND)]) ?? now;
}

function farewellEntry({ title, authors }: FeedInput, date: Date): EntryInput {
  return { authors: authors?.length ? [] : [{ name: title }], published: date, updated: date };
}

/** The feed with its id and entries, its new address as `newUrl`, and an entry that names it. */
export function movedFeed(feed: FeedInput, location: string, { id, date }: Farewell): FeedInput {
  const link = escapeHtml(location);
  const entry = {
    ...farewellEntry(feed, date),
    // A corrected address is news to those who saw the wrong one.
    id: urn(id, "moved", location),
    title: `${feed.title} has moved to ${location}`,
    url: location,
    summary:
      `<p>This feed has moved to <a href="${link}">${link}</a>. ` +
      "If your reader has not followed it, subscribe to that address. Nothing more will appear at the old one.</p>",
  };
  const entries = [entry, ...(feed.entries ?? []).filter((other) => other.id !== entry.id)];
  // Whether it has ended is for the new address to say.
  return { ...feed, updated: date, newUrl: location, ended: undefined, entries };
}

/** Nothing of the feed but what readers know it by, the end marker, and an entry that says so. */
export function deletedFeed(feed: FeedInput, { id, date }: Farewell): FeedInput {
  const { title, siteUrl, selfUrl, language, podcast } = feed;
  const head = { id: feed.id, title, siteUrl, selfUrl, language, podcast: podcast && { guid: podcast.guid } };
  const entry = {
    ...farewellEntry(head, date),
    id: urn(id, "deleted"),
    title: `${title} has ended`,
    summary: "<p>Its publisher has removed this feed. Nothing more will appear here, so you can unsubscribe.</p>",
  };
  return { ...head, updated: date, ended: "expired", entries: [entry] };
}
