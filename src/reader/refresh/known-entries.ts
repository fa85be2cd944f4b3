// Reads what is stored that bears on a document. For a long document the work is done in slices, between which the
// process answers requests and polls other feeds.
import { setImmediate } from "node:timers/promises";
import type { Entry, Feed } from "../../formats/model.js";
import { slices } from "../../groups.js";
import { distinct, type Item, type KnownEntry, toContent, toItem } from "../../lifecycle/items.js";
import { permanentHop } from "../../lifecycle/moves.js";
import type { Listing } from "../../lifecycle/plan.js";
import { textOf } from "../../lifecycle/text.js";
import type { FetchResult } from "../../lifecycle/types.js";
import { allKnown, knownFor, readTexts } from "../../store/known.js";
import type { Session } from "../../store/store.js";
import { occupantsAt, type StoredSubscription } from "../../store/subscriptions.js";

const SLICE = { entries: 1000, characters: 1_000_000 };

const textLength = ({ content = "", summary = "" }: Entry) => content.length + summary.length;

/** An answer's entries, the stored ones that they may be, and any subscription at the address that it leads to. */
export async function knownEntries(
  session: Session,
  subscription: StoredSubscription,
  result: FetchResult,
): Promise<Listing> {
  const listing =
    result.kind === "feed"
      ? await listingOf(session, subscription, await itemsOf(result.feed))
      : { items: [], known: [] };
  const hop = permanentHop(subscription, result.hops);
  const [other] = hop ? await occupantsAt(session, subscription, hop.to) : [];
  if (!other) return listing;
  const urls = [other.url, ...(other.pollState.identity.formerUrls ?? [])];
  return { ...listing, occupant: { urls, titles: [other.customTitle, other.title] } };
}

export async function itemsOf(feed: Feed): Promise<Item[]> {
  const items: Item[] = [];
  for (const part of slices(feed.entries, textLength, SLICE)) {
    if (items.length > 0) await setImmediate();
    items.push(...part.map((entry) => toItem(entry, feed)));
  }
  return distinct(items);
}

export async function listingOf(
  session: Session,
  { id, pollState, polledAt }: StoredSubscription,
  items: Item[],
): Promise<Listing> {
  const parts = slices(items, ({ entry }) => textLength(entry), SLICE);
  // A new subscription has few entries or none. Another reader's may have nothing that an index could find them by.
  const all = (polledAt === null || pollState.imported) && items.length > 0 ? await allKnown(session, id) : undefined;
  const found = new Map<number, KnownEntry>();
  for (const part of parts) {
    const entries = all ?? (await knownFor(session, id, part, items.length));
    for (const entry of all ? [] : entries) {
      const before = found.get(entry.id);
      found.set(entry.id, before ? { ...entry, keys: [...new Set([...before.keys, ...entry.keys])] } : entry);
    }
    if (parts.length === 1) break;
    // The costly part of the plan, done ahead.
    const stored = new Set(entries.map(({ hash }) => hash));
    for (const item of part) if (!stored.has(item.hash)) item.content ??= toContent(item);
    await setImmediate();
  }
  const known = all ?? [...found.values()];
  const compared = known.length > 0 ? await readTexts(session, known, items) : [];
  if (parts.length === 1 || compared.length === 0) return { items, known };
  for (const part of slices([...compared, ...items], ({ html = "" }) => html.length, SLICE)) {
    for (const entry of part) textOf(entry);
    await setImmediate();
  }
  return { items, known };
}
