import { isDatabaseTrouble, messageOf } from "../../errors.js";
import { reachedNobody } from "../../lifecycle/network.js";
import { isSound, planWait } from "../../lifecycle/plan.js";
import type { Answer } from "../../lifecycle/types.js";
import type { StoredSubscription } from "../../store/subscriptions.js";
import { afterArrivals } from "../chores.js";
import type { Context } from "../context.js";
import { followTrail } from "../refresh/announced-moves.js";
import type { Committed } from "../refresh/commit.js";
import { seemsOffline } from "../refresh/detect-offline.js";
import { supplyFor } from "../refresh/due-feeds.js";
import { failure } from "../refresh/fetch-feed.js";
import { type Group, planAndCommit, questionFor, type Run, takeTrail } from "../refresh/poll-feed.js";
import { count, emptyTally } from "../refresh/report.js";
import type { RefreshOptions, RefreshResult } from "../types.js";
import { batchedCommit } from "./batches.js";
import { inLanes } from "./lanes.js";
import { hostOf, watchPauses } from "./pauses.js";
import { type Room, roomFor, Turn } from "./turns.js";

const OFFLINE = "This machine's network seems to be down.";

/** What the rounds of one worker share. */
export interface Load {
  polls: number;
  /** When feeds were last claimed, by `performance.now()`. */
  claimedAt: number;
  /** One queue for all, or their transactions would take every connection and wait there for each other. */
  commit: Run["commit"];
  room: Room;
}

export const noLoad = (context: Context): Load => ({
  polls: 0,
  claimedAt: -Infinity,
  commit: batchedCommit(context),
  room: roomFor(context),
});

export async function pollRound(context: Context, options: RefreshOptions, load: Load): Promise<RefreshResult> {
  const { signal } = options;
  const startedAt = context.now();
  const run: Run = { context, startedAt, signal, commit: load.commit };
  const supply = await supplyFor(context, options, startedAt);
  const pauses = watchPauses(context);
  const tally = emptyTally();
  const wantArticles: number[] = [];
  // Who is to blame for these is known only once a server has answered, or none has.
  const silent: { group: Group; answer: Answer }[] = [];
  let answered = false;

  /** Another user's subscription, which only shares a request. */
  const isGuest = ({ userId }: StoredSubscription) => !options.everyone && userId !== context.userId;

  function report(before: StoredSubscription, commits: Committed[], instead: Parameters<typeof count>[3] = {}): void {
    if (commits.length > 0) supply.done(before.id);
    if (commits.some(({ added, subscription }) => added.length > 0 && subscription.settings.fullText))
      wantArticles.push(before.id);
    if (isGuest(before)) return;
    const outcome = count(tally, before, commits, instead);
    const done = tally.polled + tally.waiting;
    options.onProgress?.({ done, total: Math.max(supply.total, done), outcome });
  }

  async function take(group: Group, trail: [Answer, ...Answer[]], error?: string): Promise<void> {
    for (const subscription of group) {
      // One user's tries must not lengthen another's back-off.
      if (isGuest(subscription) && !isSound(trail[0]) && (subscription.nextPollAt ?? 0) > startedAt) continue;
      const commits = await takeTrail(run, subscription, trail).catch((cause) => {
        if (isDatabaseTrouble(cause)) throw cause;
        return takeTrail(run, subscription, [
          { ...trail[0], ...failure("not-stored", `It could not be stored: ${messageOf(cause)}`) },
        ]);
      });
      report(subscription, commits, { error });
    }
  }

  async function poll(group: Group, turn: Turn): Promise<void> {
    const until = await pauses.until(group[0]);
    if (until !== undefined) {
      for (const seen of group) {
        const committed = await planAndCommit(run, seen, async (subscription) => planWait(subscription, until));
        report(seen, committed ? [committed] : [], { waiting: true });
      }
      return;
    }
    const trail = await followTrail(context, { signal, turn, ...questionFor(group, context.now()) }, group[0].memory);
    for (const { requests, bytes, said, url } of trail) {
      tally.requests += requests;
      tally.bytes += bytes;
      if (said.retryAfter) await pauses.pause(url, said.retryAfter);
    }
    if (signal?.aborted) return;
    answered ||= !reachedNobody(trail[0]);
    if (!answered) return void silent.push({ group, answer: trail[0] });
    await take(group, trail);
    // The promises that brought the answers are old by now, and V8 keeps what old garbage points to.
    for (const answer of trail) Object.assign(answer, { feed: undefined });
  }

  try {
    await inLanes<Group>({
      signal,
      hostOf: ([{ url }]) => hostOf(url),
      async more() {
        const groups = await supply.more();
        if (groups) load.claimedAt = performance.now();
        return groups;
      },
      run(group) {
        const turn = new Turn(load.room);
        load.polls += 1;
        return poll(group, turn).finally(() => {
          load.polls -= 1;
          turn.release();
        });
      },
    });
    const offline = silent.length > 0 && !answered && (await seemsOffline(context, silent));
    tally.offline = offline;
    await Promise.all(
      silent.map(({ group, answer }) =>
        take(group, [{ ...answer, ...(offline && { offline }) }], offline ? OFFLINE : undefined),
      ),
    );
  } finally {
    await supply.close();
  }
  await afterArrivals(context, wantArticles, signal);
  return tally;
}
