import { HOUR } from "../../duration.js";
import { groupBy } from "../../groups.js";
import { activeIds, activeWithSiblings, claimDue, countDue, LEASE, setLeases } from "../../store/claims.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { holderOf } from "../polling/leases.js";
import { findSubscription } from "../subscriptions/list.js";
import type { RefreshOptions } from "../types.js";
import type { Group } from "./poll-feed.js";

const PAGE = 128;

/** What one refresh is to poll, a page at a time, so that memory does not grow with the number of feeds. */
export interface Supply {
  total: number;
  more(): Promise<Group[] | undefined>;
  /** Its poll has been stored, which also ends its lease. */
  done(id: number): void;
  close(): Promise<void>;
}

/** Since when a feed has had no news of its server. Under a rate limit, those that missed out go first. */
const waitingSince = ({ memory, polledAt }: StoredSubscription) =>
  memory.fullAt === undefined ? 0 : memory.failure ? memory.failure.since - HOUR : (polledAt ?? 0);

const requestOf = ({ url, private: isPrivate, credentials, memory: { refusedUrls } }: StoredSubscription): string =>
  `${isPrivate} ${url} ${credentials || refusedUrls ? JSON.stringify([credentials, refusedUrls]) : ""}`;

function group(subscriptions: StoredSubscription[]): Group[] {
  subscriptions.sort((a, b) => waitingSince(a) - waitingSince(b) || a.id - b.id);
  return [...groupBy(subscriptions, requestOf).values()];
}

export async function supplyFor(
  context: Context,
  { feeds = [], all, everyone }: RefreshOptions,
  now: number,
): Promise<Supply> {
  const userId = everyone ? undefined : context.userId;
  if (feeds.length === 0)
    return all ? listed(context, await activeIds(context.store, userId)) : due(context, userId, now);
  const named = await Promise.all(feeds.map((feed) => findSubscription(context, feed)));
  return listed(context, [...new Set(named.filter(({ status }) => status === "active").map(({ id }) => id))]);
}

/** Asked for by the user, so a lease, which may be a killed process's, does not stand in the way. */
function listed({ store }: Context, ids: number[]): Supply {
  const given = new Set<number>();
  let start = 0;
  return {
    total: ids.length,
    async more() {
      if (start >= ids.length) return undefined;
      const page = ids.slice(start, start + PAGE);
      start += PAGE;
      const fresh = (await activeWithSiblings(store, page)).filter(({ id }) => !given.has(id) && given.add(id));
      return group(fresh);
    },
    done() {},
    async close() {},
  };
}

async function due(context: Context, userId: number | undefined, dueBy: number): Promise<Supply> {
  const { store } = context;
  const total = await countDue(store, userId, dueBy);
  const holder = holderOf(store);
  const held = new Set<number>();
  const done = (id: number) => void (held.delete(id) && holder.held.delete(id));
  // A lease that could not be written only lets another process poll too, or wait for it to run out.
  const lease = async (until: number | null) => {
    if (held.size === 0) return;
    await store.write([], (session) => setLeases(session, holder.name, [...held], until)).catch(() => {});
  };
  const renewal = setInterval(() => lease(context.now() + LEASE), LEASE / 4).unref();
  return {
    total,
    async more() {
      if (total === 0) return undefined;
      return store.write([], async (session) => {
        const now = context.now();
        // Should the clock go back meanwhile, what has just been polled must not seem due again.
        const claim = { holder: holder.name, userId, dueBy: Math.min(dueBy, now), limit: PAGE };
        const claimed = await claimDue(session, claim, now);
        // When the clock jumps, the leases of polls that are under way here seem to have run out.
        const fresh = claimed.filter(({ id }) => !holder.held.has(id));
        for (const { id } of fresh) for (const ids of [held, holder.held]) ids.add(id);
        return claimed.length > 0 ? group(fresh) : undefined;
      });
    },
    done,
    async close() {
      clearInterval(renewal);
      await lease(null);
      for (const id of held) done(id);
    },
  };
}
