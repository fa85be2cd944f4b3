// Before a refresh: mends what a crash or a jump of the clock has left, and drops removed feeds that have lost their stars.

import { MINUTE } from "../../duration.js";
import { isSavedPages } from "../../model/saved-pages.js";
import { makeDue, scheduledInFuture } from "../../store/claims.js";
import { removedWithLeftovers, removeSubscription } from "../../store/entry-removal.js";
import { subscriptionsById } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { endAbandonedLeases } from "../leases.js";

const UNSTAR_GRACE = 60 * MINUTE;

export async function recover(context: Context): Promise<void> {
  const { store } = context;
  const now = context.now();
  await endAbandonedLeases(store);
  const early = await scheduledInFuture(store, now);
  if (early.length > 0) await store.write([], (session) => makeDue(session, early, now));
  const leftovers = (await removedWithLeftovers(store, now - UNSTAR_GRACE)).map(({ id }) => id);
  for (const { id, userId, url } of leftovers.length > 0 ? await subscriptionsById(store, leftovers) : []) {
    if (isSavedPages({ url })) continue;
    await store.write([userId], async (session) => {
      // The user may have subscribed again just now.
      if ((await subscriptionsById(session, [id]))[0]?.role === "removed")
        await removeSubscription(session, { id, userId }, now);
    });
  }
}
