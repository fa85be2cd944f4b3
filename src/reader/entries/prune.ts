// Deletes old read entries, leaving a tombstone so that they do not come back.
import { setImmediate } from "node:timers/promises";
import { pluck } from "../../groups.js";
import { prunableIds, pruneEntries } from "../../store/entry-removal.js";
import { subscriptionsOf } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { findSubscription } from "../subscriptions/list.js";
import type { FeedRef } from "../types.js";
import { wholeNumber } from "./filter.js";

/** Entries in one transaction. Requests and polls get in between. */
const AT_A_TIME = 500;

export async function prune(
  context: Context,
  { olderThan, feed }: { olderThan: number; feed?: FeedRef },
): Promise<number> {
  const { store, userId } = context;
  wholeNumber("olderThan", Math.round(olderThan));
  const before = context.now() - Math.round(olderThan);
  const subscriptions =
    feed === undefined ? await subscriptionsOf(store, userId) : [await findSubscription(context, feed)];
  const ids = await prunableIds(store, pluck(subscriptions, "id"), before);
  let pruned = 0;
  while (ids.length > 0) {
    const some = ids.splice(0, AT_A_TIME);
    pruned += await store.write([userId], (session) => pruneEntries(session, some, before));
    await setImmediate();
  }
  return pruned;
}
