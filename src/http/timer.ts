export type Timer = ReturnType<typeof startTimer>;

/** Times one request. It is paused while the request waits in Godwit's own queues, which is not the server's fault. */
export function startTimer() {
  let started = performance.now();
  let pausedAt: number | undefined;
  let limit: { due(): number; expire(): void } | undefined;
  let timeout: NodeJS.Timeout | undefined;
  const elapsed = () => (pausedAt ?? performance.now()) - started;

  function check(): void {
    clearTimeout(timeout);
    if (!limit || pausedAt !== undefined) return;
    if (limit.due() > elapsed()) timeout = setTimeout(check, limit.due() - elapsed());
    else limit.expire();
  }

  return {
    elapsed,
    /** Calls `expire` once `elapsed` reaches `due`, which may grow meanwhile. Without a limit, the timer is off. */
    set(next?: typeof limit): void {
      limit = next;
      check();
    },
    pause(): void {
      pausedAt ??= performance.now();
    },
    resume(): void {
      if (pausedAt === undefined) return;
      started += performance.now() - pausedAt;
      pausedAt = undefined;
      check();
    },
  };
}

/** Waits for work that cannot be interrupted, but only until the signal aborts. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}
