import { type Content, type Item, type Known, toContent } from "./items.js";

export interface NewEntry extends Content {
  keys: string[];
  placedAt: number;
  datedAt: number;
  read: boolean;
  starred?: boolean;
}

/** The part of a plan that is about entries. */
export interface Arrivals {
  /** Oldest first, so that ids rise with the date. */
  add: NewEntry[];
  update: (Content & { id: number })[];
  /** New keys of stored entries. */
  aliases: { key: string; entryId: number }[];
  unchanged: number;
}

export interface Placing {
  now: number;
  /** For a first fetch, an import or a backfill: entries go to their stated date instead of the top. */
  byDate: boolean;
  /** Entries dated up to this time arrive as read. */
  readBefore?: number;
}

export const NO_ARRIVALS: Arrivals = { add: [], update: [], aliases: [], unchanged: 0 };

export function planArrivals(items: Item[], matches: Map<Item, Known>, { now, byDate, readBefore }: Placing): Arrivals {
  const arrivals: Arrivals = { add: [], update: [], aliases: [], unchanged: 0 };
  // Backwards, since documents list the newest first, and that order must stand where dates are equal.
  for (const item of items.toReversed()) {
    const known = matches.get(item);
    if (!known) {
      const datedAt = Math.min(item.published ?? now, now);
      const read = readBefore !== undefined && datedAt <= readBefore;
      arrivals.add.push({ keys: item.keys, placedAt: byDate ? datedAt : now, datedAt, read, ...toContent(item) });
      continue;
    }
    for (const key of item.keys) if (!known.keys.includes(key)) arrivals.aliases.push({ key, entryId: known.id });
    if (known.pruned || known.hash === item.hash) arrivals.unchanged += 1;
    else arrivals.update.push({ id: known.id, ...toContent(item) });
  }
  arrivals.add.sort((a, b) => a.datedAt - b.datedAt);
  return arrivals;
}
