import { foldText, words } from "./fold.js";

/** The longest query that the reader takes, in characters. */
export const MAX_QUERY_LENGTH = 1000;

const STATES = ["read", "unread", "starred", "unstarred"] as const;

type Condition =
  /** `words` is a phrase, and never empty. Without a field it is sought in the title, the author and the text. */
  | { kind: "text"; field?: "title" | "author"; words: string[] }
  | { kind: "feed" | "folder"; value: string }
  | { kind: "is"; value: (typeof STATES)[number] }
  /** `time` is a day's start in UTC: `before` means earlier than it, and `after` from it on. */
  | { kind: "before" | "after"; time: number };

export type Term = { negated: boolean } & Condition;

/** Every group must hold; one term of a group is enough. A query with no groups matches nothing. */
export type Query = Term[][];

const QUOTES = '"“”„‟«»＂「」';
const TOKEN = new RegExp(`(-?)(?:([a-z]+):)?(?:[${QUOTES}]([^${QUOTES}]*)[${QUOTES}]?|([^\\s${QUOTES}]+))`, "gi");

/** A search's terms and its `OR`s, as typed. A quote that was left open is closed. */
export const tokensOf = (text: string): string[] =>
  [...text.matchAll(TOKEN)].map(([token, , , quoted]) =>
    quoted !== undefined && token.split(new RegExp(`[${QUOTES}]`)).length === 2 ? `${token}"` : token,
  );

/** Reads `2024-03-09`, `2024/3/9`, `2024-03` or `2024`. */
function startOfDay(text: string): number | undefined {
  const [, year, month = "1", day = "1"] = /^([1-9]\d{3})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?$/.exec(text) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  return date.getUTCMonth() === Number(month) - 1 ? date.getTime() : undefined;
}

function phrase(text: string, field?: "title" | "author"): Condition | undefined {
  const found = words(text);
  return found.length > 0 ? { kind: "text", ...(field && { field }), words: found } : undefined;
}

function condition(prefix: string, value: string): Condition | undefined {
  switch (prefix) {
    case "title":
    case "author":
      return phrase(value, prefix);
    case "feed":
    case "folder":
      return value ? { kind: prefix, value } : undefined;
    case "is": {
      const state = STATES.find((name) => name === value.toLowerCase());
      return state && { kind: "is", value: state };
    }
    case "before":
    case "after": {
      const time = startOfDay(value);
      return time === undefined ? undefined : { kind: prefix, time };
    }
    default:
      return undefined;
  }
}

/** Reads a search. No text is an error: what is not an operator is words. */
export function parseQuery(text: string): Query {
  // With nothing to join, it is Oregon.
  if (text.trim() === "OR") return parseQuery("or");
  const query: Query = [];
  let joins = false;
  for (const [token, minus, prefix = "", quoted, bare] of text.matchAll(TOKEN)) {
    if (token === "OR") {
      joins = true;
      continue;
    }
    const value = (quoted ?? bare ?? "").trim();
    const found = condition(prefix.toLowerCase(), value) ?? phrase(`${prefix} ${value}`);
    if (!found) continue;
    // Two dashes start an option's name, such as --force.
    const term = { negated: minus === "-" && !token.startsWith("--"), ...found };
    const group = joins ? query.at(-1) : undefined;
    if (group) group.push(term);
    else query.push([term]);
    joins = false;
  }
  return query;
}

/** The search as it was typed, but for each value of `feed:` or `folder:` for which `replace` gives another. */
export function withNames(
  text: string,
  kind: "feed" | "folder",
  replace: (value: string, negated: boolean) => string | undefined,
): string {
  return text.replace(TOKEN, (token, minus: string, prefix = "", quoted?: string, bare?: string) => {
    const name = prefix.toLowerCase() === kind ? replace((quoted ?? bare ?? "").trim(), minus === "-") : undefined;
    if (name === undefined) return token;
    // Names are compared without their quotes.
    const value = name.replace(new RegExp(`[${QUOTES}]`, "g"), " ");
    return `${minus}${prefix}:${quoted !== undefined || /\s/.test(value) ? `"${value}"` : value}`;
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
