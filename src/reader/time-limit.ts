// Runs work under a time limit.
/**
 * Gives `work` a signal that aborts after `ms`, or with one of `stops`. On Node 20, `AbortSignal.any` would leave
 * something behind on a long-lived signal at each call.
 */
export async function within<Result>(
  ms: number,
  stops: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const abort = () => limit.abort();
  const timer = ms < Infinity ? setTimeout(abort, ms) : undefined;
  if (stops.some((stop) => stop?.aborted)) abort();
  for (const stop of stops) stop?.addEventListener("abort", abort);
  try {
    return await work(limit.signal);
  } finally {
    clearTimeout(timer);
    for (const stop of stops) stop?.removeEventListener("abort", abort);
  }
}
