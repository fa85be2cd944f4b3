// Reads entries in Google Reader's JSON, which FreshRSS, Inoreader, Feedly and Feedbin export too.
import { GodwitError, messageOf } from "../../../errors.js";
import type { Intake, SourceEntry } from "../staging.js";
import * as read from "./values.js";

const STATE = /^user\/[^/]*\/state\/com\.google\/(.*)/;
const LABEL = /^user\/[^/]*\/label\/(.*)/;
const FRESHRSS_EXPORTS = 50;
const CUT = `FreshRSS's ZIP has only the oldest ${FRESHRSS_EXPORTS} entries of a feed, so newer ones arrive unread. Its SQLite export has them all.`;

function parse(json: string, name: string): unknown {
  try {
    return JSON.parse(json);
  } catch (cause) {
    throw new GodwitError("damaged-file", `${name} is cut off or is not valid JSON: ${messageOf(cause)}.`, { cause });
  }
}

const linkOf = (item: read.Fields) =>
  [...read.records(item.alternate), ...read.records(item.canonical)].map(({ href }) => read.text(href)).find(Boolean) ??
  read.text(item.canonicalUrl ?? item.url);

const htmlOf = (value: unknown) => read.text(read.fields(value).content ?? value);

function toEntry(item: read.Fields, tags: string[]): Omit<SourceEntry, "read" | "starred"> {
  const enclosures = read.records(item.enclosure);
  // Google's own id says nothing of the publisher's. FreshRSS once wrote the publisher's in its place.
  const own = read.text(item.id)?.startsWith("tag:google.com,") ? undefined : item.id;
  return {
    id: read.unescaped(item.guid) ?? read.text(item.originId ?? own),
    url: linkOf(item),
    title: read.unescaped(item.title),
    content: htmlOf(item.content),
    summary: htmlOf(item.summary),
    published: read.date(item.published) ?? read.date(item.updated) ?? read.date(item.crawlTimeMsec),
    authors: read.authors(read.unescaped(item.author)?.split(";") ?? []),
    categories: read.categories(tags.filter((tag) => !tag.startsWith("user/"))),
    enclosures: enclosures.flatMap(({ href, type, length }) => read.enclosure(read.unescaped(href), type, length)),
  };
}

/**
 * Reads a stream as Google Reader, FreshRSS and Inoreader write it, or Feedly's and Feedbin's bare list of stars.
 * Gives the kind, or nothing where the JSON is something else.
 */
export async function readGoogleReader(intake: Intake, json: string, name: string) {
  const parsed = parse(json, name);
  const stream = read.fields(parsed);
  const items = Array.isArray(parsed) ? parsed : stream.items;
  if (!Array.isArray(items) || read.text(stream.version)?.includes("jsonfeed.org")) return undefined;
  // Feedbin's stars are plain. Other plain lists, which say what is starred in ways of their own, are not taken for it.
  const fits = (item: read.Fields) =>
    item.origin ||
    item.alternate ||
    item.canonical ||
    (items === parsed && item.url && "content" in item && !("starred" in item));
  if (items.length > 0 && !items.map(read.fields).some(fits)) return undefined;
  const id = read.text(stream.id) ?? "";
  const isFreshRss = id.includes("/org.freshrss/");
  // A feed's own stream holds its recent past. Any other is a choice of entries, and says nothing of the rest.
  const isWhole = /^feed\/|\/org\.freshrss\/feed\b|\/reading-list$/.test(id);
  const ofStars = /com\.google\/starred$|global\.saved$/.test(id);

  // Of a longer feed FreshRSS exports the entries that it got first. They say nothing of any that is dated after one of them.
  const isCut = isFreshRss && isWhole && items.length >= FRESHRSS_EXPORTS;
  const dates = isCut ? items.map((item) => read.date(read.fields(item).published)?.getTime() ?? Infinity) : [];
  const knownUpTo = dates.reduce((a, b) => Math.min(a, b), Infinity);
  if (isCut && !intake.warnings.includes(CUT)) intake.warnings.push(CUT);

  for (const item of items.map(read.fields)) {
    const origin = read.fields(item.origin);
    const tags = read.list(item.categories).flatMap((tag) => read.text(tag) ?? []);
    const states = tags.flatMap((tag) => STATE.exec(tag)?.[1] ?? []);
    const allStarred = ofStars || (items === parsed && states.length === 0);
    const entry = toEntry(item, tags);
    if (!entry.url && !entry.title && !entry.content && !entry.summary) {
      intake.blankEntries += 1;
      continue;
    }
    const address = read.text(origin.feedUrl) ?? (read.text(origin.streamId) ?? id).replace(/^feed\/(?=\D)/, "");
    const feed = intake.feed(address, {
      title: read.unescaped(origin.title),
      siteUrl: read.text(origin.htmlUrl),
      subscribe: isWhole,
    });
    await intake.add(feed, {
      ...entry,
      read: states.length > 0 || isFreshRss ? states.includes("read") : allStarred && item.unread !== true,
      starred: allStarred || states.includes("starred"),
      // Other readers also write a feed's folders as labels.
      tags: isFreshRss ? tags.flatMap((tag) => LABEL.exec(tag)?.[1] ?? []) : undefined,
      seenAt: isWhole ? Math.min(read.date(item.crawlTimeMsec)?.getTime() ?? intake.now, knownUpTo) : undefined,
    });
  }
  return isFreshRss ? "freshrss" : "google-reader";
}
