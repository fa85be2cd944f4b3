import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../duration.js";
import { GodwitError } from "../errors.js";
import { groupBy } from "../groups.js";
import type { HttpResponse, RequestOptions } from "../http/types.js";
import type { Context } from "./context.js";
import { inLanes } from "./polling/lanes.js";
import { hostOf, watchPauses } from "./polling/pauses.js";
import { saidBy } from "./refresh/read-response.js";
import { within } from "./time-limit.js";

// Requests beside polls: to hubs, and for articles and archives. Polls wait for some of them, so they are kept short.

const REQUEST_TIME = 20 * SECOND;
const ROUND_TIME = 20 * SECOND;

/** Between two requests for a site's pages. */
export const breathe = (signal?: AbortSignal) => sleep(250, undefined, { signal }).catch(() => {});

/** Throws while the host of `url` has asked to be left alone, and for `wait` milliseconds from now if that is given. */
export async function heedPause(context: Context, url: string, wait?: number): Promise<void> {
  const pauses = watchPauses(context);
  if (wait) await pauses.pause(url, wait);
  const until = await pauses.until({ url, memory: {} });
  if (until === undefined) return;
  const time = `${new Date(until).toISOString().slice(0, 16).replace("T", " ")} UTC`;
  throw new GodwitError("host-paused", `${hostOf(url)} has asked for a pause until ${time}.`);
}

/** One request. Throws a `GodwitError` unless a server answers, and answers something else than "wait". */
export async function send(context: Context, url: string, options: RequestOptions): Promise<HttpResponse> {
  await heedPause(context, url);
  const http = await context.http();
  const result = await within(REQUEST_TIME, options.signal, (signal) => http.request(url, { ...options, signal }));
  if (result.kind === "failure") {
    const late = result.code === "aborted" && !options.signal?.aborted;
    throw late
      ? new GodwitError("timeout", "It did not answer in time.")
      : new GodwitError(result.code, result.message.replace(/\.?$/, "."));
  }
  const wait = saidBy(result, context.now()).retryAfter;
  if (wait) await heedPause(context, result.url, wait);
  // Only a request with validators can end at a known digest.
  return result as HttpResponse;
}

/** Whether a failure of `send` would also meet the next request to that host. */
export const blocksHost = ({ code }: GodwitError) =>
  ["host-paused", "offline", "unknown-host", "unreachable", "tls", "timeout"].includes(code);

/**
 * Runs jobs one after another on each host, and starts none once the round's time is up.
 * A job that gives false ends the round for its host.
 */
export async function inRound<Job extends { url: string }>(
  jobs: Job[],
  signal: AbortSignal | undefined,
  run: (job: Job, turn: number) => Promise<boolean>,
): Promise<void> {
  const batches = [[...groupBy(jobs, ({ url }) => hostOf(url))]];
  const end = performance.now() + ROUND_TIME;
  await inLanes<[string, Job[]]>({
    signal,
    more: async () => batches.pop(),
    hostOf: ([host]) => host,
    async run([, own]) {
      for (const [turn, job] of own.entries()) {
        if (signal?.aborted || performance.now() > end || !(await run(job, turn))) return;
      }
    },
  });
}
