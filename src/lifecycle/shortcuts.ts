// Validators and checksums, which let a poll end early, and the checks that keep them from hiding entries.

import { DAY, MINUTE } from "../duration.js";
import type { NewEntry } from "./arrivals.js";
import { trialIsOver } from "./identity.js";
import { UNDATED_WINDOW } from "./schedule.js";
import type { Body, Cache, Change, FeedState, FetchResult, PollState, Shortcut } from "./types.js";

const CHECK_SILENT_EVERY = 8 * DAY;
const SILENCE = { rhythms: 4, least: DAY, most: 30 * DAY };
const NAMES = { validators: "ETag and Last-Modified", digest: "checksum header" };

/** Whether shortcuts have said "nothing new" for so long that a whole document has to confirm it. */
function needsCheck({ http, schedule }: PollState, now: number): boolean {
  const { cutShortBy, fullAt = 0, emptyChecks = 0 } = http;
  const { posts = [], window = UNDATED_WINDOW } = schedule;
  if (!cutShortBy) return false;
  // Before an entry that they hide could leave the feed.
  if (now - fullAt >= (window / 2) * 2 ** emptyChecks) return true;
  if (now - fullAt < CHECK_SILENT_EVERY) return false;
  const [first, last] = [(posts[0] ?? 0) * MINUTE, (posts.at(-1) ?? 0) * MINUTE];
  const rhythm = posts.length > 1 ? (last - first) / (posts.length - 1) : DAY;
  return now - last > Math.min(Math.max(SILENCE.rhythms * rhythm, SILENCE.least), SILENCE.most);
}

/** What the next request may use to end early. */
export function shortcutsOf(pollState: PollState, now: number) {
  const { cache, distrust } = pollState.http;
  const ignoreDigest = distrust?.includes("digest");
  if (!cache || trialIsOver(pollState.identity, now)) return { ignoreDigest };
  const { etag, lastModified } = distrust?.includes("validators") ? ({} as Partial<Cache>) : cache;
  const validators = { url: cache.url, etag, lastModified, digest: ignoreDigest ? undefined : cache.digest };
  return { validators: needsCheck(pollState, now) ? undefined : validators, hash: cache.hash, ignoreDigest };
}

function distrust({ next, history }: Change, shortcut: Shortcut, why: string): void {
  if (next.pollState.http.distrust?.includes(shortcut)) return;
  next.pollState.http.distrust = [...(next.pollState.http.distrust ?? []), shortcut];
  history.push({ kind: "distrusted", message: `No longer relying on the server's ${NAMES[shortcut]}, which ${why}.` });
}

/** Judges the shortcut that a check went around, by what the check found. */
export function checkShortcut(change: Change, before: FeedState, result: FetchResult, news: NewEntry[], now: number) {
  const { cutShortBy, cache, emptyChecks = 0 } = before.pollState.http;
  const wasCheck = needsCheck(before.pollState, now);
  if (wasCheck || news.length > 0)
    change.next.pollState.http.emptyChecks = news.length > 0 ? undefined : emptyChecks + 1;
  if (!cutShortBy || !wasCheck || news.length === 0) return;
  const renewed = (["etag", "lastModified", "digest"] as const).some((name) => result.response[name] !== cache?.[name]);
  const justPosted = news.every(({ published }) => published !== null && published > (before.polledAt ?? 0));
  if (!(renewed && justPosted)) distrust(change, cutShortBy, "hid new entries");
}

const plainTag = (etag: string) => etag.replace(/-(gzip|br)"/, '"');

/** Apache adds "-gzip" to its tag and then fails to match it, so the tag without that is sent beside it. */
function workingTag({ offered, response: { etag }, kind }: FetchResult, cache: Cache | undefined): string | undefined {
  const plain = etag && plainTag(etag);
  const ignored = kind === "same-body" && offered.includes("validators") && cache?.etag === etag;
  const both = `${etag}, ${plain}`;
  return plain !== etag && (ignored || cache?.etag === both) ? both : etag;
}

/** Remembers a whole body. Only this and `noteUnsent` store validators, and only with the entries that they cover. */
export function noteBody(change: Change, result: FetchResult, body: Body, now: number): void {
  const { http } = change.next.pollState;
  const { lastModified, digest, badDigest } = result.response;
  if (badDigest) distrust(change, "digest", "does not match what it sends");
  const empty = result.kind === "same-body" ? http.cache?.empty : undefined;
  http.cache = { url: result.url, etag: workingTag(result, http.cache), lastModified, digest, empty, ...body };
  http.fullAt = now;
  http.cutShortBy = undefined;
}

/** A feed that suddenly empties is often being rebuilt, under the validators that the full one will have. */
export function noteEmpty({ next: { pollState } }: Change, before: FeedState): void {
  const sudden = before.pollState.http.cache !== undefined && !before.pollState.http.cache.empty;
  pollState.http.cache = sudden || !pollState.http.cache ? undefined : { ...pollState.http.cache, empty: true };
}

/** Takes the validators of an answer whose body was left out, cut off at the headers, or only a delta. */
export function noteUnsent({ next: { pollState } }: Change, result: FetchResult): void {
  const { cache } = pollState.http;
  if (!cache) return;
  const { etag, lastModified } = result.response;
  pollState.http.cutShortBy = result.kind === "same-digest" ? "digest" : "validators";
  if (result.kind === "same-digest") {
    pollState.http.cache = { ...cache, etag, lastModified };
  } else if (result.kind === "feed") {
    pollState.http.cache = { ...cache, etag, lastModified, digest: undefined, hash: undefined };
  } else if (etag?.startsWith('"') && cache.etag && !plainTag(cache.etag).includes(plainTag(etag))) {
    // RFC 9111 4.3.4: a 304 with another strong tag is about another body.
    pollState.http.cache = { ...cache, etag: undefined, lastModified: undefined };
  } else if (lastModified) {
    pollState.http.cache = { ...cache, lastModified };
  }
}
