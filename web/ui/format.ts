const numbers = new Intl.NumberFormat();
const time = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const day = new Intl.DateTimeFormat(undefined, { day: "numeric", month: "short" });
const date = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "long", timeStyle: "short" });
const relative = new Intl.RelativeTimeFormat("en", { numeric: "auto" });
const list = new Intl.ListFormat("en-GB");

export const number = (count: number) => numbers.format(count);
export const plural = (count: number, one: string, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
export const countEntries = (count: number) => plural(count, "entry", "entries");
export const listed = (parts: string[]) => list.format(parts);
/** "Star it · Tag it", of the parts that are there. */
export const dotted = (...parts: unknown[]) => parts.filter(Boolean).join(" · ");
export const longDate = (iso: string) => moment.format(new Date(iso));

/** As short as its distance from today allows. */
export function shortDate(iso: string) {
  const [then, now] = [new Date(iso), new Date()];
  if (then.toDateString() === now.toDateString()) return time.format(then);
  return (then.getFullYear() === now.getFullYear() ? day : date).format(then);
}

/** "in 3 hours", "yesterday". */
export function fromNow(iso: string) {
  const minutes = (Date.parse(iso) - Date.now()) / 60_000;
  if (Math.abs(minutes) < 1) return "just now";
  if (Math.abs(minutes) < 90) return relative.format(Math.round(minutes), "minute");
  if (Math.abs(minutes) < 36 * 60) return relative.format(Math.round(minutes / 60), "hour");
  return relative.format(Math.round(minutes / 1440), "day");
}

export function size(bytes: number) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${number(Number((bytes / 1000 ** power).toPrecision(3)))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function clock(seconds: number) {
  return new Date(seconds * 1000)
    .toISOString()
    .slice(11, 19)
    .replace(/^00:0?|^0/, "");
}

/** Only web addresses become links. */
export const webLink = (url: string | null | undefined) => (url && /^https?:\/\//i.test(url) ? url : undefined);
