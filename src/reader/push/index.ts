// The methods of `reader.push`.
import type { Context } from "../context.js";
import { runJobs } from "../jobs/run-jobs.js";
import { reviewChannels } from "./leases.js";

export * from "./callbacks.js";
export * from "./status.js";

/** Subscribes, renews and unsubscribes where that is due, as `reader.work` does by itself. */
export async function sync(context: Context, { signal }: { signal?: AbortSignal } = {}): Promise<void> {
  await reviewChannels(context);
  await runJobs(context, { signal, kinds: ["renew-lease", "open-lease"] });
}
