// The loop of `godwit serve` and `godwit worker`: polls feeds and runs jobs as they fall due, and prunes once a day.

import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY, MINUTE, SECOND } from "../../duration.js";
import { messageOf } from "../../errors.js";
import { anyDue } from "../../store/claims.js";
import { userIds } from "../../store/users.js";
import type { Context } from "../context.js";
import { expireEntries } from "../entries/expire.js";
import { prune } from "../entries/prune.js";
import { runJobs } from "../jobs/run-jobs.js";
import { reviewChannels } from "../push/leases.js";
import type { WorkOptions } from "../types.js";
import { recover } from "./recover.js";
import { pollDueFeeds } from "./refresh.js";

/** Other processes make feeds due too, so it looks instead of sleeping until the next known one. */
const LOOK_EVERY = 2 * SECOND;
const LONGEST_REST = 5 * MINUTE;

export async function work(context: Context, { signal, onRefresh, onError }: WorkOptions): Promise<void> {
  const { store, settings } = context;
  setMaxListeners(0, signal);
  const rounds = new Set<Promise<void>>();
  let [failures, restUntil] = [0, 0];
  let [recoveredAt, prunedAt] = [-Infinity, -Infinity];
  // Either way, since the clock may be set back.
  const isOlder = (time: number, period: number) => Math.abs(context.now() - time) >= period;

  let told = { message: "", at: 0 };
  function tell(error: unknown): void {
    // Leases that could not be given back are ended as soon as the database is there again.
    recoveredAt = -Infinity;
    const message = messageOf(error);
    if (message === told.message && performance.now() - told.at < MINUTE) return;
    told = { message, at: performance.now() };
    onError?.(error);
  }

  async function round(onClaimed: () => void): Promise<void> {
    const result = await pollDueFeeds(context, { everyone: true, signal }, onClaimed).catch((error) => {
      // While answers cannot be stored, as on a full disk, their servers must not be asked again and again.
      if (performance.now() >= restUntil)
        restUntil = performance.now() + Math.min(LOOK_EVERY * 2 ** failures++, LONGEST_REST);
      throw error;
    });
    if (result.polled > 0) failures = 0;
    if (result.polled + result.waiting > 0) onRefresh?.(result);
  }

  /** Ends once all that is due has been claimed, so that slow servers do not hold up feeds that fall due meanwhile. */
  async function startPolls(): Promise<void> {
    if (isOlder(recoveredAt, MINUTE)) {
      recoveredAt = context.now();
      await recover(context);
      await expireEntries(context, { everyone: true });
    }
    if (performance.now() < restUntil || !(await anyDue(store, context.now()))) return;
    await new Promise<void>((claimed) => {
      const started: Promise<void> = round(claimed)
        .catch(tell)
        .finally(() => rounds.delete(started) && claimed());
      rounds.add(started);
    });
  }

  async function pruneDaily(): Promise<void> {
    if (settings.pruneAfter === undefined || !isOlder(prunedAt, DAY)) return;
    prunedAt = context.now();
    for (const userId of await userIds(store)) await prune({ ...context, userId }, { olderThan: settings.pruneAfter });
  }

  async function repeat(step: () => Promise<unknown>): Promise<void> {
    while (!signal.aborted) {
      await step().catch(tell);
      await sleep(LOOK_EVERY, undefined, { signal }).catch(() => {});
    }
  }

  await reviewChannels(context).catch(tell);
  await Promise.all([repeat(startPolls), repeat(() => runJobs(context, { signal })), repeat(pruneDaily)]);
  await Promise.all(rounds);
}
