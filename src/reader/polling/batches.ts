import { setImmediate } from "node:timers/promises";
import { isDatabaseTrouble } from "../../errors.js";
import { type Committed, commitPlans, type Planned } from "../commit.js";
import type { Context } from "../context.js";

/** Large transactions index more cheaply, but a user's mark waits for the one under way. */
const ENTRIES_PER_BATCH = { alone: 750, serving: 75 };

interface Waiting {
  planned: Planned;
  resolve(committed: Committed | undefined): void;
  reject(error: unknown): void;
}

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
    while (queue.length > 0) {
      await setImmediate();
      let entries = 0;
      const full = queue.findIndex(({ planned: { plan } }) => {
        entries += plan.arrivals.add.length + plan.arrivals.update.length;
        return entries >= ENTRIES_PER_BATCH[context.process.serving ? "serving" : "alone"];
      });
      await commit(queue.splice(0, full < 0 ? queue.length : full + 1));
    }
    draining = false;
  }

  return (planned) =>
    new Promise((resolve, reject) => {
      queue.push({ planned, resolve, reject });
      if (!draining) void drain();
    });
}
