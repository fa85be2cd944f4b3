// Runs the jobs that are due: those of one kind and host one after another, and several hosts at once.
import { setTimeout as sleep } from "node:timers/promises";
import PQueue from "p-queue";
import { MINUTE, SECOND } from "../../duration.js";
import { GodwitError, isDatabaseTrouble, isForeseen } from "../../errors.js";
import { groupBy } from "../../groups.js";
import type { JobKind } from "../../model/job.js";
import { LEASE, setLeases } from "../../store/claims.js";
import { claimJob, dueJobs, finishJob, type JobRow } from "../../store/jobs.js";
import type { Session, Store } from "../../store/store.js";
import type { Context } from "../context.js";
import { holderOf } from "../leases.js";
import { BETWEEN_PAGES, blocksHost, mayPass } from "../outgoing.js";
import { HANDLERS, type JobHandler } from "./kinds.js";

const KINDS = Object.keys(HANDLERS) as JobKind[];
const HOSTS_AT_ONCE = 16;
const PER_HOST = { polite: 20, other: 1000 };
/** No job is started after this time, since a refresh waits for them. The rest stay due. */
const ROUND_TIME = 20 * SECOND;

interface Options {
  signal?: AbortSignal;
  /** All that this process can run, unless given. */
  kinds?: JobKind[];
  afterRefresh?: boolean;
}

/** An error that no job foresees is thrown once the other jobs have had their turn. */
export async function runJobs(context: Context, { signal, kinds = KINDS, afterRefresh }: Options = {}): Promise<void> {
  const runnable = kinds.filter((kind) => {
    const { workerOnly, needsPublicUrl } = HANDLERS[kind];
    return !(workerOnly && afterRefresh) && !(needsPublicUrl && !context.settings.publicUrl);
  });
  if (!afterRefresh) return runRound(context, runnable, signal);
  // Deliveries come last, as a whole article or a filled gap can cause more of them, and no next round follows.
  const ofSending = (isSending: boolean) => runnable.filter((kind) => (kind === "send") === isSending);
  await runRound(context, ofSending(false), signal).finally(() => runRound(context, ofSending(true), signal));
}

async function runRound(context: Context, kinds: JobKind[], signal?: AbortSignal): Promise<void> {
  const due = await dueJobs(context.store, kinds, context.now(), PER_HOST.other);
  const end = performance.now() + ROUND_TIME;
  const errors: unknown[] = [];

  async function runInTurn(jobs: [JobRow, ...JobRow[]]): Promise<void> {
    const { polite } = HANDLERS[jobs[0].kind];
    for (const [turn, job] of jobs.slice(0, polite ? PER_HOST.polite : undefined).entries()) {
      if (polite && turn > 0) await sleep(BETWEEN_PAGES, undefined, { signal }).catch(() => {});
      if (signal?.aborted || performance.now() > end) return;
      const error = await runJob(context, job, signal).catch((cause) => cause);
      if (error && !isForeseen(error)) errors.push(error);
      if (isForeseen(error) ? blocksHost(error) : isDatabaseTrouble(error)) return;
    }
  }

  const hosts = [...groupBy(due, ({ kind, host }) => `${kind} ${host}`).values()];
  await new PQueue({ concurrency: HOSTS_AT_ONCE }).addAll(hosts.map((jobs) => () => runInTurn(jobs)));
  if (errors.length > 0) throw errors[0];
}

/** Runs a job that the user waits for. `queue` makes it and gives its key, in the transaction that also claims it. */
export async function runAtOnce(context: Context, kind: JobKind, queue: (session: Session) => Promise<number>) {
  const { store, userId } = context;
  const [key, job] = await store.write([userId], async (session) => {
    const key = await queue(session);
    return [key, await claimJob(session, { kind, key: `${key}` }, holderOf(store).name, context.now())] as const;
  });
  if (!job) return key;
  await holding(store, job.id, () => runClaimed(context, job)).catch((error) => {
    if (!(error instanceof GodwitError && mayPass(error))) throw error;
  });
  return key;
}

async function runJob(context: Context, due: JobRow, signal?: AbortSignal): Promise<void> {
  const { store } = context;
  if (holderOf(store).jobs.has(due.id)) return;
  await holding(store, due.id, async () => {
    const job = await store.write([], (session) => claimJob(session, due, holderOf(store).name, context.now()));
    if (job) await runClaimed(context, job, signal);
  });
}

/** Tells `endAbandonedLeases` that the job is under way. */
async function holding(store: Store, id: number, work: () => Promise<void>): Promise<void> {
  const { jobs } = holderOf(store);
  jobs.add(id);
  await work().finally(() => jobs.delete(id));
}

async function runClaimed(context: Context, job: JobRow, signal?: AbortSignal): Promise<void> {
  const { store } = context;
  const finish = (runAt: unknown, failures = 0) =>
    store.write([], (session) => finishJob(session, job, typeof runAt === "number" ? { runAt, failures } : undefined));
  const renew = () =>
    context.writeAside((session) => setLeases(session, "jobs", holderOf(store).name, [job.id], context.now() + LEASE));
  const renewing = setInterval(renew, LEASE / 5).unref();
  const { run } = HANDLERS[job.kind] as JobHandler<JobKind>;
  await run({ ...context, userId: job.userId ?? context.userId }, JSON.parse(job.payload), signal)
    .finally(() => clearInterval(renewing))
    .then(finish, async (error) => {
      await finish(await retryTime(context, job, error), job.failures + 1);
      throw error;
    });
}

async function retryTime(context: Context, { host, failures }: JobRow, error: unknown): Promise<number | undefined> {
  const now = context.now();
  // A fault of the database's or of Godwit's own may pass, but must not keep a server busy.
  if (!isForeseen(error)) return failures < 10 ? now + MINUTE * 2 ** failures : undefined;
  if (!mayPass(error)) return undefined;
  return error.code === "aborted" ? now : ((await context.hosts.until(`https://${host}/`)) ?? now + MINUTE);
}
