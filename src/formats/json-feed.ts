import { decodeReferences, withoutControls, withoutLoneSurrogates } from "./characters.js";
import { parseDate } from "./dates.js";
import { FeedError } from "./errors.js";
import { textToHtml } from "./escape.js";
import { repairJson } from "./json-repair.js";
import { checkCount } from "./limits.js";
import type { Enclosure, Entry, Feed, Person } from "./model.js";
import { Repairs } from "./repairs.js";
import { baseFrom, isWebUrl, Resolver } from "./urls.js";
import { collect, compact, compactOrNone, inheritAuthors, isRecord, type Json, toNumber } from "./values.js";

/** Publishers give one value where a list is due, and PHP writes a list with gaps as an object with numbers for keys. */
function listOf(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  if (isRecord(value) && Object.keys(value).every((key) => /^\d+$/.test(key))) return Object.values(value);
  return value == null ? [] : [value];
}

function textOf(value: unknown): string | undefined {
  if (typeof value !== "string") return typeof value === "number" ? String(value) : undefined;
  return withoutLoneSurrogates(withoutControls(value)).trim() || undefined;
}

function htmlFromText(value: unknown): string | undefined {
  const text = textOf(value);
  return text && textToHtml(text);
}

function parseJson(text: string, start: number, repairs: Repairs): unknown {
  // A numeric id of more than 15 digits would lose its last ones, and become the same as its neighbours'.
  const parse = (json: string): unknown => {
    const value: unknown = JSON.parse(json);
    const items = isRecord(value) ? listOf(value.items) : [];
    const isLossy = items.some(
      (item) => isRecord(item) && typeof item.id === "number" && !Number.isSafeInteger(item.id),
    );
    return isLossy ? JSON.parse(json.replace(/(?<!\\)("id"\s*:\s*)(-?\d[\d.eE+-]*)/g, '$1"$2"')) : value;
  };
  try {
    return parse(text.slice(start));
  } catch {
    const repaired = repairJson(text, start, repairs);
    try {
      return parse(repaired);
    } catch (cause) {
      throw new FeedError("not-a-feed", "The document is not valid JSON, so it cannot be read as a JSON Feed.", {
        cause,
      });
    }
  }
}

/** Reads the JSON Feed whose opening brace is at `start`. */
export function readJsonFeed(text: string, start: number, url: string | undefined): Feed {
  const repairs = new Repairs();
  if (text.slice(0, start).trim()) repairs.note("junk-before-root", 0);
  const json = parseJson(text, start, repairs);
  if (!isRecord(json) || !isJsonFeed(json))
    throw new FeedError("not-a-feed", "The document is JSON, but not a JSON Feed.");

  const base = url ?? baseFrom(textOf(json.feed_url)) ?? baseFrom(textOf(json.home_page_url));
  const urls = new Resolver(text.length, () => repairs.note("long-base", start));
  const urlOf = (value: unknown) => urls.resolve(textOf(value), base);
  // A title is plain text, but WordPress and others escape it as HTML. Godwit does not.
  const titleOf = (value: unknown) => textOf(json._godwit ? value : decodeReferences(textOf(value) ?? ""));
  let searched = 0;
  const dateOf = (value: unknown) => {
    const written = textOf(value);
    const date = written ? parseDate(written) : undefined;
    if (written && !date && searched++ < 10) repairs.note("bad-date", Math.max(0, text.indexOf(written)));
    return date;
  };
  const personOf = (value: unknown): Person | undefined =>
    compactOrNone(isRecord(value) ? { name: textOf(value.name), url: urlOf(value.url) } : { name: textOf(value) });
  const authorsOf = (owner: Json) => {
    const authors = collect(listOf(owner.authors), personOf);
    return authors.length > 0 ? authors : collect(listOf(owner.author), personOf);
  };
  const enclosureOf = (value: unknown): Enclosure | undefined => {
    const attachment = isRecord(value) ? value : { url: value };
    const address = urlOf(attachment.url);
    const length = toNumber(textOf(attachment.size_in_bytes));
    return address ? compact({ url: address, type: textOf(attachment.mime_type), length }) : undefined;
  };

  const entryOf = (item: unknown): Entry | undefined => {
    if (!isRecord(item)) return undefined;
    const id = textOf(item.id);
    const link = urlOf(item.url) ?? urlOf(item.external_url);
    if (!id) repairs.note("missing-id", start);
    return compact({
      id,
      url: link,
      title: titleOf(item.title),
      summary: htmlFromText(item.summary),
      content: textOf(item.content_html) ?? htmlFromText(item.content_text),
      baseUrl: (link && isWebUrl(link) ? baseFrom(link) : undefined) ?? urls.allow(base),
      published: dateOf(item.date_published),
      updated: dateOf(item.date_modified),
      image: urlOf(item.image) ?? urlOf(item.banner_image),
      authors: authorsOf(item),
      contributors: [],
      categories: collect(listOf(item.tags), textOf).map((term) => ({ term })),
      enclosures: collect(listOf(item.attachments), enclosureOf),
    });
  };

  checkCount(listOf(json.items).length);
  const entries = collect(listOf(json.items), entryOf);
  const image = urlOf(json.icon);
  const feed = compact<Feed>({
    format: "json",
    version: /1\.1/.test(textOf(json.version) ?? "") ? "1.1" : "1.0",
    id: isRecord(json._godwit) ? textOf(json._godwit.id) : undefined,
    title: titleOf(json.title),
    description: textOf(json.description),
    siteUrl: urlOf(json.home_page_url),
    selfUrl: urlOf(json.feed_url),
    language: textOf(json.language),
    image: image ? { url: image } : undefined,
    icon: urlOf(json.favicon),
    skipHours: [],
    skipDays: [],
    authors: authorsOf(json),
    contributors: [],
    categories: [],
    hubs: collect(listOf(json.hubs), (hub) =>
      isRecord(hub) && !/cloud/i.test(textOf(hub.type) ?? "") ? urlOf(hub.url) : undefined,
    ),
    paging: compactOrNone({ next: urlOf(json.next_url) }),
    newUrl: isRecord(json._godwit) ? urlOf(json._godwit.new_url) : undefined,
    ended: json.expired === true ? "expired" : undefined,
    warnings: repairs.toWarnings(text),
    entries,
  });
  inheritAuthors(feed);
  return feed;
}

/** By its version, or by its shape where the version is missing. Many APIs have a title and items too. */
function isJsonFeed(json: Json): boolean {
  if (/jsonfeed\.org/i.test(textOf(json.version) ?? "")) return true;
  if (!Array.isArray(json.items)) return false;
  const hasContent = (item: unknown) => isRecord(item) && ("content_html" in item || "content_text" in item);
  return "home_page_url" in json || "feed_url" in json || json.items.some(hasContent);
}
