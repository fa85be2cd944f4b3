// Parsers and help texts for the arguments that several commands take.
import { invalid } from "../errors.js";
import type { FeedRef } from "../reader/types.js";

/** Reads an id or a count. */
export function wholeNumber(text: string): number {
  if (!/^\d{1,15}$/.test(text)) throw invalid(`"${text}" is not a whole number.`);
  return Number(text);
}

/** Reads FEED: an id or a URL. */
export function feedRef(text: string): FeedRef {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  // A title would be taken for a host's name.
  if (/[.:/]/.test(text)) return text;
  throw invalid(`"${text}" is not a feed's id or URL. To list them: godwit feeds`);
}

export const FEED = "a subscription's id or URL";

/** Whether FILE|URL is a URL. It needs its scheme, or a mistyped file name would be looked up as a host. */
export const isUrl = (source: string): boolean => /^([a-z][a-z\d+.-]+:\/\/|feed:)/i.test(source);

/** Collects the values of an option that may be repeated. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];
