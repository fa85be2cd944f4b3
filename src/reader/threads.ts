import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { SECOND } from "../duration.js";
import { packageFolder } from "../installation.js";
import { within } from "./time-limit.js";

const HEAP_MB = 512;
const IDLE_TIME = 2 * SECOND;

export interface Job {
  /** Below `dist/reader`: by its place in the package, since the command is a bundle. */
  script: string;
  seconds: number;
  /** The error for input that takes more than `limit`, such as "60 seconds". */
  refuse(limit: string): Error;
}

/**
 * Runs work on untrusted input on a thread, which can be stopped and has a heap of its own. Jobs take turns, and the
 * thread ends soon after the last.
 */
export function threadFor<Request, Reply>({ script, seconds, refuse }: Job) {
  type Use<Result> = (call: (request: Request) => Promise<Reply>) => Promise<Result>;
  let thread: Worker | undefined;
  let idle: NodeJS.Timeout | undefined;
  let last: Promise<unknown> = Promise.resolve();

  function end(): void {
    void thread?.terminate();
    thread = undefined;
  }

  async function run<Result>(use: Use<Result>, stop?: AbortSignal): Promise<Result> {
    stop?.throwIfAborted();
    clearTimeout(idle);
    // The program's own flags may not suit a thread.
    const options = { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } };
    const own = thread ?? new Worker(join(packageFolder, "dist", "reader", script), options).on("error", () => {});
    thread = own;
    own.ref();
    try {
      return await within(seconds * SECOND, stop, (signal) =>
        use(async (request) => {
          own.postMessage(request);
          return (await once(own, "message", { signal }))[0];
        }),
      );
    } catch (error) {
      end();
      const { code } = error as { code?: string };
      if (code === "ABORT_ERR" && !stop?.aborted) throw refuse(`${seconds} seconds`);
      throw code === "ERR_WORKER_OUT_OF_MEMORY" ? refuse(`${HEAP_MB} MB of memory`) : error;
    } finally {
      own.unref();
      idle = setTimeout(end, IDLE_TIME).unref();
    }
  }

  return <Result>(use: Use<Result>, stop?: AbortSignal): Promise<Result> => {
    const result = last.then(() => run(use, stop));
    last = result.catch(() => {});
    return result;
  };
}
