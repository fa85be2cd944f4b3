// What each format requires of a feed, and the check for it.
import { GodwitError } from "../../errors.js";
import type { EntryInput, FeedFormat, FeedInput } from "./input.js";
import { absolute, isBlank, isIri, nameOf } from "./values.js";

/** RSS 0.91's most items, and most characters in each element. */
export const RSS_091_LIMITS = {
  items: 15,
  url: 500,
  title: 100,
  description: 500,
  imageDescription: 100,
  inputName: 20,
  /** `copyright`, `managingEditor` and `webMaster`. */
  credit: 100,
  rating: 500,
};

/** Fields that must be there. Of an inner list, any one will do. */
type Needs<T> = (keyof T | (keyof T)[])[];

const CHANNEL: Needs<FeedInput> = ["title", "siteUrl", "description"];

export const REQUIRED: Record<FeedFormat, { feed: Needs<FeedInput>; entry: Needs<EntryInput> }> = {
  "rss-0.91": { feed: [...CHANNEL, "language"], entry: ["title", "url"] },
  "rss-0.92": { feed: CHANNEL, entry: [] },
  "rss-1.0": { feed: [...CHANNEL, "entries"], entry: ["title", "url"] },
  "rss-2.0": { feed: CHANNEL, entry: [["title", "summary", "content"]] },
  "atom-0.3": { feed: ["title", "siteUrl", "updated"], entry: ["id", "title", "url", "published", "updated"] },
  "atom-1.0": { feed: ["id", "title", "updated"], entry: ["id", "title", "updated", ["content", "url"]] },
  "json-1.1": { feed: ["title"], entry: ["id", ["content", "summary"]] },
};

/** The formats in which an enclosure must state its media type. */
export const TYPED_ENCLOSURES: readonly FeedFormat[] = ["rss-0.92", "rss-1.0", "rss-2.0", "atom-0.3", "json-1.1"];

const [EARLIEST, LATEST] = [Date.parse("0000-01-01T00:00:00Z"), Date.parse("9999-12-31T23:59:59.999Z")];

export const isWritableDate = (date: unknown): date is Date =>
  date instanceof Date && date.getTime() >= EARLIEST && date.getTime() <= LATEST;

export const hasAuthor = ({ authors }: FeedInput | EntryInput): boolean => authors?.some(nameOf) ?? false;

const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

function has<T>(owner: T, field: keyof T): boolean {
  const value = owner[field];
  // An empty text is a statement that there is nothing to say; an empty title, id or address is none.
  if (typeof value === "string") return field === "description" || field === "content" || !isBlank(value);
  return Array.isArray(value) ? value.length > 0 : value != null;
}

/** Throws unless the format can be written from the feed, and names the field that stands in the way. */
export function assertWritable(feed: FeedInput, format: FeedFormat): void {
  const isAtom = format.startsWith("atom");
  const missing = (field: string) =>
    new GodwitError("missing-field", `${format} requires ${field}. Set it, or let completeFeed fill it in.`);
  const invalid = (field: string, rule: string) => new GodwitError("invalid-field", `${field} must be ${rule}.`);

  // An untyped caller's `authors: ["Ann"]` must not vanish in silence.
  function assertList(list: readonly unknown[] | undefined, path: string, field: string, shape: string): void {
    if (list == null || (Array.isArray(list) && list.every(isObject))) return;
    throw invalid(`${path}.${field}`, `a list of ${shape}`);
  }

  function assertFields<T extends FeedInput | EntryInput>(owner: T, path: string, needs: Needs<T>): void {
    for (const need of needs) {
      if (Array.isArray(need) ? need.some((field) => has(owner, field)) : has(owner, need)) continue;
      const fields = [need].flat().map((field) => `${path}.${String(field)}`);
      throw missing(fields.join(" or "));
    }
    const { title, authors, contributors, categories, unknownElements } = owner;
    if (title != null && typeof title !== "string") throw invalid(`${path}.title`, "a string");
    assertList(authors, path, "authors", "{ name, email, url }");
    assertList(contributors, path, "contributors", "{ name, email, url }");
    assertList(categories, path, "categories", "{ term, scheme, label }");
    assertList(unknownElements, path, "unknownElements", "{ name, namespace, attributes, text, children }");
    const unnamed = categories?.findIndex(({ term }) => typeof term !== "string") ?? -1;
    if (unnamed >= 0) throw invalid(`${path}.categories[${unnamed}].term`, "a string");
    if (owner.published != null && !isWritableDate(owner.published)) throw invalid(`${path}.published`, "a valid Date");
    if (owner.updated != null && !isWritableDate(owner.updated)) throw invalid(`${path}.updated`, "a valid Date");
    if (isAtom && owner.id && !isIri(owner.id)) {
      throw invalid(`${path}.id`, `an absolute URI in ${format}, such as one from mintTag`);
    }
  }

  function assertLink(url: string | undefined, path: string): void {
    const link = absolute(url, feed.siteUrl);
    if (!link) throw invalid(path, `a whole URL in ${format}, such as https://example.org/`);
    if (format === "rss-0.91" && link.length > RSS_091_LIMITS.url) {
      throw invalid(path, `at most ${RSS_091_LIMITS.url} characters long in ${format}`);
    }
  }

  if (!isObject(feed)) throw invalid("feed", "an object");
  assertList(feed.entries, "feed", "entries", "objects");
  assertFields(feed, "feed", REQUIRED[format].feed);
  if (format.startsWith("rss")) assertLink(feed.siteUrl, "feed.siteUrl");
  const base = feed.syndication?.updateBase;
  if (base != null && !isWritableDate(base)) throw invalid("feed.syndication.updateBase", "a valid Date");
  const needsAuthors = isAtom && !hasAuthor(feed);
  feed.entries?.forEach((entry, index) => {
    const path = `entries[${index}]`;
    if (format === "rss-0.91" && index >= RSS_091_LIMITS.items) return;
    assertFields(entry, path, REQUIRED[format].entry);
    if (format === "rss-0.91" || format === "rss-1.0") assertLink(entry.url, `${path}.url`);
    if (needsAuthors && !hasAuthor(entry)) throw missing(`feed.authors or ${path}.authors`);
    assertList(entry.enclosures, path, "enclosures", "{ url, type, length }");
    entry.enclosures?.forEach(({ url, type }, position) => {
      if (!url) throw missing(`${path}.enclosures[${position}].url`);
      if (!type && TYPED_ENCLOSURES.includes(format)) throw missing(`${path}.enclosures[${position}].type`);
    });
  });
}
