// What a delivery carries: the entry as it is now, or a made-up one for a test.

import { GodwitError } from "../../errors.js";
import { withoutLoneSurrogates } from "../../formats/characters.js";
import { escapeHtml } from "../../formats/escape.js";
import { shorten } from "../../lifecycle/items.js";
import type { DeliveryRow } from "../../store/destinations.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { fullEntries } from "../entries/full.js";
import { singleLine } from "../subscriptions/create.js";
import type { FullEntry } from "../types.js";

export interface Message {
  /** The same at every attempt, as is the timestamp. */
  id: string;
  type: "entry.matched" | "entry.starred" | "entry.sent" | "test";
  timestamp: Date;
  entry: Partial<FullEntry>;
  /** Without its address, which can be a secret. */
  feed: { id: number; title: string };
  /** One line each, short enough for every service. The title is never empty. */
  title: string;
  summary: string;
  link?: string;
}

const TYPES = { rule: "entry.matched", star: "entry.starred", user: "entry.sent", test: "test" } as const;
/** Discord and Linkding refuse a longer one. */
const LONGEST_LINK = 2048;

const TEST_TEXT = "If you can read this, entries will arrive too.";
export const TEST_ENTRY = {
  ...{ id: 0, feedId: 0, feedTitle: "Godwit", title: "A test from Godwit", url: "https://example.org/" },
  ...{ excerpt: TEST_TEXT, html: `<p>${TEST_TEXT}</p>` },
};

const line = (text: string, most: number) => shorten(singleLine(withoutLoneSurrogates(text)), most);

/** A link such as "#more" in an entry without a page of its own leads to its feed's address, with any secret in that. */
function withoutAddress(entry: FullEntry, feedUrl: string): FullEntry {
  const spellings = [feedUrl, escapeHtml(feedUrl)].map((text) => text.replace(/\W/g, "\\$&"));
  const address = new RegExp(`(?:${spellings.join("|")})(?![\\w/%-]|\\.\\w|\\?)`, "g");
  const hide = <Value>(value: Value): Value => {
    if (typeof value === "string") return value.replace(address, `${new URL(feedUrl).origin}/`) as Value;
    if (Array.isArray(value)) return value.map(hide) as Value;
    if (!value || typeof value !== "object" || value instanceof Date) return value;
    return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, hide(part)])) as Value;
  };
  return hide(entry);
}

async function entryOf(context: Context, id: number): Promise<FullEntry> {
  const [entry] = await fullEntries(context, [id]);
  if (!entry) throw new GodwitError("unsendable", "The entry was deleted before it could be sent.");
  const [feed] = await subscriptionsById(context.store, [entry.feedId]);
  // A page that is followed in place of a feed is its own site, and its entries may all link to it.
  return !feed || feed.settings.publicAddress || feed.siteUrl === feed.url ? entry : withoutAddress(entry, feed.url);
}

export async function composeMessage(context: Context, delivery: DeliveryRow): Promise<Message> {
  const entry = delivery.entryId === null ? TEST_ENTRY : await entryOf(context, delivery.entryId);
  // Many podcasts' episodes have only their audio.
  const link = entry.url ?? ("enclosures" in entry ? entry.enclosures[0]?.url : undefined);
  return {
    id: delivery.messageId,
    type: TYPES[delivery.cause],
    timestamp: new Date(delivery.createdAt),
    entry,
    feed: { id: entry.feedId, title: line(entry.feedTitle, 100) || "Untitled feed" },
    title: line(entry.title, 250) || line(entry.excerpt, 80) || "Untitled",
    summary: line(entry.excerpt, 300),
    link: link?.startsWith("http") && link.length <= LONGEST_LINK ? link : undefined,
  };
}
