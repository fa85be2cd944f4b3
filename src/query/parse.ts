// Reads the search language.
import { pluck } from "../groups.js";
import { foldText } from "./fold.js";
import { QUOTES, tagKey } from "./tags.js";
import { words } from "./words.js";

/** The longest query that the reader takes, in characters. */
export const MAX_QUERY_LENGTH = 1000;

export const STATES = ["read", "unread", "starred", "unstarred", "duplicate"] as const;
export const MEDIA = ["audio", "video", "image"] as const;
const PATTERN_FIELDS = ["title", "author", "url", "category"] as const;

export type Medium = (typeof MEDIA)[number];

type Condition =
  /**
   * `words` is a phrase, and never empty. Without a field it is sought in the title, the author and the text.
   * With `prefix`, its last word is only the start of one.
   */
  | { kind: "text"; field?: "title" | "author"; words: string[]; prefix?: true }
  /** `source` is a regular expression that has not been checked yet. */
  | { kind: "pattern"; field: (typeof PATTERN_FIELDS)[number]; source: string }
  | { kind: "feed" | "folder"; value: string }
  | { kind: "url"; value: string }
  | { kind: "category"; value: string }
  /** `value` is a `tagKey`. */
  | { kind: "tag"; value: string }
  | { kind: "has"; value: Medium }
  | { kind: "is"; value: (typeof STATES)[number] }
  /** `time` is a day's start in UTC: `before` means earlier than it, and `after` from it on. */
  | { kind: "before" | "after"; time: number };

export type Term = { negated: boolean } & Condition;

/** Every group must hold; one term of a group is enough. A query with no groups matches nothing. */
export type Query = Term[][];

// A pattern with a space in it has no bare slash, or `url:/blog -url:/x/` would be one pattern.
const PATTERN = String.raw`/((?:\\.|\[(?:\\.|[^\\\]])*\]|[^\\/[])+|\S+)/i?(?!\S)`;
const TOKEN = new RegExp(
  `(-?)(?:(${PATTERN_FIELDS.join("|")}):${PATTERN}|` +
    `(?:([a-z]+):)?(?:[${QUOTES}]([^${QUOTES}]*)([${QUOTES}]\\*?)?|([^\\s${QUOTES}]+)))`,
  "gi",
);

/** One term or `OR`, as it was typed. */
export interface Token {
  /** A quote that was left open is closed. */
  text: string;
  negated: boolean;
  /** What stands before the colon, in lower case. Empty without one. */
  operator: string;
  value: string;
  form: "bare" | "quoted" | "pattern";
}

function toToken(match: (string | undefined)[]): Token {
  const [text = "", minus, field, source, operator = "", quoted, closing, bare] = match;
  // Two dashes start an option's name, such as --force.
  const negated = minus === "-" && !text.startsWith("--");
  if (field && source) return { text, negated, operator: field.toLowerCase(), value: source, form: "pattern" };
  return {
    text: quoted !== undefined && !closing ? `${text}"` : text,
    negated,
    operator: operator.toLowerCase(),
    value: (quoted ?? bare ?? "").trim(),
    form: quoted === undefined ? "bare" : "quoted",
  };
}

export const tokensOf = (text: string): Token[] => [...text.matchAll(TOKEN)].map(toToken);

/** Reads `2024-03-09`, `2024/3/9`, `2024-03` or `2024`. */
function startOfDay(text: string): number | undefined {
  const [, year, month = "1", day = "1"] = /^([1-9]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/.exec(text) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1 ? date.getTime() : undefined;
}

const ENDS_IN_STAR = new RegExp(`[\\p{L}\\p{N}\\p{M}][${QUOTES}]?\\*[${QUOTES}]?$`, "u");

function phrase({ text }: Token, value: string, field?: "title" | "author"): Condition | undefined {
  const found = words(value);
  if (found.length === 0) return undefined;
  // *Stars* on both sides are emphasis, in text that was pasted.
  const prefix = ENDS_IN_STAR.test(text) && !value.trim().startsWith("*");
  return { kind: "text", ...(field && { field }), words: found, ...(prefix && { prefix }) };
}

/** What a token asks for, if it is an operator with a value that suits it. */
export function operatorOf(token: Token): Condition | undefined {
  const { operator, value } = token;
  const oneOf = <Name extends string>(names: readonly Name[], given: string) => names.find((name) => name === given);
  const field = token.form === "pattern" && oneOf(PATTERN_FIELDS, operator);
  if (field) return { kind: "pattern", field, source: value };
  switch (operator) {
    case "title":
    case "author":
      return phrase(token, value, operator);
    case "feed":
    case "folder":
      return value ? { kind: operator, value } : undefined;
    case "url":
      return value ? { kind: "url", value: value.toLowerCase() } : undefined;
    case "category":
      return words(value).length > 0 ? { kind: "category", value } : undefined;
    case "tag":
      return tagKey(value) ? { kind: "tag", value: tagKey(value) } : undefined;
    case "has": {
      const medium = oneOf(MEDIA, value.toLowerCase());
      return medium && { kind: "has", value: medium };
    }
    case "is": {
      const state = oneOf(STATES, value.toLowerCase());
      return state && { kind: "is", value: state };
    }
    case "before":
    case "after": {
      const time = startOfDay(value);
      return time === undefined ? undefined : { kind: operator, time };
    }
    default:
      return undefined;
  }
}

/** A search's terms in their groups, each with the text that it was typed as. */
export function typedGroupsOf(text: string): { typed: string; term: Term }[][] {
  const groups: { typed: string; term: Term }[][] = [];
  let joins = false;
  for (const token of tokensOf(text)) {
    if (token.text === "OR") {
      joins = true;
      continue;
    }
    const found = operatorOf(token) ?? phrase(token, `${token.operator} ${token.value}`);
    if (!found) continue;
    if (!joins || groups.length === 0) groups.push([]);
    groups.at(-1)?.push({ typed: token.text, term: { negated: token.negated, ...found } });
    joins = false;
  }
  return groups;
}

/** Reads a search. No text is an error: what is not an operator is words. */
export function parseQuery(text: string): Query {
  // With nothing to join, it is Oregon.
  if (text.trim() === "OR") return parseQuery("or");
  return typedGroupsOf(text).map((group) => pluck(group, "term"));
}

/** A term as it is typed. Names are compared without their quotes, so those can be left out. */
function termFor(operator: string, name: string, quoted: boolean): string {
  const value = name.replace(new RegExp(`[${QUOTES}]`, "g"), " ");
  return `${operator}:${quoted || /\s/.test(value) ? `"${value}"` : value}`;
}

/** The search as it was typed, but for each value of the operator `kind` for which `replace` gives another. */
export function withNames(
  text: string,
  kind: "feed" | "folder" | "tag",
  replace: (value: string, negated: boolean) => string | undefined,
): string {
  return text.replace(TOKEN, (...match: string[]) => {
    const [typed = "", { operator, value, negated, form }] = [match[0], toToken(match)];
    const name = operator === kind ? replace(value, negated) : undefined;
    return name === undefined ? typed : termFor(typed.slice(0, typed.indexOf(":")), name, form === "quoted");
  });
}

// Typographic quotes and dashes fold to spaces, so the ones on the keyboard must too.
const foldName = (name: string): string =>
  foldText(name)
    .toLowerCase()
    .replace(/[\s'"-]+/g, " ")
    .trim();

/** Whether `feed:value` means this feed: by its id, or by a part of its title or URL. */
export function namesFeed(value: string, feed: { id: number; title?: string | null; url: string }): boolean {
  const title = feed.title ?? "";
  // Most URLs hold some digits, so a number is only an id or a whole word of the title.
  if (/^\d+$/.test(value)) return Number(value) === feed.id || words(title).includes(value);
  const name = foldName(value);
  return name ? foldName(title).includes(name) || foldName(feed.url).includes(name) : title === value;
}

const foldPath = (path: string): string =>
  path
    .split("/")
    .map((name) => foldName(name) || name.trim())
    .filter(Boolean)
    .join("/");

/** Whether `folder:value` means this folder, or one that holds it: `A` names `A/B` and `C/A`, and `/A` only the first. */
export function namesFolder(value: string, folder: string | null | undefined): boolean {
  const [path, wanted] = [`/${foldPath(folder ?? "")}/`, `/${foldPath(value)}/`];
  return wanted !== "//" && (value.startsWith("/") ? path.startsWith(wanted) : path.includes(wanted));
}
