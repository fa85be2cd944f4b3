import { hash } from "node:crypto";
import { htmlToText } from "../formats/html-text.js";
import type { Entry } from "../formats/model.js";

/** What an entry is recognised by. */
export interface Traces {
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
export interface Sought extends Traces {
  keys: string[];
  keyedBy: "id" | "url" | "text";
  /** The key that its id would have with `http` and `https` swapped. */
  twinKey?: string;
}

/** An entry as a document lists it. */
export interface Item extends Sought {
  entry: Entry;
  /** `Details`, as JSON. */
  details: string;
}

/** A stored entry, or what is left of a pruned one. */
export interface Known extends Traces {
  id: number;
  keys: string[];
  pruned: boolean;
}

/** What is kept of an entry beside its row and its HTML. `summary` is here only where there is content too. */
export type Details = Pick<Entry, "id" | "summary" | "baseUrl" | "commentsUrl" | "image"> &
  Partial<Pick<Entry, "authors" | "categories" | "enclosures">> & { updated?: number };

/** An item with all that the store writes. */
export interface Content extends Traces {
  details: string;
  html: string;
  author: string | null;
  excerpt: string;
  /** For the search index. */
  text: string;
}

const MAX_TITLE = 2000;
const MAX_URL = 8192;
const EXCERPT = 200;

/** The start of the SHA-256, which is also how Miniflux keeps an id: its entries can be imported by key. */
export const keyOf = (text: string): string => hash("sha256", text, "hex").slice(0, 24);

export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  const lastSpace = text.lastIndexOf(" ", most);
  return `${text.slice(0, lastSpace > most - 30 ? lastSpace : most).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function tracesOf({ title, url, enclosure, published, bodyHash, hash }: Traces): Traces {
  return { title, url, enclosure, published, bodyHash, hash };
}

const htmlOf = (entry: Entry) => entry.content || entry.summary || "";
const usable = (url: string | undefined) => (url && url.length <= MAX_URL ? url : null);
const unlessEmpty = <Value>(list: Value[]) => (list.length > 0 ? list : undefined);

export function toItem(entry: Entry): Item {
  const html = htmlOf(entry);
  const title = shorten(entry.title ?? "", MAX_TITLE);
  const url = usable(entry.url);
  const enclosure = usable(entry.enclosures[0]?.url);
  const published = (entry.published ?? entry.updated)?.getTime() ?? null;
  const bodyHash = html && keyOf(html);
  const details = JSON.stringify({
    id: entry.id,
    summary: entry.summary === html ? undefined : entry.summary,
    baseUrl: entry.baseUrl === entry.url ? undefined : entry.baseUrl,
    commentsUrl: entry.commentsUrl,
    image: entry.image,
    updated: entry.updated?.getTime(),
    authors: unlessEmpty(entry.authors),
    categories: unlessEmpty(entry.categories),
    enclosures: unlessEmpty(entry.enclosures),
  } satisfies Details);
  const swapped = entry.id?.replace(/^http(s?):/, (_, secure) => (secure ? "http:" : "https:"));
  return {
    keys: [keyOf(entry.id || url || textClue({ title, enclosure, bodyHash }))],
    keyedBy: entry.id ? "id" : url ? "url" : "text",
    twinKey: swapped && swapped !== entry.id ? keyOf(swapped) : undefined,
    title,
    url,
    enclosure,
    published,
    bodyHash,
    hash: keyOf(`${title}\n${url}\n${published}\n${bodyHash}\n${details}`),
    entry,
    details,
  };
}

/** What tells apart entries that have neither an id nor a URL of their own. */
export function textClue({ title, enclosure, bodyHash }: Pick<Traces, "title" | "enclosure" | "bodyHash">): string {
  return title || enclosure ? `${title}\n${enclosure ?? ""}` : bodyHash;
}

/** A document's entries, each once. Of two versions the later one stands, in the place of the first. */
export function toItems(entries: Entry[]): Item[] {
  const items = new Map<string, Item>();
  for (const entry of entries) {
    const item = toItem(entry);
    const rest = entry.id ? "" : `${item.published}\n${item.bodyHash}\n${item.enclosure}`;
    const identity = `${item.keys[0]}\n${item.url}\n${item.title}\n${rest}`;
    const first = items.get(identity);
    if (!first || Number(entry.updated ?? 0) > Number(first.entry.updated ?? 0)) items.set(identity, item);
  }
  return [...items.values()];
}

/** Only for what is written: the plain text is the costly part. */
export function toContent({ entry, details, title, url, enclosure, published, bodyHash, hash }: Item): Content {
  const html = htmlOf(entry);
  const body = htmlToText(html);
  const summary = entry.summary && entry.summary !== html ? htmlToText(entry.summary) : "";
  const names = entry.authors.flatMap((author) => author.name ?? author.email ?? []);
  return {
    title,
    url,
    enclosure,
    published,
    bodyHash,
    hash,
    details,
    html,
    author: shorten(names.join(", "), EXCERPT) || null,
    excerpt: shorten(body || summary, EXCERPT),
    text: summary && !body.startsWith(summary) ? `${summary} ${body}` : body,
  };
}
