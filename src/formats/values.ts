import type { Feed, Person } from "./model.js";

/** Sets a field unless there is no value: what a document lacks is left out of the model. */
export function put<T, K extends keyof T>(target: T, key: K, value: T[K] | undefined): void {
  if (value !== undefined) target[key] = value;
}

/** The same record without its undefined fields. */
export function compact<T extends object>(record: T): T {
  const kept = {} as T;
  for (const key in record) {
    const value = record[key];
    if (value !== undefined) kept[key] = value;
  }
  return kept;
}

/** As `compact`, but undefined where nothing is left. */
export function compactOrNone<T extends object>(record: T): T | undefined {
  for (const key in record) if (record[key] !== undefined) return compact(record);
  return undefined;
}

export type Json = Record<string, unknown>;

export const isRecord = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Undefined where the text is not valid JSON. */
export function jsonOrNone(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The values that `read` finds in a list. */
export function collect<T, R>(items: readonly T[], read: (item: T) => R | undefined): R[] {
  const found: R[] = [];
  for (const item of items) {
    const value = read(item);
    if (value !== undefined) found.push(value);
  }
  return found;
}

/** An entry that names no author has its feed's. All such entries share one list, so that it is held only once. */
export function inheritAuthors({ authors, entries }: Feed): void {
  if (authors.length === 0) return;
  const few = authors.slice(0, 20);
  for (const entry of entries) if (entry.authors.length === 0) entry.authors = few;
}

/** A number that is not negative. Thousands may be grouped with commas. */
export function toNumber(text: string | undefined): number | undefined {
  if (!text) return undefined;
  const number = Number(text.includes(",") ? text.replace(/,(?=\d{3})/g, "") : text);
  return number >= 0 && number <= Number.MAX_SAFE_INTEGER ? number : undefined;
}

/** Seconds, from `SS`, `MM:SS` or `HH:MM:SS`. */
export function toSeconds(text: string | undefined): number | undefined {
  if (!text?.includes(":")) return toNumber(text);
  const parts = text.split(":", 4);
  if (parts.length > 3) return undefined;
  const seconds = parts.reduce((sum, part) => sum * 60 + (toNumber(part) ?? Number.NaN), 0);
  return Number.isNaN(seconds) ? undefined : seconds;
}

export function toBoolean(text: string | undefined): boolean | undefined {
  if (text === undefined) return undefined;
  if (/^(?:yes|true|explicit)$/i.test(text)) return true;
  return /^(?:no|false|clean)$/i.test(text) ? false : undefined;
}

const EMAIL = /(?<![^\s(<[,"])(?:mailto:)?([^\s@()<>[\],":/]+@[\p{L}\d][\p{L}\d.-]*)/iu;

/** Reads `ann@example.org (Ann)`, `Ann <ann@example.org>`, or either part alone. */
export function toPerson(text: string | undefined): Person | undefined {
  if (!text) return undefined;
  const match = text.includes("@") && text.length < 1000 ? EMAIL.exec(text) : null;
  if (!match?.[1]) return { name: text };
  // A handle such as "DJ@Night" is no address.
  if (match[1] === text && !/@(?:.*\.|localhost$)/.test(text)) return { name: text };
  const name = (text.slice(0, match.index) + text.slice(match.index + match[0].length))
    .replace(/\(\s*\)|<\s*>|\[\s*\]/, "")
    .trim()
    .replace(/^[-–,:|]\s+|(?:\s[-–|]|[,:])$/g, "")
    .trim()
    .replace(/^\((.*)\)$|^"(.*)"$/s, "$1$2")
    .trim();
  return name ? { name, email: match[1] } : { email: match[1] };
}
