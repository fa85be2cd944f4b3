// Tests and fits single values for writing: URLs, numbers, names and text.

import { decodeHTMLStrict } from "entities/decode";
import { GodwitError } from "../../errors.js";
import type { Person } from "../model.js";
import { hasScheme } from "../urls.js";

const IRI = /^[a-z][a-z\d+.-]*:[^\s\p{Cc}<>"{}|\\^`]+$/iu;
// The second part, a name in brackets, is RSS's.
const MAILBOX = /^[^\s@<>()]+@[^\s@<>()]+(?: +\(.*\))?$/s;

export const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Whether the text is an absolute IRI, as Atom's ids must be. */
export const isIri = (text: string | undefined): text is string => text != null && IRI.test(text);

/** Whether the text is `ann@example.org` or `ann@example.org (Ann)`. */
export const isMailbox = (text: string | undefined): text is string => text != null && MAILBOX.test(text);

let languages: Intl.DisplayNames | undefined;

/** Whether the text is a tag such as `en` or `pt-BR`, of a language that exists. */
export function isLanguage(text: string): boolean {
  const [, language] = /^([a-z]{2,3})(?:-[a-z\d]{1,8})*$/i.exec(text) ?? [];
  languages ??= new Intl.DisplayNames("en", { type: "language", fallback: "none" });
  // The system lacks names for many of the languages that have three letters.
  return language !== undefined && (language.length === 3 || languages.of(language) !== undefined);
}

export const isBlank = (text: string | undefined): boolean => text == null || !/\S/.test(text);

export const nameOf = ({ name, email, url }: Person): string | undefined => name || email || url || undefined;

/** The URL as written if it has a scheme, else resolved against the base, if that can be done. */
export function absolute(url: string | undefined, base?: string): string | undefined {
  if (!url) return undefined;
  return hasScheme(url) ? url : URL.parse(url, base)?.href;
}

/** The number, if a field of whole numbers from 0 to `most` can hold it. */
export const whole = (value: number | undefined, most = Number.MAX_SAFE_INTEGER): number | undefined =>
  value != null && value >= 0 && value <= most ? Math.round(value) : undefined;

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
  const start = text.slice(0, most - 1).replace(/[\ud800-\udbff]$/, "");
  return `${start.trimEnd()}…`;
}

/** The normal form of an address that readers are sent to. */
export function webAddress(url: string, role: string): string {
  const parsed = URL.parse(url);
  if (parsed?.protocol === "http:" || parsed?.protocol === "https:") return parsed.href;
  throw new GodwitError("invalid-url", `${role} must be a whole URL that starts with https:// or http://.`);
}
