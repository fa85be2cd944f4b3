import { addTo } from "../../groups.js";

const AT_ONCE = 64;
const PER_HOST = 4;
/** How far to look ahead for other hosts' work while a few hosts have all that is queued. */
const MOST_QUEUED = 1000;

/**
 * Runs jobs many at once and few per host. `more` is called whenever there is room, until it gives nothing.
 * After an error, or once `signal` aborts, no job is started, and those under way are awaited.
 */
export async function inLanes<Job>(work: {
  more(): Promise<Job[] | undefined>;
  hostOf(job: Job): string;
  run(job: Job): Promise<void>;
  signal?: AbortSignal;
}): Promise<void> {
  const queues = new Map<string, Job[]>();
  const busy = new Map<string, number>();
  const errors: unknown[] = [];
  let [running, queued, exhausted] = [0, 0, false];
  let wake = () => {};

  function start(host: string, job: Job): void {
    running += 1;
    queued -= 1;
    busy.set(host, (busy.get(host) ?? 0) + 1);
    work
      .run(job)
      .catch((error) => errors.push(error))
      .then(() => {
        running -= 1;
        const left = (busy.get(host) ?? 1) - 1;
        if (left > 0) busy.set(host, left);
        else busy.delete(host);
        wake();
      });
  }

  function startUpTo(perHost: number): void {
    for (const [host, queue] of queues) {
      if (running >= AT_ONCE) return;
      const room = Math.min(perHost - (busy.get(host) ?? 0), AT_ONCE - running);
      if (room > 0) for (const job of queue.splice(0, room)) start(host, job);
      if (queue.length === 0) queues.delete(host);
    }
  }

  for (;;) {
    const stopping = errors.length > 0 || work.signal?.aborted;
    // While other hosts have work, each gets one request at a time, over one connection.
    if (!stopping) startUpTo(1);
    const looking = !stopping && !exhausted && queued < MOST_QUEUED;
    if (!stopping && !looking) startUpTo(PER_HOST);
    if (looking && running < AT_ONCE) {
      const jobs = await work.more().catch((error) => void errors.push(error));
      exhausted = jobs === undefined;
      for (const job of jobs ?? []) {
        addTo(queues, work.hostOf(job), job);
        queued += 1;
      }
    } else if (running > 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    } else break;
  }
  if (errors.length > 0) throw errors[0];
}
