// The methods of `reader.push`.
import type { Context } from "../context.js";
import { runJobs } from "../jobs/run-jobs.js";
import { receive, verify } from "./callbacks.js";
import { reviewChannels } from "./leases.js";
import { status } from "./status.js";

async function sync(context: Context, { signal }: { signal?: AbortSignal } = {}): Promise<void> {
  await reviewChannels(context);
  await runJobs(context, { signal, kinds: ["renew-lease", "open-lease"] });
}

/**
 * The methods of `reader.push`. Given a public URL, `reader.work` subscribes, and hubs call `PUBLIC_URL/push/TOKEN`.
 * A program with a server of its own hands those calls to `verify` and `receive`. Only `status` is about one user.
 */
export const push = {
  status,
  /** Subscribes, renews and unsubscribes where that is due, as `reader.work` does by itself. */
  sync,
  /** Takes a GET's query parameters. Gives the body to answer with, as plain text, or nothing for a 404. */
  verify,
  /** Takes a POST. */
  receive,
};
