// What a kind of job has to provide.
import type { JobKind, JobPayloads } from "../../model/job.js";
import type { Context } from "../context.js";

export interface JobHandler<Kind extends JobKind> {
  /**
   * Does the work, which a kill may make it do twice. It may give the time at which to run again.
   * A `GodwitError` that it throws ends the job, unless it only says that its host cannot be asked just now.
   */
  run(context: Context, payload: JobPayloads[Kind], signal?: AbortSignal): Promise<number | undefined>;
  /** Only the worker runs it. Others also run at the end of a refresh. */
  workerOnly?: boolean;
  /** Only a process that knows its public URL runs it. */
  needsPublicUrl?: boolean;
  /** It reads a site's pages, and so leaves time between them and stops after a few. */
  polite?: boolean;
}
