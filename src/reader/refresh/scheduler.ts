// What all polls of a process share: one queue of requests, one limit for each host, one budget of memory, and
// the commits that wait for a transaction.
import PQueue from "p-queue";
import { SECOND } from "../../duration.js";
import { type HostPauses, hostOf } from "../host-pauses.js";
import { createMemoryBudget } from "./memory-budget.js";

const AT_ONCE = 48;
const PER_HOST = 4;
/** How long a host's other feeds wait for its first answer. */
const FIRST_ANSWER = SECOND;
/** How far to look ahead for other hosts' feeds while a few hosts have all that are queued. */
const MOST_QUEUED = 1000;

export function createScheduler(pauses: HostPauses) {
  const requests = new PQueue({ concurrency: AT_ONCE });
  const hosts = new Map<string, PQueue>();
  // Every request from when it is asked for, only so that they can be counted and waited for.
  const all = new PQueue({ concurrency: MOST_QUEUED });

  async function runOnHost<Result>(host: string, task: () => Promise<Result>): Promise<Result> {
    // The first request goes alone. Its answer may tell of a rate limit, and brings a TLS session for the others.
    const queue = hosts.get(host) ?? new PQueue({ concurrency: 1 }).on("idle", () => hosts.delete(host));
    hosts.set(host, queue);
    const widen = () => {
      queue.concurrency = pauses.isRationed(host) ? 1 : PER_HOST;
    };
    const run = () => {
      const timer = queue.concurrency === 1 ? setTimeout(widen, FIRST_ANSWER) : undefined;
      return task().finally(() => {
        clearTimeout(timer);
        widen();
      });
    };
    // A host with many feeds goes first, or it would still be at work when all others are done.
    return queue.add(() => requests.add(run, { priority: queue.size }));
  }

  return {
    memory: createMemoryBudget(),
    /** Runs a task that asks `url`, when its host and the process have room. */
    run: <Result>(url: string, task: () => Promise<Result>): Promise<Result> =>
      all.add(() => runOnHost(hostOf(url), task)),
    /** Resolves when it is worth claiming more feeds. */
    async hasRoom(): Promise<void> {
      await all.onSizeLessThan(1);
      await requests.onSizeLessThan(AT_ONCE);
    },
    isBusy: () => all.pending > 0,
  };
}

export type Scheduler = ReturnType<typeof createScheduler>;
