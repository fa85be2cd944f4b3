// Reads a feed's pages of older entries (RFC 5005), one after another, and stores their entries.

import { setTimeout as sleep } from "node:timers/promises";
import { GodwitError } from "../../errors.js";
import { onwardUrl } from "../../http/url.js";
import { wayToOlderPages } from "../../lifecycle/gaps.js";
import type { Item } from "../../lifecycle/items.js";
import { isCutOff, planOlderPage } from "../../lifecycle/plan.js";
import type { FetchedFeed } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { BETWEEN_PAGES, pauseMessage } from "../outgoing.js";
import { commit } from "../refresh/commit.js";
import { type FeedRequest, fetchFeed } from "../refresh/fetch-feed.js";
import { itemsOf, listingOf } from "../refresh/known-entries.js";

/** Throws a `GodwitError` unless the address gives a whole feed. */
export async function readPage(context: Context, request: FeedRequest): Promise<FetchedFeed> {
  const result = await fetchFeed(context, request);
  const { retryAfter } = result.response;
  if (retryAfter) throw new GodwitError("host-paused", pauseMessage(result.url, context.now() + retryAfter));
  if (result.kind === "host-paused") throw new GodwitError(result.kind, result.message);
  if (result.kind === "failure") throw new GodwitError(result.code, result.message);
  if (result.kind !== "feed") throw new GodwitError("not-a-feed", "Its publisher has taken it away.");
  if (isCutOff(result.feed)) throw new GodwitError("cut-short", "It was cut off before its end.");
  return result;
}

/**
 * The entries of the page at `request.url` and of those that follow it, with whether it links to another. `front` is
 * the document that led here. Throws as `readPage` does, and with the code `loop`.
 */
export async function* olderPages(context: Context, request: FeedRequest, front?: FetchedFeed) {
  const seen = new Set(front && [front.url, front.body.hash]);
  const loop = new GodwitError("loop", "Its links go round in a loop.");
  let way = front && wayToOlderPages(front.feed);
  let { url: link, allowPrivate }: { url?: string; allowPrivate: boolean } = request;
  while (link) {
    const url: string = onwardUrl(link) ?? link;
    if (seen.has(url)) throw loop;
    await sleep(BETWEEN_PAGES, undefined, { signal: request.signal }).catch(() => {});
    const page: FetchedFeed = await readPage(context, { ...request, url, allowPrivate });
    if (seen.has(page.body.hash)) throw loop;
    seen.add(url).add(page.url).add(page.body.hash);
    way ??= wayToOlderPages(page.feed);
    // Some servers link to a next page for ever.
    link = way && (way === "prevArchive" || page.feed.entries.length > 0) ? page.feed.paging?.[way] : undefined;
    // A page at a public address cannot lead back to a private one.
    allowPrivate = page.private;
    yield { listed: await itemsOf(page.feed), hasMore: link !== undefined };
  }
}

/** Stores such entries as `planOlderPage` places them. Gives nothing if the feed has moved or been removed. */
export const storeOlder = (context: Context, subscription: StoredSubscription, items: Item[], placedAt?: number) =>
  commit(context, subscription, async (current) =>
    planOlderPage(current, await listingOf(context.store, current, items), context.now(), placedAt),
  );
