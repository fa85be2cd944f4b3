// What counts as the same tag.

/** The characters that open and close a phrase in a search. */
export const QUOTES = '"“”„‟«»＂「」';
const IGNORED = new RegExp(`[\\s\\p{Cc}${QUOTES}]+`, "gu");

/** A tag's name as it is compared. Case does not count, nor do quotes, which `tag:"…"` could not hold. */
export const tagKey = (name: string): string => name.replace(IGNORED, " ").trim().toLowerCase().normalize();

/** The longest name of a tag, in characters. */
export const MAX_TAG_LENGTH = 100;

/** A tag's name as it is stored, or null where nothing is left of it. A longer name than tags may have is cut. */
export function cleanTag(name: string): string | null {
  const line = name.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const clean = line
    .slice(0, MAX_TAG_LENGTH)
    .replace(/\p{Cs}/gu, "")
    .trim();
  return tagKey(clean) ? clean : null;
}

export const hasTag = (tags: string[], name: string): boolean => tags.some((tag) => tagKey(tag) === tagKey(name));

/** An entry's tags, once one has been put on it or taken off. */
export function withTag(tags: string[], { tag, on }: { tag: string; on: boolean }): string[] {
  if (!on) return tags.filter((other) => tagKey(other) !== tagKey(tag));
  return hasTag(tags, tag) ? tags : [...tags, tag];
}
