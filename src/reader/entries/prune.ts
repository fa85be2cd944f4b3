// Deletes old read entries, leaving a tombstone so that they do not come back.
import { setImmediate } from "node:timers/promises";
import { pruneEntries } from "../../store/entry-removal.js";
import { subscriptionsOf } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { findSubscription } from "../subscriptions/list.js";
import type { FeedRef } from "../types.js";
import { wholeNumber } from "./filter.js";

export async function prune(
  context: Context,
  { olderThan, feed }: { olderThan: number; feed?: FeedRef },
): Promise<number> {
  const { store, userId } = context;
  wholeNumber("olderThan", Math.round(olderThan));
  const before = context.now() - Math.round(olderThan);
  const subscriptions =
    feed === undefined ? await subscriptionsOf(store, userId) : [await findSubscription(context, feed)];
  let pruned = 0;
  // A feed at a time, so that requests and polls get in between.
  for (const { id } of subscriptions) {
    pruned += await store.write([userId], (session) => pruneEntries(session, id, before));
    await setImmediate();
  }
  return pruned;
}
