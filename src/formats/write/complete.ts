// Fills in the fields that a format requires and a feed lacks.
import { groupBy } from "../../groups.js";
import { digest } from "../../platform.js";
import { textToHtml } from "../escape.js";
import { htmlToText } from "../html-line.js";
import { parseWebUrl } from "../urls.js";
import { assertFormat } from "./feed.js";
import type { EntryInput, FeedFormat, FeedInput } from "./input.js";
import { hasAuthor, isWritableDate, REQUIRED, RSS_091_LIMITS, TYPED_ENCLOSURES } from "./requirements.js";
import { absolute, isBlank, isIri, isLanguage, shorten, UUID } from "./values.js";

/** What to fall back on where the feed itself gives nothing. */
export interface FeedDefaults {
  /** Where the feed is, or came from. */
  url?: string;
  /** The start of 1970 unless given: the clock would make each conversion differ. */
  updated?: Date;
  /** "en" unless given. */
  language?: string;
  /** A name. The feed's title unless given. */
  author?: string;
}

const MEDIA_TYPES = new Map(
  Object.entries({
    mp3: "audio/mpeg",
    m4a: "audio/mp4",
    ogg: "audio/ogg",
    opus: "audio/ogg",
    wav: "audio/wav",
    mp4: "video/mp4",
    m4v: "video/mp4",
    mov: "video/quicktime",
    webm: "video/webm",
    jpg: "image/jpeg",
    jpeg: "image/jpeg",
    png: "image/png",
    gif: "image/gif",
    webp: "image/webp",
    pdf: "application/pdf",
  }),
);

/**
 * A copy of the feed with what the format requires filled in from what the feed has, the same for the same input.
 * @example writeFeed(completeFeed(parseFeed(rss), "atom-1.0"), { format: "atom-1.0" })
 */
export function completeFeed(feed: FeedInput, format: FeedFormat, defaults: FeedDefaults = {}): FeedInput {
  assertFormat(format);
  const needs = REQUIRED[format].feed;
  const { entries = [] } = feed;
  const address = absolute(feed.selfUrl) ?? absolute(defaults.url);
  const site =
    fittingLink(feed.siteUrl, address, format) ??
    [address, feed.id, ...entries.map(({ url }) => url)].map(homePage).find(Boolean);
  const title = firstText(feed.title, shorten(feed.description ?? "", 80), homePage(site)?.split("/")[2]) ?? "Untitled";
  const result = { ...feed, title };
  if (needs.includes("siteUrl")) result.siteUrl = site ?? "about:blank";
  if (needs.includes("description")) result.description = firstText(feed.description) ?? title;
  if (feed.language) result.language = [feed.language.replaceAll("_", "-")].find(isLanguage);
  if (needs.includes("language")) result.language = firstText(result.language, defaults.language) ?? "en";
  if (format.startsWith("atom")) {
    const newest = newestDate([feed.published, ...entries.flatMap((entry) => [entry.updated, entry.published])]);
    result.updated = feed.updated ?? newest ?? defaults.updated ?? new Date(0);
    if (feed.id) result.id = asIri(feed.id, "");
    else if (needs.includes("id")) result.id = isIri(address) ? address : urn(feed.siteUrl, title);
    if (!hasAuthor(feed) && !entries.every(hasAuthor)) {
      result.authors = [{ name: firstText(feed.itunes?.author, defaults.author) ?? title }];
    }
  }
  // RSS 1.0 must have an item. For an empty feed, the site stands in.
  const listed = entries.length === 0 && needs.includes("entries") ? [{ title, url: result.siteUrl }] : entries;
  // Made ids rest on the feed's own id alone, so that they outlive a change of its title or address.
  const nextId = idMaker(feed.id ?? "", format, listed);
  return { ...result, entries: listed.map((entry) => completeEntry(entry, result, format, nextId(entry))) };
}

function completeEntry(entry: EntryInput, feed: FeedInput, format: FeedFormat, id: string | undefined): EntryInput {
  const needs = REQUIRED[format].entry;
  const result = { ...entry, id };
  const hasText = !isBlank(entry.summary) || !isBlank(entry.content);
  if (isBlank(entry.title) && (needs.includes("title") || (format === "rss-2.0" && !hasText))) {
    const text = firstText(htmlToText(entry.summary ?? ""), htmlToText(entry.content ?? ""), entry.url) ?? "Untitled";
    result.title = shorten(text.replace(/\s+/g, " ").trim(), 80);
  }
  if (needs.includes("url")) result.url = fittingLink(entry.url, feed.siteUrl, format) ?? feed.siteUrl;
  if (needs.includes("updated")) result.updated = entry.updated ?? entry.published ?? feed.updated;
  if (needs.includes("published")) result.published = entry.published ?? result.updated;
  if (format === "atom-1.0" ? isBlank(entry.url) : format === "json-1.1" && !hasText) {
    result.content = entry.content ?? entry.summary ?? textToHtml(entry.title ?? "");
  }
  if (TYPED_ENCLOSURES.includes(format)) {
    result.enclosures = entry.enclosures?.map((file) => (file.type ? file : { ...file, type: mediaType(file.url) }));
  }
  return result;
}

/** Gives each entry an id that the format accepts and that no earlier entry has: readers drop a repeated one. */
function idMaker(scope: string, format: FeedFormat, entries: readonly EntryInput[]) {
  const needsIri = format.startsWith("atom") || format === "rss-1.0";
  const uses = new Map<string, number>();
  const withoutIds = entries.filter(({ id }) => isBlank(id));
  const byUrl = groupBy(withoutIds, ({ url }) => url);
  return (entry: EntryInput): string | undefined => {
    if (!needsIri && format !== "json-1.1" && (format !== "rss-2.0" || !entry.id)) return entry.id;
    const given = firstText(entry.id, absolute(entry.url));
    let id = given && needsIri ? asIri(given, scope) : given;
    // As an id, a shared URL would pass to whichever entry is the newest.
    const sharesUrl = isBlank(entry.id) && byUrl.get(entry.url)?.length !== 1;
    if (!id || sharesUrl || uses.has(id)) {
      const { title, url, summary, content, enclosures } = entry;
      id = urn(scope, given, title, url, summary ?? content, enclosures?.[0]?.url);
    }
    const earlier = uses.get(id) ?? 0;
    uses.set(id, earlier + 1);
    return earlier === 0 ? id : urn(id, `${earlier}`);
  };
}

const firstText = (...texts: (string | undefined)[]) => texts.find((text) => !isBlank(text));

const asIri = (id: string, scope: string): string =>
  isIri(id) ? id : UUID.test(id) ? `urn:uuid:${id}` : urn(scope, id);

/** A UUID of version 8 (RFC 9562) from a hash of the parts. */
export function urn(...parts: (string | undefined)[]): string {
  const hex = digest("sha256", JSON.stringify(parts), "hex");
  return hex.replace(/^(.{8})(.{4}).(.{3}).(.{3})(.{12}).*/, "urn:uuid:$1-$2-8$3-8$4-$5");
}

function fittingLink(url: string | undefined, base: string | undefined, format: FeedFormat): string | undefined {
  const link = absolute(url?.trim(), base);
  return link && (format !== "rss-0.91" || link.length <= RSS_091_LIMITS.url) ? link : undefined;
}

function homePage(url: string | undefined): string | undefined {
  const origin = parseWebUrl(url)?.origin;
  return origin && `${origin}/`;
}

const mediaType = (url: string): string =>
  MEDIA_TYPES.get(/^[^?#]*\.(\w+)(?:[?#]|$)/.exec(url)?.[1]?.toLowerCase() ?? "") ?? "application/octet-stream";

export function newestDate(dates: (Date | undefined)[]): Date | undefined {
  let newest: Date | undefined;
  for (const date of dates) if (isWritableDate(date) && !(newest && newest >= date)) newest = date;
  return newest;
}
