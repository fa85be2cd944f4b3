import { shorten } from "../formats/write/values.js";

/** Every finding's code, with its level. An error breaks a format or protocol; a warning costs readers something. */
export const LEVELS = {
  "not-a-feed": "error",
  malformed: "error",
  "unknown-version": "error",
  "missing-field": "error",
  "repeated-element": "error",
  "invalid-value": "error",
  "invalid-url": "error",
  "too-long": "error",
  "too-many-items": "error",
  "invalid-date": "error",
  "duplicate-id": "error",
  "invalid-id": "error",
  "fetch-failed": "error",
  "http-status": "error",
  "wrong-digest": "error",
  "false-304": "error",
  "id-changed": "error",
  "entries-repeat": "error",
  "local-url": "error",
  "misplaced-element": "error",
  "podcast-field": "error",
  "invalid-category": "error",
  "unknown-element": "warning",
  "empty-field": "warning",
  "invalid-email": "warning",
  "doubtful-date": "warning",
  "missing-id": "warning",
  "invalid-tag": "warning",
  "garbled-text": "warning",
  "missing-self": "warning",
  "id-from-year": "warning",
  "id-from-address": "warning",
  moved: "warning",
  gone: "warning",
  "redirect-chain": "warning",
  "content-type": "warning",
  "no-compression": "warning",
  "no-validators": "warning",
  "conditional-ignored": "warning",
  "unstable-validator": "warning",
  "private-url": "warning",
  "relative-url": "warning",
  "unescaped-url": "warning",
  "unsafe-html": "warning",
  "html-in-text": "warning",
  "wrong-namespace": "warning",
  "extra-enclosure": "warning",
  "podcast-advice": "warning",
  "id-dropped": "warning",
  "id-reused": "warning",
  "enclosure-changed": "warning",
  "older-entries": "warning",
  "nothing-shared": "warning",
  "not-redirected": "warning",
  "temporary-redirect": "warning",
  "not-compared": "warning",
} as const;

export type FindingCode = keyof typeof LEVELS;

/** Where a fault is: a line and column in XML, a path such as `items[2].id` in JSON, or a URL for a server's. */
export interface Place {
  line?: number;
  column?: number;
  path?: string;
  url?: string;
}

export interface Finding extends Place {
  level: "error" | "warning";
  code: FindingCode;
  /** One line: the place, what is wrong, and how to mend it. */
  message: string;
  /** In a comparison of two feeds, the number of entries that it concerns. */
  count?: number;
  /** For `entries-repeat`, each entry that subscribers will see again. */
  repeats?: Repeat[];
}

export interface Repeat {
  title?: string;
  /** The id to keep. Of an entry that had none, its link. */
  oldId: string;
  newId: string;
  reasons: ("scheme" | "domain" | "slash" | "engine")[];
}

export type Report = (code: FindingCode, place: Place, message: string) => void;

/** A finding that has yet to be given its place. */
export type Fault = [code: FindingCode, message: string];

export interface Context {
  report: Report;
  now: Date;
  /** Where the feed is served. */
  url?: string;
}

/** A template's fault is repeated in every entry, and would bury the other findings. */
const MOST_OF_A_KIND = 10;

/** Text from a feed or server, fit to stand in a message. */
export const quote = (text: unknown): string =>
  `"${shorten(typeof text === "string" ? text : `${JSON.stringify(text)}`, 120)}"`;

/** A URL without credentials, and without the query, where paid feeds carry their secret. */
export const shown = (url: string): string => url.replace(/\?.*/s, "?…").replace(/(?<=^\w+:\/\/)[^/]*@/, "");

export function createFinding(code: FindingCode, text: string, more: Partial<Finding> = {}): Finding {
  // A terminal would obey control characters.
  return { level: LEVELS[code], code, message: text.replace(/[\p{Cc}\p{Bidi_Control}]+/gu, " "), ...more };
}

export function createReport(): { report: Report; findings(): Finding[] } {
  const found: Finding[] = [];
  const kinds = new Map<string, { count: number; last: Finding }>();
  const report: Report = (code, place, text) => {
    const key = `${code} ${text.replace(/".*"|\d+/gs, "")}`;
    const kind = kinds.get(key);
    if (kind && ++kind.count > MOST_OF_A_KIND) return;
    const where = place.line
      ? `Line ${place.line}, column ${place.column}`
      : (place.path ?? place.url ?? "The document");
    const last = createFinding(code, `${where}: ${text}`, place);
    kinds.set(key, { count: kind?.count ?? 1, last });
    found.push(last);
  };
  function findings(): Finding[] {
    for (const { count, last } of kinds.values()) {
      if (count > MOST_OF_A_KIND) last.message += ` Later cases are not listed: there are ${count} in all.`;
    }
    return found.sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  }
  return { report, findings };
}
