// Which feeds a refresh polls. They are read a page at a time, so that memory does not grow with their number.

import { HOUR } from "../../duration.js";
import { groupBy } from "../../groups.js";
import { activeIds, activeWithSiblings, claimDue, countDue, LEASE, setLeases } from "../../store/claims.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { holderOf } from "../leases.js";
import { accessOf } from "../outgoing.js";
import { findSubscription } from "../subscriptions/list.js";
import type { RefreshOptions } from "../types.js";
import { pageOf } from "./fetch-feed.js";
import type { Subscribers } from "./poll-feed.js";

const PAGE = 128;

export interface DueFeeds {
  total: number;
  /** The next page. Nothing after the last. */
  next(): Promise<Subscribers[] | undefined>;
  /** Its poll has been stored, which also ends its lease. */
  done?(id: number): void;
  /** Gives back the leases of those that were not polled. */
  close?(): Promise<void>;
}

export async function dueFeeds(
  context: Context,
  { feeds = [], all, everyone }: RefreshOptions,
  now: number,
): Promise<DueFeeds> {
  const userId = everyone ? undefined : context.userId;
  if (feeds.length === 0)
    return all ? chosen(context, await activeIds(context.store, userId)) : leased(context, userId, now);
  const named = await Promise.all(feeds.map((feed) => findSubscription(context, feed)));
  return chosen(context, [...new Set(named.filter(({ status }) => status === "active").map(({ id }) => id))]);
}

/** Since when a feed has had no news of its server. Under a rate limit, those that missed out go first. */
const waitingSince = ({ pollState: { http, health }, polledAt }: StoredSubscription) =>
  http.fullAt === undefined ? 0 : health.failure ? health.failure.since - HOUR : (polledAt ?? 0);

function byRequest(subscriptions: StoredSubscription[]): Subscribers[] {
  subscriptions.sort((a, b) => waitingSince(a) - waitingSince(b) || a.id - b.id);
  const requestOf = (one: StoredSubscription) =>
    JSON.stringify([one.url, accessOf(one), pageOf(one), one.pollState.identity.refusedUrls]);
  return [...groupBy(subscriptions, requestOf).values()];
}

/** Asked for by the user, so a lease, which may be a killed process's, does not stand in the way. */
function chosen({ store }: Context, ids: number[]): DueFeeds {
  const given = new Set<number>();
  return {
    total: ids.length,
    async next() {
      if (ids.length === 0) return undefined;
      const page = await activeWithSiblings(store, ids.splice(0, PAGE));
      return byRequest(page.filter(({ id }) => !given.has(id) && given.add(id)));
    },
  };
}

/** Those that are due, each leased so that no other process polls it too. */
async function leased(context: Context, userId: number | undefined, dueBy: number): Promise<DueFeeds> {
  const { store } = context;
  const total = await countDue(store, userId, dueBy);
  const holder = holderOf(store);
  const held = new Set<number>();
  const done = (id: number) => void (held.delete(id) && holder.feeds.delete(id));
  // A lease that could not be written only lets another process poll too, or wait for it to run out.
  const lease = async (until: number | null) => {
    if (held.size > 0)
      await context.writeAside((session) => setLeases(session, "subscriptions", holder.name, [...held], until));
  };
  const renewal = setInterval(() => lease(context.now() + LEASE), LEASE / 4).unref();
  return {
    total,
    done,
    async next() {
      if (total === 0) return undefined;
      return store.write([], async (session) => {
        const now = context.now();
        // Should the clock go back meanwhile, what has just been polled must not seem due again.
        const claim = { holder: holder.name, userId, dueBy: Math.min(dueBy, now), limit: PAGE };
        const claimed = await claimDue(session, claim, now);
        // When the clock jumps, the leases of polls that are under way here seem to have run out.
        const fresh = claimed.filter(({ id }) => !holder.feeds.has(id));
        for (const { id } of fresh) for (const ids of [held, holder.feeds]) ids.add(id);
        return claimed.length > 0 ? byRequest(fresh) : undefined;
      });
    },
    async close() {
      clearInterval(renewal);
      await lease(null);
      for (const id of held) done(id);
    },
  };
}
