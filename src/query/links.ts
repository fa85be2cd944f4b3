// The ways in which one link is written, for `url:` and for telling duplicates.
import { bareLink } from "../links.js";

/** As a browser shows it. An escape that is not UTF-8 stays. */
const decoded = (url: string): string =>
  url.replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURI(escapes);
    } catch {
      return escapes;
    }
  });

/** A link as it is written, as a browser shows it, and as a browser copies it: /café is also /caf%C3%A9. */
export function spellings(url: string): string[] {
  if (!/[^!-$&-~]/.test(url)) return [url];
  return [...new Set([url, decoded(url), url.replace(/[^!-~\p{Cs}]+/gu, encodeURI)])];
}

/** The same for two feeds' links to one story, which may also differ in their escapes. */
export const storyLink = (url: string): string => bareLink(decoded(url));
