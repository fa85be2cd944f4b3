import { DAY, MINUTE } from "../duration.js";
import type { NewEntry } from "./arrivals.js";
import type { Answer, Body, Cache, Change, Memory, Said, Shortcut, Tracked } from "./types.js";

const AUDIT_EVERY = 8 * DAY;
const SILENCE = { rhythms: 4, least: DAY, most: 30 * DAY };
const NAMES = { validators: "ETag and Last-Modified", digest: "checksum header" };

/** Whether shortcuts have said "nothing new" for suspiciously long. */
function needsAudit({ cutShortBy, fullAt = 0, posts = [] }: Memory, now: number): boolean {
  if (!cutShortBy || now - fullAt < AUDIT_EVERY) return false;
  const [first, last] = [(posts[0] ?? 0) * MINUTE, (posts.at(-1) ?? 0) * MINUTE];
  const rhythm = posts.length > 1 ? (last - first) / (posts.length - 1) : DAY;
  return now - last > Math.min(Math.max(SILENCE.rhythms * rhythm, SILENCE.least), SILENCE.most);
}

/** What the next request may use to end early. */
export function shortcutsOf(
  memory: Memory,
  now: number,
): Pick<Cache, "url" | "etag" | "lastModified" | "digest"> | undefined {
  const { cache, distrust } = memory;
  if (!cache || needsAudit(memory, now)) return undefined;
  const conditional = !distrust?.includes("validators");
  return {
    url: cache.url,
    etag: conditional ? cache.etag : undefined,
    lastModified: conditional ? cache.lastModified : undefined,
    digest: distrust?.includes("digest") ? undefined : cache.digest,
  };
}

function distrust({ next, history }: Change, shortcut: Shortcut, why: string): void {
  if (next.memory.distrust?.includes(shortcut)) return;
  next.memory.distrust = [...(next.memory.distrust ?? []), shortcut];
  history.push({ kind: "distrusted", message: `No longer relying on the server's ${NAMES[shortcut]}, which ${why}.` });
}

/** Judges the shortcut that an audit went around, by what the audit found. */
export function auditShortcut(change: Change, before: Tracked, said: Said, news: NewEntry[], now: number): void {
  const { cutShortBy, cache } = before.memory;
  if (!cutShortBy || news.length === 0 || !needsAudit(before.memory, now)) return;
  const renewed =
    said.etag !== cache?.etag || said.lastModified !== cache?.lastModified || said.digest !== cache?.digest;
  const justPosted = news.every(({ published }) => published !== null && published > (before.polledAt ?? 0));
  if (!(renewed && justPosted)) distrust(change, cutShortBy, "hid new entries");
}

const plainTag = (etag: string) => etag.replace(/-(gzip|br)"/, '"');

/** Apache adds "-gzip" to its tag and then fails to match it, so the tag without that is sent beside it. */
function workingTag({ offered, said: { etag }, kind }: Answer, cache: Cache | undefined): string | undefined {
  const plain = etag && plainTag(etag);
  const ignored = kind === "same-body" && offered.includes("validators") && cache?.etag === etag;
  const both = `${etag}, ${plain}`;
  return plain !== etag && (ignored || cache?.etag === both) ? both : etag;
}

/** Remembers a whole body. Only this and `noteUnsent` store validators, and only with the entries that they cover. */
export function noteBody(change: Change, answer: Answer, body: Body, now: number): void {
  const { memory } = change.next;
  const { lastModified, digest, badDigest } = answer.said;
  if (badDigest) distrust(change, "digest", "does not match what it sends");
  const empty = answer.kind === "same-body" ? memory.cache?.empty : undefined;
  memory.cache = { url: answer.url, etag: workingTag(answer, memory.cache), lastModified, digest, empty, ...body };
  memory.fullAt = now;
  memory.cutShortBy = undefined;
}

/** A feed that suddenly empties is often being rebuilt, under the validators that the full one will have. */
export function noteEmpty({ next: { memory } }: Change, before: Tracked): void {
  const sudden = before.memory.cache !== undefined && !before.memory.cache.empty;
  memory.cache = sudden || !memory.cache ? undefined : { ...memory.cache, empty: true };
}

/** Takes the validators of an answer whose body was left out, cut off at the headers, or only a delta. */
export function noteUnsent({ next: { memory } }: Change, answer: Answer): void {
  const { cache } = memory;
  if (!cache) return;
  const { etag, lastModified } = answer.said;
  memory.cutShortBy = answer.kind === "same-digest" ? "digest" : "validators";
  if (answer.kind === "same-digest") {
    memory.cache = { ...cache, etag, lastModified };
  } else if (answer.kind === "feed") {
    memory.cache = { ...cache, etag, lastModified, digest: undefined, hash: undefined };
  } else if (etag?.startsWith('"') && cache.etag && !plainTag(cache.etag).includes(plainTag(etag))) {
    // RFC 9111 4.3.4: a 304 with another strong tag is about another body.
    memory.cache = { ...cache, etag: undefined, lastModified: undefined };
  } else if (lastModified) {
    memory.cache = { ...cache, lastModified };
  }
}
