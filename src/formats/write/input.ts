// What the writers take and give.
import type { Entry, Feed } from "../model.js";

/** The formats that `writeFeed` writes. */
export const FEED_FORMATS = ["rss-0.91", "rss-0.92", "rss-1.0", "rss-2.0", "atom-0.3", "atom-1.0", "json-1.1"] as const;
export type FeedFormat = (typeof FEED_FORMATS)[number];

type ListKeys<T> = { [K in keyof T]-?: T[K] extends unknown[] ? K : never }[keyof T];

/** `T` with every list, at any depth, optional. */
export type Draft<T> = T extends Date | string | number | boolean | undefined
  ? T
  : T extends (infer Item)[]
    ? readonly Draft<Item>[]
    : { [K in keyof Omit<T, ListKeys<T>>]: Draft<T[K]> } & { [K in ListKeys<T>]?: Draft<T[K]> };

/** An `Entry` whose lists may be left out. */
export type EntryInput = Draft<Entry>;

/** A `Feed` whose lists, `format` and `version` may be left out. */
export type FeedInput = Draft<Omit<Feed, "format" | "version">> & Partial<Pick<Feed, "format" | "version">>;

export interface WrittenFeed {
  text: string;
  /** The text of each entry that was written, in order. */
  entries: string[];
}
