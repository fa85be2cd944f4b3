// The rules for a subscription that follows a web page in place of a feed.
import type { FoundFeed } from "../model/subscription.js";
import { nameOf } from "./change.js";
import type { Change, FetchResult } from "./types.js";

const FEEDS_SEEN = 10;

/** Keeps to the list that was read first, and tells of feeds that the page has come to name. */
export function notePage(
  { next, raise }: Change,
  { listed }: FetchResult,
  { newFeeds, first, now }: { newFeeds?: FoundFeed[]; first?: boolean; now: number },
): void {
  if (!listed) return;
  const page = { ...next.pollState.page };
  page.selector ??= listed.lists[0]?.selector;
  next.pollState.page = page;
  if (!newFeeds) return;
  page.lookedAt = now;
  page.feedsSeen = [...newFeeds.map(({ url }) => url), ...(page.feedsSeen ?? [])].slice(0, FEEDS_SEEN);
  // Whoever follows a page that has a feed already has chosen to.
  if (first || newFeeds.length === 0) return;
  const message = `The page of “${nameOf(next)}” now names a feed, which is surer to follow than a page.`;
  raise.push({ kind: "feed-found", message, offers: newFeeds });
}
