// A poll, from the request to the stored entries. Start here.

import { isSound, type Plan, type PollStep, plan } from "../../lifecycle/plan.js";
import { shortcutsOf } from "../../lifecycle/shortcuts.js";
import type { FetchResult } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { isAhead } from "../host-pauses.js";
import { accessOf } from "../outgoing.js";
import { findNewFeeds } from "../pages/offers.js";
import { type FetchResults, followAnnouncedMoves } from "./announced-moves.js";
import { type Committed, commit } from "./commit.js";
import { pageOf, pausedUntil, withoutRequest } from "./fetch-feed.js";
import { findLostFeed } from "./find-lost-feed.js";
import { knownEntries } from "./known-entries.js";
import type { Reservation } from "./memory-budget.js";

/** Subscriptions that one request serves: those of several users, with the same address, login and headers. */
export type Subscribers = [StoredSubscription, ...StoredSubscription[]];

/** What the polls of one refresh share. */
export interface Round {
  startedAt: number;
  signal?: AbortSignal;
  /** Whether the refresh was asked to poll this subscription, which otherwise only shares a request. */
  wants?(subscription: StoredSubscription): boolean;
  /** Sees each request through, and marks its failure `offline` where no server at all can be reached. */
  watch?(subscription: StoredSubscription, fetching: Promise<FetchResults>): Promise<FetchResults>;
}

export interface Polled {
  /** As it was before the poll. */
  subscription: StoredSubscription;
  results: FetchResults;
  commits: Committed[];
}

/** Fetches a feed, unless that has been done, and stores what it brings for each of its subscribers. */
export async function pollFeed(
  context: Context,
  subscribers: Subscribers,
  round: Round,
  fetched?: FetchResults,
): Promise<Polled[]> {
  const { startedAt, signal } = round;
  const { missingAfter } = context.settings;
  const memory = context.scheduler.memory.reservation();
  const polled: Polled[] = [];
  try {
    const results = fetched ?? (await fetchFor(context, subscribers, round, memory));
    for (const subscription of subscribers) {
      const commits: Committed[] = [];
      for (const step of await stepsOf(context, subscription, results, round)) {
        // `commit` asks for a new plan whenever someone else has changed the subscription meanwhile.
        const planStep = async (current: StoredSubscription): Promise<Plan | undefined> => {
          if (current.status !== "active") return undefined;
          const known = await knownEntries(context.store, current, step.result);
          return plan(current, {
            now: context.now(),
            random: context.random(),
            startedAt,
            missingAfter,
            ...step,
            ...known,
          });
        };
        const committed = await commit(context, commits.at(-1)?.subscription ?? subscription, planStep, signal);
        if (!committed) break;
        commits.push(committed);
      }
      if (commits.length > 0 || !signal?.aborted) polled.push({ subscription, results, commits });
    }
    for (const result of fetched ? [] : results) if (result.kind === "feed") empty(result.feed);
    return polled;
  } finally {
    memory.release();
  }
}

/**
 * Promises that have waited for a server are in V8's old heap, and even as garbage keep the feed and so its document.
 * Emptying the feed takes a third off the peak memory of a refresh.
 */
function empty(feed: object): void {
  for (const key of Object.keys(feed)) Reflect.set(feed, key, undefined);
}

/** Makes the subscribers' request when the scheduler has room for it. */
function fetchFor(context: Context, [first, ...others]: Subscribers, { signal, watch }: Round, memory: Reservation) {
  const { url, pollState } = first;
  const fetching = context.scheduler.run(url, async (): Promise<FetchResults> => {
    const now = context.now();
    // Also of the host that it redirects to, which spares the request for the redirect.
    const until = Math.max(
      (await context.hosts.until(pollState.http.cache?.url ?? url)) ?? 0,
      pollState.health.failure?.notBefore ?? 0,
    );
    if (isAhead(until, now)) return [withoutRequest(first, pausedUntil(url, until))];
    const shortcuts = shortcutsOf(pollState, now);
    const suitAll = others.every(
      (other) => JSON.stringify(shortcutsOf(other.pollState, now)) === JSON.stringify(shortcuts),
    );
    return followAnnouncedMoves(
      context,
      { url, signal, memory, ...accessOf(first), asPage: pageOf(first), ...(suitAll && shortcuts) },
      pollState.identity,
    );
  });
  return watch?.(first, fetching) ?? fetching;
}

/** What each answer means for one subscription. Before a failing feed is given up, it is looked for elsewhere. */
async function stepsOf(
  context: Context,
  subscription: StoredSubscription,
  results: FetchResults,
  round: Round,
): Promise<PollStep[]> {
  const [own] = results;
  // One user's tries must not lengthen another's back-off.
  const isSpared =
    round.wants?.(subscription) === false && !isSound(own) && (subscription.nextPollAt ?? 0) > round.startedAt;
  if (isSpared) return [];
  const rescue = await findLostFeed(context, subscription, own, round.signal);
  const named = await findNewFeeds(context, subscription, own, round.signal);
  if (round.signal?.aborted) return [];
  const first = subscription.pollState.http.fullAt === undefined;
  return results.map((result: FetchResult, index) => ({
    result,
    first,
    announced: index > 0,
    movingOn: results[index + 1]?.kind === "feed",
    ...(index === 0 && { ...rescue, ...named }),
  }));
}
