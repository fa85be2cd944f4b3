import { hash } from "node:crypto";
import { type Described, describedEnclosures } from "../formats/body/enclosures.js";
import { leadPicture } from "../formats/body/lead-picture.js";
import { startOfText } from "../formats/html-line.js";
import type { Entry, Feed } from "../formats/model.js";
import type { FullEntry } from "../model/entry.js";

/** What an entry is recognised by. */
export interface EntryFingerprint {
  title: string;
  url: string | null;
  enclosure: string | null;
  published: number | null;
  /** Empty where there is no body. */
  bodyHash: string;
  /** Of all that is stored. Empty for an entry imported without its id, until a document lists it. */
  hash: string;
}

/** Something to look for among the stored entries. */
export interface Matchable extends EntryFingerprint {
  keys: string[];
  keyedBy: "id" | "url" | "text";
  html?: string;
  /** As its document has it. Stored entries that are sought in a merge have none. */
  entry?: Entry;
}

/** An entry as a document lists it. */
export interface Item extends Matchable {
  entry: Entry;
  html: string;
  /** `Details`, as JSON. */
  details: string;
  /** Where it has been worked out ahead of the plan. */
  content?: Content;
}

/** A stored entry, or what is left of a pruned one. */
export interface KnownEntry extends EntryFingerprint {
  id: number;
  keys: string[];
  pruned: boolean;
  /** This and `stored` are read only for entries that may have been edited. */
  html?: string;
  stored?: {
    details: string;
    /** The user has starred it. */
    kept: boolean;
    edited: FullEntry["edited"];
    /** Oldest first. */
    versions: { title: string; bodyHash: string; seenAt: number }[];
  };
}

/** What is kept of an entry beside its row and its HTML. `summary` is here only where there is content too. */
export type Details = Pick<Entry, "id" | "summary" | "baseUrl" | "commentsUrl" | "image"> &
  Partial<Pick<Entry, "authors" | "categories">> & { enclosures?: Described[]; updated?: number };

/** An item with all that the store writes. */
export interface Content extends EntryFingerprint {
  details: string;
  html: string;
  author: string | null;
  excerpt: string;
  picture: string | null;
}

const MAX_TITLE = 2000;
const MAX_URL = 8192;
const EXCERPT = 200;
/** Room for pictures that are written into the text. What it costs to make HTML safe goes by its tags. */
const MAX_HTML = { characters: 5_000_000, tags: 50_000 };
/** The characters of each list. */
const MAX_LIST = { authors: 8000, categories: 16_000, enclosures: 64_000 };
/** The characters of its feed's authors and base URL that each entry may repeat, and that all may together beyond that. */
const INHERITED = { each: 120, together: 500_000 };
const CUT = "<p><em>[This entry is too long to keep whole. The rest is on its site.]</em></p>";

/** The start of the SHA-256, which is also how Miniflux keeps an id: its entries can be imported by key. */
export const keyOf = (text: string): string => hash("sha256", text, "hex").slice(0, 24);

export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const lastSpace = text.lastIndexOf(" ", most);
  return `${text.slice(0, lastSpace > most - 30 ? lastSpace : most).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function fingerprintOf(entry: EntryFingerprint): EntryFingerprint {
  const { title, url, enclosure, published, bodyHash, hash } = entry;
  return { title, url, enclosure, published, bodyHash, hash };
}

function withinLimits(html: string): string {
  if (html.length <= MAX_HTML.tags) return html;
  let at = html.indexOf("<");
  for (let tags = 0; at >= 0 && tags < MAX_HTML.tags; tags++) at = html.indexOf("<", at + 1);
  const end = Math.min(at < 0 ? html.length : at, MAX_HTML.characters);
  if (end === html.length) return html;
  const lastTag = html.lastIndexOf("<", end - 1);
  const insideTag = lastTag > html.lastIndexOf(">", end - 1);
  return html.slice(0, insideTag ? lastTag : end).replace(/[\ud800-\udbff]$/, "") + CUT;
}

/** The start of a list, as far as there is room for its text. Nothing where that is empty. */
function fitting<Value extends object>(list: Value[], room: number): Value[] | undefined {
  if (list.length === 0) return undefined;
  let left = room;
  const end = list.findIndex((value) => {
    for (const field of Object.values(value)) left -= 10 + (typeof field === "string" ? field.length : 0);
    return left < 0;
  });
  return end === 0 ? undefined : end < 0 ? list : list.slice(0, end);
}

const htmlOf = (entry: Entry) => withinLimits(entry.content || entry.summary || "");
const summaryOf = ({ content, summary }: Entry) =>
  content && summary && summary !== content ? withinLimits(summary) : undefined;
const usable = (url: string | undefined, room = MAX_URL) => (url && url.length <= Math.min(room, MAX_URL) ? url : null);

/** `feed` is the document's, where the entry may have its authors and base URL from there. */
export function toItem(entry: Entry, feed?: Pick<Feed, "entries" | "authors">): Item {
  const inheritedRoom = INHERITED.each + INHERITED.together / (feed?.entries.length ?? 1);
  const inherits = entry.authors[0] !== undefined && entry.authors[0] === feed?.authors[0];
  const html = htmlOf(entry);
  const title = shorten(entry.title ?? "", MAX_TITLE);
  const url = usable(entry.url);
  const enclosure = usable(entry.enclosures[0]?.url);
  const published = (entry.published ?? entry.updated)?.getTime() ?? null;
  const bodyHash = html && keyOf(html);
  const details = JSON.stringify({
    id: usable(entry.id) ?? undefined,
    summary: summaryOf(entry),
    baseUrl:
      entry.baseUrl === entry.url ? undefined : (usable(entry.baseUrl, inheritedRoom + html.length) ?? undefined),
    commentsUrl: usable(entry.commentsUrl) ?? undefined,
    image: usable(entry.image) ?? undefined,
    updated: entry.updated?.getTime(),
    authors: fitting(entry.authors, Math.min(MAX_LIST.authors, inherits ? inheritedRoom : Infinity)),
    categories: fitting(entry.categories, MAX_LIST.categories),
    enclosures: fitting(describedEnclosures(entry), MAX_LIST.enclosures),
  } satisfies Details);
  return {
    keys: [keyOf(entry.id || url || textClue({ title, enclosure, bodyHash }))],
    keyedBy: entry.id ? "id" : url ? "url" : "text",
    title,
    url,
    enclosure,
    published,
    bodyHash,
    hash: keyOf(`${title}\n${url}\n${published}\n${bodyHash}\n${details}`),
    entry,
    html,
    details,
  };
}

/** The key that its id would have with `http` and `https` swapped. */
export function twinKeyOf({ entry }: Matchable): string | undefined {
  const swapped = entry?.id?.replace(/^http(s?):/, (_, secure) => (secure ? "http:" : "https:"));
  return swapped && swapped !== entry?.id ? keyOf(swapped) : undefined;
}

/** What tells apart entries that have neither an id nor a URL of their own. */
export function textClue({
  title,
  enclosure,
  bodyHash,
}: Pick<EntryFingerprint, "title" | "enclosure" | "bodyHash">): string {
  return title || enclosure ? `${title}\n${enclosure ?? ""}` : bodyHash;
}

/** A document's entries, each once. Of two versions the later one stands, in the place of the first. */
export function distinct(listed: Item[]): Item[] {
  if (new Set(listed.map(({ keys }) => keys[0])).size === listed.length) return listed;
  const items = new Map<string, Item>();
  for (const item of listed) {
    const { entry } = item;
    const rest = entry.id ? "" : `${item.published}\n${item.bodyHash}\n${item.enclosure}`;
    const identity = `${item.keys[0]}\n${item.url}\n${item.title}\n${rest}`;
    const first = items.get(identity);
    if (!first || Number(entry.updated ?? 0) > Number(first.entry.updated ?? 0)) items.set(identity, item);
  }
  return [...items.values()];
}

/** What lists show of an entry's body. It is the costly part, and so only for what is written. */
export function previewOf(html: string, details: string, url: string | null) {
  const { summary = "", authors = [], image, enclosures = [], baseUrl }: Details = JSON.parse(details);
  const names = authors
    .slice(0, EXCERPT)
    .flatMap((author) => (author.name ?? author.email)?.slice(0, 2 * EXCERPT) ?? []);
  return {
    author: shorten(names.join(", "), EXCERPT) || null,
    excerpt: shorten(startOfText(html, EXCERPT) || startOfText(summary, EXCERPT), EXCERPT),
    picture: leadPicture({ html, image, enclosures, baseUrl: baseUrl ?? url ?? undefined }),
  };
}

export function toContent(item: EntryFingerprint & Pick<Item, "html" | "details" | "content">): Content {
  if (item.content) return item.content;
  const { title, url, enclosure, published, bodyHash, hash, details, html } = item;
  const { author, excerpt, picture } = previewOf(html, details, url);
  return { title, url, enclosure, published, bodyHash, hash, details, html, author, excerpt, picture };
}
