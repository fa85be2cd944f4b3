// Tells a published feed's hub and cloud when the feed has grown or ended by itself, and repeats a ping that failed.
import { MINUTE } from "../../duration.js";
import { announce } from "../publications/pings.js";
import { named, statusOf } from "../publications/stored.js";
import type { JobHandler } from "./job.js";

export const pingJob: JobHandler<"ping"> = {
  workerOnly: true,
  async run(context, { name }, signal) {
    const stored = await named(context.store, name);
    if (!stored?.details.hub && !stored?.details.cloud) return undefined;
    await announce(context, stored, { signal });
    const told = (await named(context.store, name))?.details.ping?.error === undefined;
    return told && statusOf(stored, context.now()) === "deleted" ? undefined : context.now() + MINUTE;
  },
};
