import { decodeHTMLStrict } from "entities/decode";
import { GodwitError } from "../../errors.js";
import type { Person } from "../model.js";

const SCHEME = /^[a-z][a-z\d+.-]*:/i;
const IRI = /^[a-z][a-z\d+.-]*:[^\s\p{Cc}<>"{}|\\^`]+$/iu;
// The second part, a name in brackets, is RSS's.
const MAILBOX = /^[^\s@<>()]+@[^\s@<>()]+(?: +\(.*\))?$/s;

export const hasScheme = (url: string): boolean => SCHEME.test(url);

/** Whether the text is an absolute IRI, as Atom's ids must be. */
export const isIri = (text: string | undefined): text is string => text != null && IRI.test(text);

/** Whether the text is `ann@example.org` or `ann@example.org (Ann)`. */
export const isMailbox = (text: string | undefined): text is string => text != null && MAILBOX.test(text);

export const isBlank = (text: string | undefined): boolean => text == null || !/\S/.test(text);

export const nameOf = ({ name, email, url }: Person): string | undefined => name || email || url || undefined;

/** The URL as written if it has a scheme, else resolved against the base, if that can be done. */
export function absolute(url: string | undefined, base?: string): string | undefined {
  if (!url) return undefined;
  if (hasScheme(url)) return url;
  return URL.canParse(url, base) ? new URL(url, base).href : undefined;
}

/** The number, if a field of whole numbers from 0 to `most` can hold it. */
export const whole = (value: number | undefined, most = Number.MAX_SAFE_INTEGER): number | undefined =>
  value != null && value >= 0 && value <= most ? Math.round(value) : undefined;

export const rfc822 = (date: Date | undefined): string | undefined => date?.toUTCString();

const digit = (number: number, unit: number): number => 48 + (((number / unit) | 0) % 10);

/** Without a fraction of a second where there is none. `toISOString` is slow enough to show in a feed of headlines. */
export function rfc3339(date: Date | undefined): string | undefined {
  if (!date) return undefined;
  const time = date.getTime();
  const sinceMidnight = (time - Math.floor(time / 86_400_000) * 86_400_000) | 0;
  if (sinceMidnight % 1000 !== 0) return date.toISOString();
  const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  const hour = (sinceMidnight / 3_600_000) | 0;
  // biome-ignore format: one line to a field
  return String.fromCharCode(
    digit(year, 1000), digit(year, 100), digit(year, 10), digit(year, 1), 45,
    digit(month, 10), digit(month, 1), 45,
    digit(day, 10), digit(day, 1), 84,
    digit(hour, 10), digit(hour, 1), 58,
    digit(sinceMidnight % 3_600_000, 600_000), digit(sinceMidnight, 60_000), 58,
    digit(sinceMidnight % 60_000, 10_000), digit(sinceMidnight, 1000), 90,
  );
}

/** Readers decode entities in RSS's plain text a second time, so text that looks like one is escaped a second time. */
export const rssText = (text: string | undefined): string | undefined =>
  text?.includes("&")
    ? text.replace(/&#?\w+;/g, (entity) => (decodeHTMLStrict(entity) === entity ? entity : `&amp;${entity.slice(1)}`))
    : text;

/** As `rssText`, for the elements in which readers also strip tags. */
export const rssProse = (text: string | undefined): string | undefined =>
  text?.includes(">") ? rssText(text)?.replace(/<(?=[a-z/!])/gi, "&lt;") : rssText(text);

/** At most `most` UTF-16 units, ending in an ellipsis if any were cut. No character is split. */
export function shorten(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text
    .slice(0, most - 1)
    .replace(/[\ud800-\udbff]$/, "")
    .trimEnd()}…`;
}

/** The normal form of an address that readers are sent to. */
export function webAddress(url: string, role: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.protocol === "http:" || parsed?.protocol === "https:") return parsed.href;
  throw new GodwitError("invalid-url", `${role} must be a whole URL that starts with https:// or http://.`);
}
