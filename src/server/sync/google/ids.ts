import { invalid } from "../../../errors.js";
import type { EntryFilter, FeedRef } from "../../../reader/types.js";

const ITEM = "tag:google.com,2005:reader/item/";

export const longId = (id: number): string => ITEM + id.toString(16).padStart(16, "0");
export const stateId = (state: string): string => `user/-/state/com.google/${state}`;
export const labelId = (name: string): string => `user/-/label/${name}`;
export const isLabel = (id: string): boolean => /^user\/[^/]+\/label\//.test(id);

/** Ids stay below 10^15, so 16 bare digits can only be hex. */
export function entryIdOf(given: string): number {
  const text = given.trim();
  const isLong = text.startsWith(ITEM);
  const digits = isLong ? text.slice(ITEM.length) : text;
  if ((isLong || digits.length === 16) && /^[\da-f]{1,16}$/i.test(digits)) return Number.parseInt(digits, 16);
  if (/^-?\d{1,20}$/.test(text)) return Number(text);
  throw invalid("i must be an item's id, in decimal or in the long form.");
}

export const stateOf = (id: string): string | undefined => /^user\/[^/]+\/state\/[^/]+\/(.+)$/.exec(id.trim())?.[1];

/** Some apps give the bare name. */
export const folderOf = (id: string): string | undefined =>
  stateOf(id) ? undefined : id.replace(/^user\/[^/]+\/label\//, "").trim() || undefined;

export function feedOf(id: string): FeedRef {
  const ref = id.trim().replace(/^feed\//, "");
  return /^\d+$/.test(ref) ? Number(ref) : ref;
}

/** A state's entries. Null for one that no entry has, such as `broadcast`. */
export function stateFilter(state: string | undefined, has = true): EntryFilter | null {
  if (state === "read") return { unread: !has };
  if (state === "unread" || state === "kept-unread" || state === "fresh") return { unread: has };
  if (state === "starred") return { starred: has };
  const everyEntryHasIt = state === "reading-list";
  return has === everyEntryHasIt ? {} : null;
}
