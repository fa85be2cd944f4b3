/**
 * Makes `work` safe to ask for at any moment. Calls that come while it runs share one further run, so each call's
 * promise is that of a run that began after it.
 */
export function oneAtATime(work: () => Promise<unknown>) {
  let running: Promise<unknown> = Promise.resolve();
  let next: Promise<unknown> | undefined;
  return () => {
    next ??= running.then(() => {
      next = undefined;
      return work();
    });
    running = next.catch(() => {});
    return next;
  };
}
