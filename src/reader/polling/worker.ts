import { setTimeout as sleep } from "node:timers/promises";
import { DAY, MINUTE, SECOND } from "../../duration.js";
import { countDue } from "../../store/claims.js";
import { userIds } from "../../store/users.js";
import { upkeep } from "../chores.js";
import type { Context } from "../context.js";
import { prune } from "../prune.js";
import type { Reader } from "../reader.js";

/** Other processes make feeds due too, so it looks instead of sleeping until the next known one. */
const LOOK_EVERY = 2 * SECOND;

export async function work(
  context: Context,
  { signal, onRefresh, onError }: Parameters<Reader["work"]>[0],
): Promise<void> {
  const { store, settings } = context;
  context.process.serving = true;
  const ranAt = new Map<number, number>();
  const elapsed = (period: number) => {
    // Either way, since the clock may be set back.
    const due = Math.abs(context.now() - (ranAt.get(period) ?? -Infinity)) >= period;
    if (due) ranAt.set(period, context.now());
    return due;
  };

  while (!signal.aborted) {
    try {
      const minutely = elapsed(MINUTE);
      if (minutely || (await countDue(store, undefined, context.now())) > 0) {
        const { refresh } = await import("./refresh.js");
        const result = await refresh(context, { everyone: true, signal });
        if (result.polled + result.waiting > 0) onRefresh?.(result);
        await upkeep(context, signal);
      }
      if (settings.pruneAfter !== undefined && elapsed(DAY)) {
        for (const userId of await userIds(store))
          await prune({ ...context, userId }, { olderThan: settings.pruneAfter });
      }
    } catch (error) {
      onError?.(error);
    }
    await sleep(LOOK_EVERY, undefined, { signal }).catch(() => {});
  }
}
