// A refresh: polls each feed that is due or asked for, and counts what came of it.

import { setMaxListeners } from "node:events";
import { isDatabaseTrouble, messageOf } from "../../errors.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import type { Context } from "../context.js";
import { expireEntries } from "../entries/expire.js";
import { runJobs } from "../jobs/run-jobs.js";
import type { RefreshOptions, RefreshResult } from "../types.js";
import { watchNetwork } from "./detect-offline.js";
import { dueFeeds } from "./due-feeds.js";
import { failure, withoutRequest } from "./fetch-feed.js";
import { pollFeed, type Round, type Subscribers } from "./poll-feed.js";
import { recover } from "./recover.js";
import { countPoll, emptyResult } from "./report.js";

export async function refresh(context: Context, options: RefreshOptions = {}): Promise<RefreshResult> {
  await recover(context);
  const result = await pollDueFeeds(context, options);
  // Jobs bring entries and notices too.
  const stops = [
    context.events.on(context.userId, "entries", ({ entryIds }) => {
      result.added += entryIds.length;
    }),
    context.events.on(context.userId, "notice", (notice) => result.notices.push(notice)),
  ];
  await runJobs(context, { signal: options.signal, afterRefresh: true }).finally(() => {
    for (const stop of stops) stop();
  });
  await expireEntries(context, options);
  return result;
}

/** After an error, or once `signal` aborts, no more feeds are claimed, and the polls that are under way are awaited. */
export async function pollDueFeeds(
  context: Context,
  options: RefreshOptions,
  onClaimed?: () => void,
): Promise<RefreshResult> {
  const stop = new AbortController();
  const abort = () => stop.abort();
  const network = watchNetwork(context);
  const wants = ({ userId }: StoredSubscription) => Boolean(options.everyone) || userId === context.userId;
  const round: Round = { startedAt: context.now(), signal: stop.signal, wants, watch: network.watch };
  const feeds = await dueFeeds(context, options, round.startedAt);
  const result = emptyResult();
  const polls = new Set<Promise<void>>();
  const errors: unknown[] = [];
  const fail = (error: unknown) => void (errors.push(error) && abort());

  async function poll(subscribers: Subscribers): Promise<void> {
    const polled = await pollFeed(context, subscribers, round).catch((cause) => {
      if (isDatabaseTrouble(cause)) throw cause;
      const notStored = failure("not-stored", `It could not be stored: ${messageOf(cause)}`);
      return pollFeed(context, subscribers, round, [withoutRequest(subscribers[0], notStored)]);
    });
    for (const { cost } of polled[0]?.results ?? []) {
      result.requests += cost.requests;
      result.bytes += cost.bytes;
    }
    for (const one of polled) {
      if (one.commits.length > 0) feeds.done?.(one.subscription.id);
      if (!wants(one.subscription)) continue;
      const outcome = countPoll(result, one);
      const done = result.polled + result.waiting;
      options.onProgress?.({ done, total: Math.max(feeds.total, done), outcome });
    }
  }

  setMaxListeners(0, stop.signal);
  if (options.signal?.aborted) abort();
  options.signal?.addEventListener("abort", abort);
  while (!stop.signal.aborted) {
    const page = await feeds.next().catch(fail);
    if (!page) break;
    for (const subscribers of page) {
      const started: Promise<void> = poll(subscribers)
        .catch(fail)
        .finally(() => polls.delete(started));
      polls.add(started);
    }
    await context.scheduler.hasRoom();
  }
  onClaimed?.();
  result.offline = await network.conclude();
  await Promise.all(polls);
  options.signal?.removeEventListener("abort", abort);
  await feeds.close?.();
  if (errors.length > 0) throw errors[0];
  return result;
}
