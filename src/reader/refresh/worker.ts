import { setMaxListeners } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY, MINUTE, SECOND } from "../../duration.js";
import { messageOf } from "../../errors.js";
import { anyDue } from "../../store/claims.js";
import { userIds } from "../../store/users.js";
import { UPKEEP } from "../chores.js";
import type { Context } from "../context.js";
import { prune } from "../entries/prune.js";
import { noLoad, pollRound } from "../polling/round.js";
import type { WorkOptions } from "../types.js";
import { tidy } from "./recover.js";

/** Other processes make feeds due too, so it looks instead of sleeping until the next known one. */
const LOOK_EVERY = 2 * SECOND;
/** No further round is started beside so many polls. */
const MOST_POLLS = 200;
const LONGEST_REST = 5 * MINUTE;

/** Rounds overlap, so that slow servers in one do not hold up the feeds that fall due meanwhile. */
export async function work(context: Context, { signal, onRefresh, onError }: WorkOptions): Promise<void> {
  const { store, settings } = context;
  setMaxListeners(0, signal);
  const load = noLoad(context);
  const running = new Set<Promise<void>>();
  const ranAt = new Map<string, number>();
  let [failures, restUntil, choring] = [0, 0, false];

  function elapsed(job: string, period: number): boolean {
    // Either way, since the clock may be set back.
    const due = Math.abs(context.now() - (ranAt.get(job) ?? -Infinity)) >= period;
    if (due) ranAt.set(job, context.now());
    return due;
  }

  let told = { message: "", at: 0 };
  function tell(error: unknown): void {
    // Leases that could not be given back are ended as soon as the database is there again.
    ranAt.delete("tidy");
    const message = messageOf(error);
    if (message === told.message && performance.now() - told.at < MINUTE) return;
    told = { message, at: performance.now() };
    onError?.(error);
  }

  async function chores(): Promise<void> {
    for (const chore of UPKEEP) await chore(context, signal).catch(tell);
    if (settings.pruneAfter === undefined || !elapsed("prune", DAY)) return;
    for (const userId of await userIds(store)) await prune({ ...context, userId }, { olderThan: settings.pruneAfter });
  }

  async function round(): Promise<void> {
    const result = await pollRound(context, { everyone: true, signal }, load).catch((error) => {
      // While answers cannot be stored, as on a full disk, their servers must not be asked again and again.
      if (performance.now() >= restUntil)
        restUntil = performance.now() + Math.min(LOOK_EVERY * 2 ** failures++, LONGEST_REST);
      throw error;
    });
    if (result.polled > 0) failures = 0;
    if (result.polled + result.waiting > 0) onRefresh?.(result);
    if (choring) return;
    choring = true;
    await chores().finally(() => {
      choring = false;
    });
  }

  async function look(): Promise<void> {
    const minutely = elapsed("tidy", MINUTE);
    if (minutely) await tidy(context);
    const now = performance.now();
    // A round that is still claiming feeds needs no second one beside it.
    if (now < restUntil || now - load.claimedAt < LOOK_EVERY || load.polls >= MOST_POLLS) return;
    if (!minutely && !(await anyDue(store, context.now()))) return;
    const started = round()
      .catch(tell)
      .finally(() => running.delete(started));
    running.add(started);
  }

  while (!signal.aborted) {
    await look().catch(tell);
    await sleep(LOOK_EVERY, undefined, { signal }).catch(() => {});
  }
  await Promise.all(running);
}
