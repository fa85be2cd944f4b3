import { setImmediate } from "node:timers/promises";
import { isDatabaseTrouble } from "../../errors.js";
import { NO_ARRIVALS } from "../../lifecycle/arrivals.js";
import type { Context } from "../context.js";
import { type Committed, commitPlans, type Planned } from "../refresh/commit.js";

const ENTRIES_PER_BATCH = 750;

interface Waiting {
  planned: Planned;
  resolve(committed: Committed | undefined): void;
  reject(error: unknown): void;
}

const hasDocument = (waiting?: Waiting) => waiting?.planned.plan.arrivals !== NO_ARRIVALS;

/** Plans that are ready together share a transaction, and so one flush to the disk and one of the search index. */
export function batchedCommit(context: Context): (planned: Planned) => Promise<Committed | undefined> {
  const queue: Waiting[] = [];
  let draining = false;

  async function commit(batch: Waiting[]): Promise<void> {
    try {
      const results = await commitPlans(
        context,
        batch.map(({ planned }) => planned),
      );
      for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
    } catch (error) {
      if (batch.length === 1 || isDatabaseTrouble(error)) for (const { reject } of batch) reject(error);
      else for (const one of batch) await commit([one]);
    }
  }

  async function drain(): Promise<void> {
    draining = true;
    // Documents are let in together, so their plans are all ready before the event loop turns.
    await (hasDocument(queue[0]) ? new Promise((resolve) => process.nextTick(resolve)) : setImmediate());
    while (queue.length > 0) {
      let entries = 0;
      const full = queue.findIndex(({ planned: { plan } }) => {
        entries += plan.arrivals.add.length + plan.arrivals.update.length;
        return entries >= ENTRIES_PER_BATCH;
      });
      await commit(queue.splice(0, full < 0 ? queue.length : full + 1));
      if (queue.length > 0) await setImmediate();
    }
    draining = false;
  }

  return (planned) =>
    new Promise((resolve, reject) => {
      queue.push({ planned, resolve, reject });
      if (!draining) void drain();
    });
}
