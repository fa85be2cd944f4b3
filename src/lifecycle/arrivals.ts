// What a document adds to the stored entries, and changes in them.
import { type Edit, type Editing, planEdit } from "./edits.js";
import { type Content, type Item, type KnownEntry, toContent } from "./items.js";

export interface NewEntry extends Content {
  keys: string[];
  placedAt: number;
  datedAt: number;
  read: boolean;
  starred?: boolean;
  /** What only an import knows of it, by column, such as when it arrived and was read. */
  restored?: Record<string, number | string | null>;
}

/** `new` entries were published since the last poll. The others are a subscription's `first`, or its past. */
export type ArrivalKind = "new" | "first" | "import" | "backfill";

/** The part of a plan that is about entries. */
export interface Arrivals {
  kind: ArrivalKind;
  /** Oldest first, so that ids rise with the date. */
  add: NewEntry[];
  update: Edit[];
  /** New keys of stored entries. */
  aliases: { key: string; entryId: number }[];
  unchanged: number;
}

export interface Placing extends Editing {
  /** The place in the list of what arrives now. */
  placedAt: number;
  /** All but `new` entries go to their stated date instead of the top. */
  kind: ArrivalKind;
  /** Entries dated up to this time arrive as read. */
  readBefore?: number;
}

export const NO_ARRIVALS: Arrivals = { kind: "new", add: [], update: [], aliases: [], unchanged: 0 };

export function planArrivals(items: Item[], matches: Map<Item, KnownEntry>, placing: Placing): Arrivals {
  const { placedAt, kind, readBefore } = placing;
  const arrivals: Arrivals = { kind, add: [], update: [], aliases: [], unchanged: 0 };
  // Backwards, since documents list the newest first, and that order must stand where dates are equal.
  for (const item of items.toReversed()) {
    const known = matches.get(item);
    if (!known) {
      const datedAt = Math.min(item.published ?? placedAt, placedAt);
      const read = readBefore !== undefined && datedAt <= readBefore;
      const place = kind === "new" ? placedAt : datedAt;
      arrivals.add.push({ keys: item.keys, placedAt: place, datedAt, read, ...toContent(item) });
      continue;
    }
    for (const key of item.keys) if (!known.keys.includes(key)) arrivals.aliases.push({ key, entryId: known.id });
    if (known.pruned || known.hash === item.hash) arrivals.unchanged += 1;
    else arrivals.update.push(planEdit(item, known, placing));
  }
  arrivals.add.sort((a, b) => a.datedAt - b.datedAt);
  return arrivals;
}
