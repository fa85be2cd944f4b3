// Checks what users give for a feed and its posts.

import { DAY } from "../../duration.js";
import { GodwitError, invalid } from "../../errors.js";
import { withoutControls, withoutLoneSurrogates } from "../../formats/characters.js";
import { textToHtml } from "../../formats/escape.js";
import { webAddress } from "../../formats/write/values.js";
import { eachFormat } from "./stored.js";
import type { FeedAddresses, Post, PostChanges, PublicationSettings } from "./types.js";

const LONGEST_WAIT = 100 * 365 * DAY;
const LONGEST_URL = 4000;
const MOST_ENCLOSURES = 20;
const LONGEST_POST = 500_000;

function text(given: string | null, role: string, most: number): string | null {
  if (given !== null && typeof given !== "string") throw invalid(`${role} must be text.`);
  if (given && given.length > most) throw invalid(`${role} may have ${most} characters at most.`);
  return withoutControls(withoutLoneSurrogates(given ?? "")).trim() || null;
}

const line = (given: string | null, role: string, most = 1000) => text(given, role, most)?.replace(/\s+/g, " ") ?? null;

function title(given: string): string {
  const clean = line(given, "A title");
  if (!clean) throw invalid("A title must not be empty.");
  return clean;
}

/** A URL that may be shown to everybody. */
export function publicAddress(given: string | null, role: string): string | null {
  const typed = text(given, role, LONGEST_URL);
  if (!typed) return null;
  const { href, username, password } = new URL(webAddress(typed, role));
  if (username || password)
    throw new GodwitError("invalid-url", `${role} becomes public, so it must not hold a name or a password.`);
  // Escaped, it may be nine times as long as it was typed.
  return text(href, `${role}, once escaped,`, LONGEST_URL);
}

/** Feeds' addresses in a static host's folder. */
export function addressesUnder(baseUrl: string): (name: string) => FeedAddresses {
  const folder = publicAddress(baseUrl, "The base URL")?.replace(/\/?([?#].*)?$/, "");
  if (!folder) throw invalid("Give the URL at which the files will be found.");
  return (name) => eachFormat((ending) => `${folder}/${name}.${ending}`);
}

export function period(given: number | null, role: string): number | null {
  if (given === null || (given >= 1 && given <= LONGEST_WAIT)) return given && Math.round(given);
  throw invalid(`${role} must be more than nothing, and 100 years at most.`);
}

function language(given: string | null): string | null {
  const tag = line(given, "A language", 35)?.replaceAll("_", "-") ?? null;
  if (tag === null || /^[a-z]{2,3}(-[a-z\d]{1,8})*$/i.test(tag)) return tag;
  throw invalid(`“${tag}” is not a language tag. Write it like en or pt-BR.`);
}

type Checks<Fields> = { [Name in keyof Fields]: (given: Fields[Name]) => Fields[Name] };

/** Checks the fields that are given, and leaves out all others. */
const checker =
  <Fields>(checks: Checks<Fields>) =>
  (given: Partial<Fields>): Partial<Fields> => {
    const checked: Partial<Fields> = {};
    for (const name in checks) if (given[name] !== undefined) checked[name] = checks[name](given[name]);
    return checked;
  };

export const checkedSettings = checker<PublicationSettings>({
  title,
  description: (given) => line(given, "A description", 4000),
  siteUrl: (given) => publicAddress(given, "The site's address"),
  author: (given) => line(given, "An author"),
  language,
  hub: (given) => publicAddress(given, "A hub's address"),
  cloud: (given) => publicAddress(given, "A cloud's address"),
  cloudPing: (given) => publicAddress(given, "A cloud's address for pings"),
  deleteAfter: (given) => period(given, "The time from the finish to the deletion"),
});

function enclosures(given: Post["enclosures"]): Post["enclosures"] {
  if (!Array.isArray(given) || given.length > MOST_ENCLOSURES)
    throw invalid(`An entry's enclosures are a list of ${MOST_ENCLOSURES} at most.`);
  return given.map((file) => {
    const url = publicAddress(file.url, "An enclosure's address");
    const { type, length } = file;
    if (!url) throw invalid("An enclosure needs an address.");
    if (type !== undefined && !/^[\w.+-]{1,60}\/[\w.+-]{1,100}$/.test(type))
      throw invalid("An enclosure's type is written like audio/mpeg.");
    if (length !== undefined && !(Number.isSafeInteger(length) && length >= 0))
      throw invalid("An enclosure's length is a whole number of bytes.");
    return { url, type, length };
  });
}

type Written = Required<Omit<PostChanges, "published">>;

const checkedFields = checker<Written>({
  title,
  url: (given) => publicAddress(given, "An entry's link"),
  html: (given) => text(given, "An entry's HTML", LONGEST_POST),
  text: (given) => text(given, "An entry's text", LONGEST_POST),
  author: (given) => line(given, "An author"),
  enclosures,
});

/** The fields that are given. Text brings the HTML that shows it, and HTML takes the place of any text. */
export function checkedPost(given: Partial<Written>): Partial<Written> {
  const fields = checkedFields(given);
  if (fields.text && fields.html) throw invalid("Give an entry's text or its HTML, not both.");
  if (fields.text) return { ...fields, html: text(paragraphs(fields.text), "An entry's text, as HTML,", LONGEST_POST) };
  return fields.html === undefined && fields.text === undefined ? fields : { html: null, ...fields, text: null };
}

/** Blank lines part paragraphs, and other line breaks stay. */
const paragraphs = (typed: string): string =>
  typed
    .split(/\r?\n(?:[^\S\n]*\n)+/)
    .map((part) => `<p>${textToHtml(part)}</p>`)
    .join("\n");

export function checkedDate(given: Date, now: number): number {
  const time = given instanceof Date ? given.getTime() : Number.NaN;
  if (!(time > 0)) throw invalid("An entry's date must be a real one, from 1970 on.");
  // A day's grace, for a date without a time from east of Greenwich.
  if (time > now + DAY) throw invalid("An entry's date must not be in the future: it is published at once.");
  return Math.min(time, now);
}
