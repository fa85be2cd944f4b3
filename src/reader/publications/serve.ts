// Answers requests for published feeds. A 304 is worked out without reading any entry.

import { MINUTE } from "../../duration.js";
import type { FeedInput } from "../../formats/write/input.js";
import { serveFeed } from "../../publish/serve.js";
import { PUBLISHED_FORMATS } from "../../publish/static.js";
import type { Store } from "../../store/store.js";
import type { Context } from "../context.js";
import { feedOf, headOf, isOpen, stateOf } from "./content.js";
import { upToDate } from "./current.js";
import { sharingStamp } from "./shared.js";
import { arrived, ENDINGS, type Ending, named, ownAddresses, versionOf } from "./stored.js";

/** How many feeds' entries are kept in memory. All feeds' ETags are. */
const MOST_KEPT = 8;
/** Bounds how long a change that the stamp misses, such as one made in SQL, stays unseen. */
const TRUSTED_FOR = 5 * MINUTE;

/** What was worked out for one version of a feed. */
interface Memo {
  version: string;
  /** Of stars or a folder: the user's `sharingStamp` when they were last looked at, and the time. */
  looked?: { stamp: string; at: number };
  etags: { [ending in Ending]?: string | null };
  feed?: FeedInput;
}

const memos = new WeakMap<Store, { byId: Map<number, Memo>; kept: Memo[] }>();

export async function respond(context: Context, file: string, request: Request): Promise<Response | undefined> {
  const ending = ENDINGS.find((one) => file.toLowerCase().endsWith(`.${one}`));
  const found = ending && (await named(context.store, file.slice(0, -ending.length - 1)));
  if (!ending || !found) return undefined;
  const cache = memos.get(context.store) ?? { byId: new Map<number, Memo>(), kept: [] };
  memos.set(context.store, cache);
  const last = cache.byId.get(found.id);
  const now = context.now();
  const { userId, details } = found;
  const isShared = userId !== null && details.source.kind !== "posts";
  // Read first, so that a change during the look leaves it out of date.
  const stamp = isShared ? await sharingStamp(context.store, userId) : "";
  const isKnown =
    last?.version === versionOf(found, now) &&
    last.looked?.stamp === stamp &&
    Math.abs(now - last.looked.at) < TRUSTED_FOR;
  const current = isKnown ? undefined : await upToDate(context, found);
  const stored = arrived(context, current?.stored ?? found);
  const version = versionOf(stored, now);
  const memo: Memo = last?.version === version ? last : { version, etags: {} };
  if (current) memo.looked = { stamp, at: now };
  cache.byId.set(stored.id, memo);

  const selfUrl = context.settings.publicUrl && ownAddresses(context, stored.name)[ending];
  const state = stateOf(stored, ending, [request.url, selfUrl], now);
  const options = {
    state,
    format: PUBLISHED_FORMATS[ending],
    modified: new Date(stored.changedAt),
    now: new Date(now),
  };
  if (!isOpen(state)) return serveFeed(request, options);

  // The feed's head is enough for all of a 304's headers but the ETag, which is remembered.
  const etag = memo.etags[ending];
  const held = request.headers.get("if-none-match");
  if (etag && (held ? held === etag : request.headers.has("if-modified-since"))) {
    const headers = held ? { "if-none-match": "*" } : request.headers;
    const probe = new Request(request.url, { method: request.method, headers });
    const response = await serveFeed(probe, { ...options, feed: { ...headOf(stored), selfUrl }, compress: false });
    response.headers.set("etag", etag);
    if (response.status === 304) return response;
  }

  const feed = memo.feed ?? (await feedOf(context, current ?? (await upToDate(context, stored))));
  if (!memo.feed) {
    memo.feed = feed;
    if (cache.kept.push(memo) > MOST_KEPT) delete cache.kept.shift()?.feed;
  }
  const response = await serveFeed(request, { ...options, feed: { ...feed, selfUrl } });
  memo.etags[ending] = response.headers.get("etag");
  return response;
}
