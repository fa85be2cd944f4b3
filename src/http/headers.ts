type Headers = Record<string, string | undefined>;

const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const DAY_FIRST =
  /\b(?<day>\d\d?)[ -](?<month>[a-z]{3})[ -](?<year>\d{4}|\d\d) (?<time>\d\d?:\d\d:\d\d)(?: (?:GMT|UTC)?(?<zone>[+-]\d{4}))?/i;
const ASCTIME = /\b(?<month>[a-z]{3}) {1,2}(?<day>\d\d?) (?<time>\d\d:\d\d:\d\d) (?<year>\d{4})/i;

/** Reads any of HTTP's three date forms, as milliseconds since 1970. `Date.parse` would take "0" for a year. */
export function httpDate(text: string | undefined): number | undefined {
  const parts = text ? (DAY_FIRST.exec(text) ?? ASCTIME.exec(text))?.groups : undefined;
  if (!parts) return undefined;
  const { day = "", month = "", year = "", time = "", zone = "" } = parts;
  if (!MONTHS.includes(month.toLowerCase())) return undefined;
  const century = year.length === 4 ? "" : Number(year) < 70 ? "20" : "19";
  const date = Date.parse(`${day} ${month} ${century}${year} ${time} GMT${zone}`);
  return Number.isNaN(date) ? undefined : date;
}

// RFC 9111 caps a count of seconds at 2^31.
const seconds = (text = ""): number | undefined =>
  /^\s*\d+(\.\d+)?\s*$/.test(text) ? Math.ceil(Math.min(Number(text), 2 ** 31)) * 1000 : undefined;

/** The time until a date, by the server's own clock where it tells it. */
function until(text: string | undefined, headers: Headers, now: number): number | undefined {
  const date = httpDate(text);
  return date === undefined ? undefined : Math.max(0, date - (httpDate(headers.date) ?? now));
}

/** Milliseconds that `Retry-After` asks to wait. The caller caps it. */
export const retryAfter = (headers: Headers, now: number): number | undefined =>
  seconds(headers["retry-after"]) ?? until(headers["retry-after"], headers, now);

/** A count of seconds this high (September 2001) is a time since 1970, and no wait. */
const EPOCH_FROM = 1e12;

/** How many more requests a server allows, and in how many milliseconds it starts to count anew. */
export function rateLimit(headers: Headers, now: number): { remaining: number; reset: number } | undefined {
  const read = (name: string) => Number(/^\s*\d+(\.\d+)?/.exec(headers[`x-ratelimit-${name}`] ?? "")?.[0]);
  const remaining = Math.floor(read("remaining"));
  const reset = Math.ceil(read("reset") * 1000);
  if (!Number.isFinite(remaining + reset)) return undefined;
  if (reset < EPOCH_FROM) return { remaining, reset };
  // Reddit counts the seconds that are left. GitHub names the second, and a few servers the millisecond.
  const time = reset < EPOCH_FROM * 1000 ? reset : Math.ceil(reset / 1000);
  return { remaining, reset: Math.max(0, time - (httpDate(headers.date) ?? now)) };
}

/** Milliseconds for which an answer stays fresh, if it says. Of conflicting directives the strictest wins. */
export function freshness(headers: Headers, now: number): number | undefined {
  let lifetime: number | undefined;
  for (const directive of headers["cache-control"]?.toLowerCase().split(/[,;]/) ?? []) {
    const [name, value] = directive.split("=").map((part) => part.trim());
    // With a value, no-cache is only about the headers that it names.
    if (name === "no-store" || (name === "no-cache" && value === undefined)) return 0;
    if (name === "max-age") lifetime = Math.min(lifetime ?? Infinity, seconds(value?.replaceAll('"', "")) ?? 0);
  }
  if (headers.expires !== undefined) lifetime ??= until(headers.expires, headers, now) ?? 0;
  return lifetime === undefined ? undefined : Math.max(0, lifetime - (seconds(headers.age) ?? 0));
}

/** Header values are read as Latin-1; this keeps the bytes of a URL in one, whatever encoding they were in. */
export const escapeBytes = (value: string): string =>
  value.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

const LINK = /<([^<>]*)>((?:"(?:\\.|[^"\\])*"?|[^,"<])*)/g;
const PARAMETER = /;\s*([\w*-]+)\s*=\s*(?:"((?:\\.|[^"\\])*)"|([^;]*))/g;

/** The links of a `Link` header, one for each relation, with absolute URLs and lower-case relations. */
export function parseLinks(header: string | undefined, base: string): { url: string; rel: string }[] {
  return [...(header ?? "").matchAll(LINK)].flatMap(([, target = "", parameters = ""]) => {
    const url = URL.parse(escapeBytes(target), base)?.href;
    const rel = [...parameters.matchAll(PARAMETER)].find(([, name]) => name?.toLowerCase() === "rel");
    if (!rel || !url) return [];
    return ((rel[2] ?? rel[3] ?? "").toLowerCase().match(/[^\s']+/g) ?? []).map((name) => ({ url, rel: name }));
  });
}
