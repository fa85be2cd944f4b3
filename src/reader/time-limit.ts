/**
 * Gives `work` a signal that aborts after `ms`, or with `stop`. On Node 20, `AbortSignal.any` would leave something
 * behind on the worker's long-lived signal at each call.
 */
export async function within<Result>(
  ms: number,
  stop: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const limit = new AbortController();
  const abort = () => limit.abort();
  const timer = setTimeout(abort, ms);
  if (stop?.aborted) abort();
  stop?.addEventListener("abort", abort);
  try {
    return await work(limit.signal);
  } finally {
    clearTimeout(timer);
    stop?.removeEventListener("abort", abort);
  }
}
