import { setImmediate } from "node:timers/promises";
import type { Entry, Feed } from "../../formats/model.js";
import { distinct, type Item, type Known, toContent, toItem } from "../../lifecycle/items.js";
import type { Listing } from "../../lifecycle/plan.js";
import { allKnown, knownFor } from "../../store/known.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";

// A document's entries beside the stored ones. For a long document the work is done in slices, between which the
// process answers requests and polls other feeds.

const SLICE = { entries: 1000, characters: 1_000_000 };

/** Consecutive parts of a list, each within both limits or a single entry. */
export function slices<Value>(values: Value[], sizeOf: (value: Value) => number, most: typeof SLICE): Value[][] {
  const parts: Value[][] = [];
  let [part, characters]: [Value[], number] = [[], Infinity];
  for (const value of values) {
    const size = sizeOf(value);
    characters += size;
    if (characters > most.characters || part.length >= most.entries) {
      [part, characters] = [[], size];
      parts.push(part);
    }
    part.push(value);
  }
  return parts;
}

const textLength = ({ content = "", summary = "" }: Entry) => content.length + summary.length;

export async function itemsOf({ entries }: Feed): Promise<Item[]> {
  const items: Item[] = [];
  for (const part of slices(entries, textLength, SLICE)) {
    if (items.length > 0) await setImmediate();
    items.push(...part.map(toItem));
  }
  return distinct(items);
}

export async function listingOf({ store }: Context, subscription: StoredSubscription, items: Item[]): Promise<Listing> {
  const everything = subscription.memory.imported && items.length > 0;
  const parts = slices(items, ({ entry }) => textLength(entry), SLICE);
  if (parts.length <= 1)
    return {
      items,
      known: await (everything ? allKnown(store, subscription.id) : knownFor(store, subscription.id, items)),
    };

  const known = new Map<number, Known>();
  for (const part of parts) {
    const found = await knownFor(store, subscription.id, part);
    for (const entry of found) {
      const before = known.get(entry.id);
      known.set(entry.id, before ? { ...entry, keys: [...new Set([...before.keys, ...entry.keys])] } : entry);
    }
    const stored = new Set(found.map(({ hash }) => hash));
    for (const item of part) if (!stored.has(item.hash)) item.content ??= toContent(item);
    await setImmediate();
  }
  return { items, known: everything ? await allKnown(store, subscription.id) : [...known.values()] };
}
