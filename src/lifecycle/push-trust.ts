// How far polls may rely on a feed's hub.
import { MINUTE } from "../duration.js";
import type { NewEntry } from "./arrivals.js";
import { storable } from "./moves.js";
import type { Change, FeedState, FetchedFeed } from "./types.js";

/** A notification may come before the feed's caches have the entry. */
const CACHE_DELAY = 10 * MINUTE;

export const HUB_FAILED = "A poll found an entry that the hub had not pushed, so the feed is polled as if it had none.";

/** Notes where a document offers to push from. Another hub starts with a clean record. */
export function adoptOffer({ next: { pollState } }: Change, { feed, response }: FetchedFeed): void {
  const { push } = pollState;
  const hub = storable(response.hub ?? feed.hubs[0]);
  const offer =
    hub || feed.cloud ? { hub, topic: storable(response.topic ?? feed.selfUrl), cloud: feed.cloud } : undefined;
  if (JSON.stringify(offer) !== JSON.stringify(push.offer)) push.distrusted = undefined;
  push.offer = offer;
}

/** Ends the trust in a hub that has neither pushed nor announced what a poll has found. */
export function checkHub({ next, history }: Change, { polledAt }: FeedState, news: NewEntry[], now: number): void {
  const { push } = next.pollState;
  const { lease, notifiedAt = -Infinity } = push;
  if (!lease || lease.to <= now || push.distrusted || polledAt === null || notifiedAt >= polledAt - CACHE_DELAY) return;
  if (!news.some(({ published }) => (published ?? polledAt) >= lease.from)) return;
  push.distrusted = true;
  history.push({ kind: "distrusted", message: HUB_FAILED });
}
