// The ways in which one link is written, for `url:` and for telling duplicates.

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

/** The same for links that differ only in `http` or `https`, `www.`, escapes, or a slash at the end of the path. */
export const linkKey = (url: string): string =>
  decoded(url)
    .replace(/^https?:\/\/(?:www\.)?([^/?#]*)/i, (_, host: string) => host.toLowerCase())
    .replace(/^([^?#]*)\/(?=[?#]|$)/, "$1");
