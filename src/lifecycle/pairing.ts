// What the rules for matching entries share: the pairs found so far, and ways to compare links and dates.

import { HOUR } from "../duration.js";
import { withoutTracking } from "../formats/tracking.js";
import { groupBy } from "../groups.js";
import { bareLink } from "../links.js";
import type { KnownEntry, Matchable } from "./items.js";

export interface Evidence {
  /** The items are all that the feed lists, so a stored entry that is not among them may have changed its key. */
  whole: boolean;
  /** They come from another address or under another feed id, so an id like "1" may belong to another entry. */
  elsewhere?: boolean;
  /** They come from a page and the stored entries from a feed, or the reverse, so only links and titles are alike. */
  otherSource?: boolean;
  /** How many entries the feed listed last time. */
  listed?: number;
}

/** What two entries must have in common, as one text. Nothing where an entry lacks a part of it. */
export type Clue = (entry: Matchable | KnownEntry) => string | null | false;

/** Items and stored entries, each paired once at most. */
export class Pairs<Item extends Matchable> extends Map<Item, KnownEntry> {
  readonly #taken = new Set<KnownEntry>();

  add(item: Item, entry: KnownEntry): void {
    if (this.has(item) || this.#taken.has(entry)) return;
    this.set(item, entry);
    this.#taken.add(entry);
  }

  /** Those of each side that are still free. */
  free(items: Item[], entries: KnownEntry[]): [Item[], KnownEntry[]] {
    return [items.filter((item) => !this.has(item)), entries.filter((entry) => !this.#taken.has(entry))];
  }

  /** Pairs an item with an entry where no other of either side has their clue, and `accept` agrees. */
  addUnique(
    items: Item[],
    entries: KnownEntry[],
    clue: Clue,
    accept = (_item: Item, _entry: KnownEntry) => true,
  ): void {
    if (items.length === 0 || entries.length === 0) return;
    const byClue = groupBy(entries, clue);
    for (const [text, [item, secondItem]] of groupBy(items, clue)) {
      const [entry, secondEntry] = byClue.get(text) ?? [];
      if (text && entry && !secondItem && !secondEntry && !this.has(item) && accept(item, entry)) this.add(item, entry);
    }
  }
}

export const MOST_OF_A_DAY = 15 * HOUR;

/** Milliseconds by which the item's date is later; 0 where either has none. */
export const dateShift = ({ published: later }: Matchable, { published }: KnownEntry): number =>
  later === null || published === null ? 0 : later - published;

/** A link without its scheme and tracking parameters. */
export const plainUrl = (url: string | null): string => withoutTracking(url ?? "").replace(/^https?:/i, "");

/** Also without `www.` and a closing slash, as a site's feed and its pages may spell one link differently. */
export const looseUrl = (url: string | null | undefined): string => bareLink(withoutTracking(url ?? ""));

export const pathOf = (url: string | null): string => plainUrl(url).replace(/\?[^#]*/, "");

export const isHomePage = (url: string | null): boolean => /^\/\/[^/]+\/?$/.test(plainUrl(url));

export const dated = (entry: Matchable | KnownEntry, rest: string | null) =>
  entry.published !== null && rest && `${entry.published}\n${rest}`;
