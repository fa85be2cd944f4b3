// Runs work on untrusted input on a thread, which can be stopped and has a heap of its own.
import { join } from "node:path";
import PQueue from "p-queue";
import type { Piscina } from "piscina";
import { SECOND } from "../duration.js";
import { packageFolder } from "../installation.js";
import { within } from "./time-limit.js";

const HEAP_MB = 512;

interface Limits {
  seconds: number;
  /** The error for input that takes more than `limit`, such as "60 seconds". */
  refuse(limit: string): Error;
  signal?: AbortSignal;
}

/** One thread for each script. Tasks wait in the queue and not in the pool, so that waiting is not counted as their time. */
const threads = new Map<string, { queue: PQueue; pool?: Piscina }>();

/** Calls the default export of `script`, a path below `dist/reader`: the command is a bundle, and has no such files. */
export function onThread<Result>(script: string, task: unknown, limits: Limits): Promise<Result> {
  const { seconds, refuse, signal: stop } = limits;
  const thread = threads.get(script) ?? { queue: new PQueue({ concurrency: 1 }) };
  threads.set(script, thread);
  return thread.queue.add(async () => {
    const { Piscina } = await import("piscina");
    thread.pool ??= new Piscina({
      filename: join(packageFolder, "dist", "reader", script),
      minThreads: 0,
      maxThreads: 1,
      idleTimeout: 2 * SECOND,
      resourceLimits: { maxOldGenerationSizeMb: HEAP_MB },
      // The program's own flags may not suit a thread.
      execArgv: [],
    }).on("error", () => {});
    const { pool } = thread;
    return within(seconds * SECOND, [stop], (signal) => pool.run(task, { signal })).catch((error) => {
      if (error.name === "AbortError" && !stop?.aborted) throw refuse(`${seconds} seconds`);
      throw error.code === "ERR_WORKER_OUT_OF_MEMORY" ? refuse(`${HEAP_MB} MB of memory`) : error;
    });
  });
}
