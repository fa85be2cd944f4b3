// Subscribes a feed at its hub or cloud, and renews or ends that subscription when it is due.
import { advanceChannel, openChannel } from "../push/leases.js";
import type { JobHandler } from "./job.js";

// Not even unsubscribing is done without the public URL: another process on this database may have it.
const PUSH = { workerOnly: true, needsPublicUrl: true };

export const openLeaseJob: JobHandler<"open-lease"> = {
  ...PUSH,
  async run(context, { feedId }, signal) {
    const token = await openChannel(context, feedId);
    if (token) await advanceChannel(context, token, signal);
    return undefined;
  },
};

export const renewLeaseJob: JobHandler<"renew-lease"> = {
  ...PUSH,
  run: (context, { token }, signal) => advanceChannel(context, token, signal),
};
