import { once } from "node:events";
import { join } from "node:path";
import { Worker } from "node:worker_threads";
import { SECOND } from "../../duration.js";
import { FeedError } from "../../formats/errors.js";
import type { Feed } from "../../formats/model.js";
import type { ParseOptions } from "../../formats/parse.js";
import { packageFolder } from "../../installation.js";
import type { Reply, Request } from "./parse-thread.js";

// Large documents are taken one at a time and parsed on a thread, which can be stopped and has a heap of its own.

const HEAP_MB = 512;
const PARSE_TIME = 60 * SECOND;
const IDLE_TIME = 2 * SECOND;

let lastInLine: Promise<void> = Promise.resolve();

/** The right to hold a large document in memory. Whoever has it must not wait for a server. */
export class Turn {
  #granted: Promise<void> | undefined;
  #end: (() => void) | undefined;

  readonly take = (): Promise<void> => {
    if (this.#granted) return this.#granted;
    const granted = lastInLine;
    const ended = new Promise<void>((resolve) => {
      this.#end = resolve;
    });
    lastInLine = granted.then(() => ended);
    this.#granted = granted;
    return granted;
  };

  release(): void {
    this.#end?.();
    this.#granted = undefined;
  }
}

let idle: { thread: Worker; timer: NodeJS.Timeout } | undefined;

function takeThread(): Worker {
  const kept = idle?.thread;
  clearTimeout(idle?.timer);
  idle = undefined;
  kept?.ref();
  // By its place in the package, since the command is a bundle. The program's own flags may not suit a thread.
  const script = join(packageFolder, "dist", "reader", "polling", "parse-thread.js");
  const options = { execArgv: [], resourceLimits: { maxOldGenerationSizeMb: HEAP_MB } };
  return kept ?? new Worker(script, options).on("error", () => {});
}

function keepThread(thread: Worker): void {
  void idle?.thread.terminate();
  thread.unref();
  const timer = setTimeout(() => {
    if (idle?.thread !== thread) return;
    idle = undefined;
    void thread.terminate();
  }, IDLE_TIME);
  idle = { thread, timer: timer.unref() };
}

/** As `parseFeed`, while the event loop goes on. */
export async function parseOnThread(body: Uint8Array, options: ParseOptions, stop?: AbortSignal): Promise<Feed> {
  const thread = takeThread();
  // Not `AbortSignal.any`, which on Node 20 leaves something behind on the worker's long-lived signal at each call.
  const giveUp = new AbortController();
  const { signal } = giveUp;
  const onStop = () => giveUp.abort();
  const timer = setTimeout(onStop, PARSE_TIME);
  stop?.addEventListener("abort", onStop);
  async function call(request: Request): Promise<Reply> {
    thread.postMessage(request);
    return (await once(thread, "message", { signal }))[0];
  }

  try {
    const { feed, error } = await call({ body, options });
    if (!feed) throw new FeedError(error?.code ?? "not-a-feed", error?.message ?? "", { location: error?.location });
    // A slice at a time, as unpacking a message also holds up the event loop.
    for (let slice = await call("more"); slice.entries?.length; slice = await call("more"))
      feed.entries.push(...slice.entries);
    keepThread(thread);
    return feed;
  } catch (error) {
    void thread.terminate();
    if (signal.aborted && !stop?.aborted)
      throw new FeedError("too-large", "The document takes more than a minute to read.");
    if ((error as { code?: string }).code !== "ERR_WORKER_OUT_OF_MEMORY") throw error;
    throw new FeedError("too-large", `The document takes more than ${HEAP_MB} MB of memory to read.`);
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener("abort", onStop);
  }
}
