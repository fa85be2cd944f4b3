// Reads single values of another program's data, which may hold anything. One of the wrong kind counts as none.
import { decodeReferences, withoutControls, withoutLoneSurrogates } from "../../../formats/characters.js";
import { parseDate } from "../../../formats/dates.js";
import type { Enclosure, Entry } from "../../../formats/model.js";
import { jsonOrNone } from "../../../formats/values.js";

export type Fields = Record<string, unknown>;

export const fields = (value: unknown): Fields => (value && typeof value === "object" ? (value as Fields) : {});
export const list = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const records = (value: unknown): Fields[] => list(value).map(fields);

export function text(value: unknown): string | undefined {
  const written = value instanceof Uint8Array ? Buffer.from(value).toString() : value;
  return (typeof written === "string" && withoutLoneSurrogates(withoutControls(written)).trim()) || undefined;
}

/** The lines that are not blank. */
export const lines = (value: unknown): string[] =>
  (text(value) ?? "").split(/[\r\n]/).flatMap((line) => line.trim() || []);

/** The headers that have a value. */
export const headers = (given: Fields): [name: string, value: string][] =>
  Object.entries(given).flatMap(([name, value]) => (text(value) ? [[name.trim(), `${value}`]] : []));

/** A search's term for a regular expression, such as `title:/sport/`. */
export const patternTerm = (field: string, pattern: string, heedsCase: boolean): string =>
  `${field}:/${heedsCase ? "(?-i)" : ""}${pattern.replace(/\\.|\//gs, (found) => (found === "/" ? "\\/" : found))}/`;

/** Text that was stored HTML-escaped. */
export const unescaped = (value: unknown): string | undefined => text(decodeReferences(text(value) ?? ""));

/** From seconds or milliseconds since 1970, or from a written date. */
export function date(value: unknown): Date | undefined {
  const number = Number(value);
  if (Number.isNaN(number)) return parseDate(text(value) ?? "");
  const time = Math.abs(number) < 1e11 ? number * 1000 : number;
  return time && Math.abs(time) < 1e14 ? new Date(time) : undefined;
}

export function enclosure(url: string | undefined, type: unknown, length?: unknown): Enclosure[] {
  const bytes = Number(length);
  return url ? [{ url, type: text(type), length: bytes > 0 && bytes < Infinity ? bytes : undefined }] : [];
}

const named = (names: (string | undefined)[]) => names.flatMap((name) => name?.trim() || []);
export const authors = (names: (string | undefined)[]): Entry["authors"] => named(names).map((name) => ({ name }));
export const categories = (terms: (string | undefined)[]): Entry["categories"] =>
  named(terms).map((term) => ({ term }));

export const jsonIn = (value: unknown): unknown => jsonOrNone(text(value) ?? "");
